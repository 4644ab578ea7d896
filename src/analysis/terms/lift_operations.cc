// Lifts the instructions that compute. What is not handled here is opaque, which is always sound.
#include <algorithm>
#include <utility>

#include "src/analysis/terms/lifter.h"

namespace loopguard::analysis {
namespace {

uint32_t LaneSize(const Module& module, ValueId value) {
  return module.types().layout(ScalarOf(module.type_of(value))).size;
}

bool IsInteger(const Module& module, ValueId value) {
  const TypeId type = module.type_of(value);
  return IsScalarOrVector(type) && module.types()[ScalarOf(type)].kind == TypeKind::kInt;
}

// Whether a consumer that is sure only of 32 bits may compute `inst` in those instead.
bool MayChangeWidth(const Module& module, InstId inst) {
  const auto is_short = [&](ValueId value) {
    return IsInteger(module, value) && module.type_info(value).bits < 32;
  };
  const Op op = module.op(inst);
  const bool scans_bits = op == Op::kFirstLeadingBit || op == Op::kFirstTrailingBit ||
                          op == Op::kCountLeadingZeros || op == Op::kCountTrailingZeros;
  return is_short(inst) || is_short(module.operands(inst)[0]) ||
         (scans_bits && module.type_info(inst).bits != 32);
}

// A comparison in terms of `eq` and `lt`.
struct Canonical {
  Op op;
  bool swap = false;
  bool negate = false;
};

Canonical Canonicalize(Op op) {
  switch (op) {
    case Op::kNotEqual: return {Op::kEqual, false, true};
    case Op::kGreater: return {Op::kLess, true, false};
    case Op::kLessEqual: return {Op::kLess, true, true};
    case Op::kGreaterEqual: return {Op::kLess, false, true};
    default: return {op};
  }
}

}  // namespace

Lifter::Lifted Lifter::Lift(ValueId value, uint32_t offset) {
  return IsRelaxed(module_, value) ? Relaxed(value, offset) : Exact(value, offset);
}

Lifter::Lifted Lifter::Exact(ValueId value, uint32_t offset) {
  const Inst& inst = module_[value];
  switch (inst.op) {
    case Op::kConstant: return Constant(value, offset);
    case Op::kUndef: return terms_.Intern(Leaf(Term::Kind::kUndefined, value, offset, UINT32_MAX));
    case Op::kLet: return Get(UnaryView(module_, value).operand(), offset);
    case Op::kLoad:
    case Op::kLoadLane: return Load(value, offset);
    case Op::kResult: return Joined(module_.blocks(InstId(inst.aux))[0], value, offset);
    case Op::kParam: {
      const InstId loop = module_[inst.block].parent;
      if (!loop) return Opaque(value, offset);
      const bool in_body = inst.block == LoopView(module_, loop).body();
      return in_body ? Phi(inst.block, value, offset) : Joined(inst.block, value, offset);
    }
    case Op::kAccess: {
      const Place part = LocateInValue(module_, AccessView(module_, value));
      if (part.precision != Precision::kExact) return Opaque(value, offset);
      return Get(part.root, part.offset + offset);
    }
    case Op::kSwizzle: {
      const SwizzleView swizzle(module_, value);
      const uint32_t size = LaneSize(module_, value);
      return Get(swizzle.vector(), swizzle.lanes()[offset / size] * size);
    }
    case Op::kBitcast: {
      const ValueId operand = UnaryView(module_, value).operand();
      const bool keeps_lanes = IsInteger(module_, value) && IsInteger(module_, operand) &&
                               LaneSize(module_, value) == LaneSize(module_, operand);
      return keeps_lanes ? Get(operand, offset) : Opaque(value, offset);
    }
    case Op::kArrayLength: {
      const ValueId root = outline_.root(UnaryView(module_, value).operand());
      return HasOneLength(root) ? LengthOf(root) : Opaque(value, offset);
    }
    case Op::kCall: {
      const Lifted returned = Returned(value, offset);
      return returned != TermId() ? returned : Opaque(value, offset);
    }
    case Op::kConstruct: return Construct(value, offset);
    case Op::kAll:
    case Op::kAny:
      return Reduce(value);
      // clang-format off
    case Op::kAdd: case Op::kSub: case Op::kMul: case Op::kDiv: case Op::kMod: case Op::kNegate:
    case Op::kAnd: case Op::kOr: case Op::kXor: case Op::kComplement: case Op::kNot:
    case Op::kShiftLeft: case Op::kShiftRight: case Op::kConvert: case Op::kSelect:
    case Op::kEqual: case Op::kNotEqual: case Op::kLess: case Op::kLessEqual: case Op::kGreater:
    case Op::kGreaterEqual: case Op::kMin: case Op::kMax: case Op::kClamp: case Op::kAbs:
    case Op::kCountOneBits: case Op::kCountLeadingZeros: case Op::kCountTrailingZeros:
    case Op::kFirstLeadingBit: case Op::kFirstTrailingBit:
    case Op::kFloor: case Op::kCeil: case Op::kRound: case Op::kTrunc:
      // clang-format on
      return LaneWise(value, offset);
    default: return Opaque(value, offset);
  }
}

// Each buffer of a `binding_array` has a length of its own.
bool Lifter::HasOneLength(ValueId root) const {
  return root && guarantees_.lengths_are_fixed &&
         !module_.types().layout(module_.type_info(root).element).has_unknown;
}

// The term is as old as its root, so a pointer parameter's length is its function's own.
TermId Lifter::LengthOf(ValueId root) {
  return terms_.Intern({.kind = Term::Kind::kLength,
                        .width = 32,
                        .position = outline_.position(root),
                        .value = root});
}

TermId Lifter::Constant(ValueId value, uint32_t offset) {
  while (!IsScalar(module_.type_of(value))) {
    const PartAt part(module_.types(), module_.type_of(value), offset);
    value = module_.part(value, part.index);
    offset = part.offset;
  }
  const Type& type = module_.type_info(value);
  return terms_.Intern(
      {.width = type.bits, .is_float = type.kind == TypeKind::kFloat, .bits = module_.bits(value)});
}

Lifter::Lifted Lifter::Construct(InstId inst, uint32_t offset) {
  const TypeId type = module_.type_of(inst);
  const Values parts = module_.operands(inst);
  if (parts.empty()) return Zero(inst, offset);
  if (module_.type_of(parts[0]) == type) return Get(parts[0], offset);
  if (IsVector(type)) {
    if (parts.size() == 1) return Get(parts[0], 0);  // A splat.
    for (const ValueId part : parts) {
      const uint32_t size = module_.types().layout(module_.type_of(part)).size;
      if (offset < size) return Get(part, offset);
      offset -= size;
    }
  }
  const PartAt part(module_.types(), type, offset);
  // A matrix may also be made from scalars.
  const bool by_parts =
      part.index < parts.size() && module_.type_of(parts[0]) == module_.types().Part(type, 0);
  return by_parts ? Get(parts[part.index], part.offset) : Opaque(inst, offset);
}

Lifter::Lifted Lifter::Reduce(InstId inst) {
  const ValueId vector = UnaryView(module_, inst).operand();
  const Op combine = module_.op(inst) == Op::kAll ? Op::kAnd : Op::kOr;
  TermId all;
  for (uint32_t lane = 0; lane < LanesOf(module_.type_of(vector)); ++lane) {
    const Lifted one = Get(vector, lane * LaneSize(module_, vector));
    if (!one) return std::nullopt;
    all = all ? terms_.Make(combine, all, *one) : *one;
  }
  return all;
}

Lifter::Lifted Lifter::LaneWise(InstId inst, uint32_t offset) {
  const Values operands = module_.operands(inst);
  const auto has_lanes = [&](ValueId value) { return IsScalarOrVector(module_.type_of(value)); };
  if (!has_lanes(inst) || !std::all_of(operands.begin(), operands.end(), has_lanes)) {
    return Opaque(inst, offset);
  }
  if (!guarantees_.all_widths_wrap && MayChangeWidth(module_, inst)) {
    return Opaque(inst, offset);
  }
  Term term = Leaf(Term::Kind::kPartial, inst, offset, outline_.position(inst));
  const uint32_t lane = offset / LaneSize(module_, inst);
  for (size_t n = 0; n < operands.size(); ++n) {
    const bool is_vector = IsVector(module_.type_of(operands[n]));
    Lifted operand = Get(operands[n], is_vector ? lane * LaneSize(module_, operands[n]) : 0);
    if (IsRelaxed(module_, inst)) {
      operand = Narrowed(operand, inst, module_.type_info(operands[n]).is_signed);
    }
    if (!operand) return std::nullopt;
    term.operands[n] = *operand;
  }
  if (module_.op(inst) == Op::kSelect) return terms_.Select(term.a(), term.b(), term.operands[2]);

  const Canonical canonical = Canonicalize(module_.op(inst));
  if (canonical.swap) std::swap(term.operands[0], term.operands[1]);
  term.op = canonical.op;
  term.is_signed = module_.type_info(operands[0]).is_signed;
  const bool on_floats = term.is_float || terms_[term.a()].is_float;
  const TermId result = on_floats ? Float(inst, term) : Integer(inst, term);
  return canonical.negate ? terms_.Not(result) : result;
}

TermId Lifter::Float(InstId inst, Term term) {
  term.kind = Term::Kind::kFloat;
  if (!term.is_float) term.is_signed = module_.type_info(inst).is_signed;
  return terms_.Intern(term);
}

// `term` is the operation as a kPartial one, which it stays only if it may be undefined.
TermId Lifter::Integer(InstId inst, Term term) {
  const uint32_t width = terms_[term.a()].width;
  if (term.operands[2] && term.op != Op::kClamp) return Opaque(inst, term.offset);
  if (term.op == Op::kConvert) return Convert(term);
  if (term.op == Op::kComplement) return terms_.Complement(term.a());
  if (term.op == Op::kNegate) {
    term.op = Op::kSub;
    term.operands = {terms_.Constant(width, 0), term.a(), {}};
  }
  if ((term.op == Op::kDiv || term.op == Op::kMod) && guarantees_.total_arithmetic) {
    // An unsigned `a / max(b, 1)` is `a / b`, since a divisor of 0 acts as 1 does.
    const Term& divisor = terms_[term.b()];
    const bool is_raised = divisor.Is(Op::kMax) && terms_.constant(divisor.b()) == 1;
    if (is_raised && !term.is_signed && !divisor.is_signed) term.operands[1] = divisor.a();
  }
  term.hazards = HazardsOf(guarantees_, term.op, term.is_signed, width, module_[inst].flags);
  if (term.hazards != 0) {
    // Only constants are looked at here. The facts may rule out more, in a context.
    const size_t first = term.op == Op::kClamp ? 1 : 0;
    const Range a = PlainRange(term.operands[first]);
    const Range b = term.operands[first + 1] ? PlainRange(term.operands[first + 1]) : a;
    term.hazards = HazardsWith(term.hazards, term.op, term.is_signed, a, b);
    if (!guarantees_.values_are_defined && IsCertain(term.hazards, a, b)) {
      return terms_.Intern(Leaf(Term::Kind::kUndefined, inst, term.offset, UINT32_MAX));
    }
  }
  return term.hazards != 0 ? terms_.Intern(term) : terms_.WhereDefined(term);
}

TermId Lifter::Convert(const Term& shape) {
  const TermId operand = shape.a();
  const uint32_t from = terms_[operand].width;
  if (from == shape.width) return operand;
  if (shape.width == 1) {
    return terms_.Not(terms_.Make(Op::kEqual, operand, terms_.Constant(from, 0)));
  }
  if (from != 1) return terms_.Convert(shape.width, operand, shape.is_signed);
  const TermId zero = terms_.Constant(shape.width, 0);
  return terms_.Select(zero, terms_.Constant(shape.width, 1), operand);
}

}  // namespace loopguard::analysis
