// Lifts what has RelaxedPrecision. Each such operation, load and store may work in any number of
// bits from 16 to 32, whatever the others do. So an integer is exact while it fits 16 bits, and any
// value otherwise.
#include "src/analysis/terms/lifter.h"

namespace loopguard::analysis {

// `term` as `inst` sees it.
Lifter::Lifted Lifter::Narrowed(Lifted term, InstId inst, bool is_signed) {
  if (!term || terms_[*term].width <= kRelaxedBits) return term;
  const Term& wide = terms_[*term];
  const Range range = PlainRange(*term);
  if (HazardsWith(kTooWide, Op::kLet, is_signed, range, range) == 0) return term;
  // GLSL declares these two `mediump`, and they are at most `largest_subgroup`.
  if (wide.kind == Term::Kind::kMemory) {
    const BuiltinValue builtin = module_.attributes(wide.value).builtin;
    if (builtin == BuiltinValue::kSubgroupSize || builtin == BuiltinValue::kSubgroupInvocationId) {
      return term;
    }
  }
  return terms_.Intern({.kind = Term::Kind::kPartial,
                        .is_signed = is_signed,
                        .width = wide.width,
                        .op = Op::kLet,
                        .hazards = kTooWide,
                        .position = outline_.position(inst),
                        .operands = {*term, {}, {}},
                        .value = inst});
}

// `term` as it is loaded from a variable, or stored to it, at `offset`.
Lifter::Lifted Lifter::Accessed(Lifted term, InstId access, ValueId root, uint32_t offset) {
  if (!term || !(IsRelaxed(module_, access) || IsRelaxed(module_, root))) return term;
  Term lost = Leaf(Term::Kind::kClobbered, root, offset, outline_.position(access));
  lost.write = access;
  return lost.is_float ? terms_.Intern(lost) : Narrowed(term, access, lost.is_signed);
}

Lifter::Lifted Lifter::Relaxed(ValueId value, uint32_t offset) {
  const Term shape = Leaf(Term::Kind::kValue, value, offset, 0);
  if (shape.is_float) return Opaque(value, offset);
  const Op op = module_.op(value);
  const Values operands = module_.operands(value);
  if (IsComparison(op) &&
      module_.types()[ScalarOf(module_.type_of(operands[0]))].kind != TypeKind::kFloat) {
    return LaneWise(value, offset);
  }
  switch (op) {
    case Op::kLoad:
    case Op::kLoadLane: return Load(value, offset);
    case Op::kParam:
      if (!module_[module_[value].block].parent) return Opaque(value, offset);
      [[fallthrough]];
      // clang-format off
    case Op::kLet: case Op::kResult: case Op::kAccess: case Op::kSwizzle: case Op::kConstruct:
    case Op::kSelect: case Op::kAdd: case Op::kSub: case Op::kMul:
    case Op::kAnd: case Op::kOr: case Op::kXor: case Op::kNot:
      return Narrowed(Exact(value, offset), value, shape.is_signed);
    case Op::kShiftLeft: case Op::kShiftRight:
      if (!module_.IsConstant(operands[1]) || !IsScalar(module_.type_of(operands[1])) ||
          module_.bits(operands[1]) >= kRelaxedBits) {
        return Opaque(value, offset);
      }
      [[fallthrough]];
    case Op::kBitcast: case Op::kDiv: case Op::kMod: case Op::kNegate: case Op::kAbs:
    case Op::kMin: case Op::kMax: case Op::kClamp:
      // clang-format on
      // The binary's result may have either sign, which decides how it is extended.
      return Narrowed(Narrowed(Exact(value, offset), value, false), value, true);
    default: return Opaque(value, offset);
  }
}

}  // namespace loopguard::analysis
