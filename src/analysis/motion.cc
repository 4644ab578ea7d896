#include "src/analysis/motion.h"

#include <algorithm>

namespace loopguard::analysis {

Motion::Limits Motion::Of(ValueId value) const {
  if (const Limits limits = limits_.Get(value); limits.is_known) return limits;
  return {outline_.position(value), outline_.position(value)};
}

void Motion::Consider(InstId inst) {
  const Module& module = outline_.module();
  const Op op = module.op(inst);
  const bool loads = op == Op::kLoad || op == Op::kLoadLane;
  // A carried operation may have to stay beside its users.
  if (!loads && (!Has(op, kPure) || Has(op, kForeign))) return;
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
    // The block of a join or a header is inside the same loops around the load as the writes.
    written =
        definition.write ? outline_.position(definition.write) : outline_[definition.block].begin;
  }
  const bool in_bounds = place.precision != Precision::kStray &&
                         (storage == Storage::kTracked || module.op(place.root) == Op::kVar);
  if (in_bounds) return {written, written};
  // SPIR-V's bounds checks are already in place, and may be a branch that we would move it out of.
  return {module.dialect() == Dialect::kWgsl ? written : here, here};
}

Motion::Limits Motion::OfOperation(InstId inst) const {
  const Module& module = outline_.module();
  const Position here = outline_.position(inst);
  const Op op = module.op(inst);
  const bool is_spirv = module.dialect() == Dialect::kSpirv;
  if (op == Op::kAccess && module.type_info(inst).kind != TypeKind::kPointer &&
      LocateInValue(module, AccessView(module, inst)).precision == Precision::kStray) {
    return {is_spirv ? here : 0, here};
  }
  if (!is_spirv) return {};
  if (IsWeakened(module, inst) || op == Op::kClamp) return {0, here};
  const bool divides = op == Op::kDiv || op == Op::kMod;
  if (!divides && op != Op::kShiftLeft && op != Op::kShiftRight) return {};
  if (!IsScalarOrVector(module.type_of(inst))) return {};
  if (module.types()[ScalarOf(module.type_of(inst))].kind == TypeKind::kFloat) return {};
  // An undefined result may be a new one each time, and a division may even trap.
  const ValueId by = BinaryView(module, inst).rhs();
  const bool is_signed_remainder = op == Op::kMod && module.type_info(inst).is_signed;
  if (!is_signed_remainder && module.IsConstant(by) && IsScalar(module.type_of(by))) {
    const int64_t amount = module.int_value(by);
    if (divides ? amount > 0 : amount >= 0 && amount < module.type_info(inst).bits) return {};
  }
  return {divides ? here : 0, here};
}

}  // namespace loopguard::analysis
