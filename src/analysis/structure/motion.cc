#include "src/analysis/structure/motion.h"

#include <algorithm>

#include "src/analysis/structure/undefined.h"

namespace loopguard::analysis {

Motion::Limits Motion::Of(ValueId value) const {
  if (const Limits limits = limits_.Get(value); limits.is_known) return limits;
  return {outline_.position(value), outline_.position(value)};
}

void Motion::Consider(InstId inst) {
  const Module& module = outline_.module();
  const Op op = module.op(inst);
  const bool loads = op == Op::kLoad || op == Op::kLoadLane;
  // A carried or unknown operation may have to stay beside its users.
  if (!loads && (!Has(op, kPure) || Has(op, kForeign | kNamed))) return;
  Limits limits = loads ? OfLoad(MemoryView(module, inst)) : OfOperation(inst);
  for (const ValueId operand : module.operands(inst)) {
    limits.hoist = std::max(limits.hoist, Of(operand).hoist);
    limits.fixed = std::max(limits.fixed, Of(operand).fixed);
  }
  limits.is_known = true;
  limits_[inst] = limits;
}

Motion::Limits Motion::OfLoad(const MemoryView& load) const {
  const Module& module = outline_.module();
  const Position here = outline_.position(load.id());
  const Storage storage = effects_.StorageOf(load.pointer());
  if (storage == Storage::kShared) return {here, here};

  const Place place = Locate(outline_, load);
  Position written = 0;
  if (storage == Storage::kTracked) {
    const Definition definition = effects_.Reaching(place, module[load.id()].block, here);
    if (definition.kind == Definition::Kind::kLost) return {here, here};
    // The block of a join or a phi is inside the same loops around the load as the writes.
    written =
        definition.write ? outline_.position(definition.write) : outline_[definition.block].begin;
  }
  const bool in_bounds = place.precision != Precision::kStray &&
                         (storage == Storage::kTracked || module.op(place.root) == Op::kVar);
  const bool is_relaxed = IsRelaxed(module, load.id()) || IsRelaxed(module, place.root);
  if (in_bounds) return {written, is_relaxed ? here : written};
  return {guarantees_.indexing_is_harmless ? written : here, here};
}

Motion::Limits Motion::OfOperation(InstId inst) const {
  const Module& module = outline_.module();
  const Position here = outline_.position(inst);
  const Op op = module.op(inst);
  if (op == Op::kAccess && module.type_info(inst).kind != TypeKind::kPointer &&
      LocateInValue(module, AccessView(module, inst)).precision == Precision::kStray) {
    return {guarantees_.indexing_is_harmless ? 0 : here, here};
  }
  // The length of `buffers[k].data` is read through the descriptor at `k`.
  if (op == Op::kArrayLength && !guarantees_.indexing_is_harmless &&
      Locate(outline_, UnaryView(module, inst).operand()).precision == Precision::kStray) {
    return {here, here};
  }
  // An undefined result may be a new one each time, and a division may even trap.
  const uint8_t hazards = HazardsOf(module, guarantees_, inst);
  return {(hazards & kBadDivisor) != 0 ? here : 0,
          hazards != 0 || IsWeakened(module, inst) ? here : 0};
}

}  // namespace loopguard::analysis
