#include <algorithm>
#include <cmath>

#include "test/reference/draft.h"
#include "test/reference/scalar.h"

namespace loopguard::reference {

ValueId Draft::Edge(TypeId type) { return Number(type, random_.Edge(module_.types()[type].bits)); }

ValueId Draft::Real(TypeId type) {
  const Scalar scalar = Scalar::Of(module_.types(), type);
  // From here up, adding 1 may change nothing.
  const double stall = std::ldexp(1.0, static_cast<int>(scalar.fraction_bits()) + 1);
  const double largest = scalar.Decode(scalar.infinity() - 1);
  const double least_normal = scalar.Decode(uint64_t{1} << scalar.fraction_bits());
  const double whole = random_.Below(12);
  const double sizes[] = {whole,
                          whole / 4,
                          whole / 10,
                          stall + (2 * whole) - 12,
                          (stall / 2) + whole - 6,
                          least_normal * whole / 4,
                          largest / (1 + (whole / 8))};
  const double size = sizes[random_.Weighted({8, 3, 3, 3, 2, 1, 1})];
  return module_.Float(type,
                       scalar.Decode(scalar.EncodeTruncated(random_.Percent(20) ? -size : size)));
}

ValueId Draft::AtRunTime(ValueId value) {
  return module_.IsConstant(value) || value == override_ ? b_.Let("", value) : value;
}

// WGSL refuses some operations that it can evaluate early, so those get a run-time operand.
ValueId Draft::Apply(Op op, std::vector<ValueId> operands) {
  const auto early = [&](ValueId value) { return module_.IsConstant(value) || value == override_; };
  const bool shifts = op == Op::kShiftLeft || op == Op::kShiftRight;
  const bool divides = op == Op::kDiv || op == Op::kMod;
  const uint32_t bits = module_.type_info(operands[0]).bits;
  if (std::all_of(operands.begin(), operands.end(), early)) operands[0] = AtRunTime(operands[0]);
  if (shifts || divides || op == Op::kClamp) {
    const ValueId second = operands[1];
    const bool safe = op != Op::kClamp && module_.IsConstant(second) &&
                      (shifts ? module_.bits(second) < bits : module_.bits(second) != 0);
    if (!safe) operands[1] = AtRunTime(second);
  }
  if (Has(op, kCommutative) && random_.Percent(25)) std::swap(operands[0], operands[1]);
  const ValueId result = b_.Apply(op, operands);
  const bool may_wrap = op == Op::kAdd || op == Op::kSub || op == Op::kMul || op == Op::kShiftLeft;
  if (spirv_ && may_wrap && module_.type_info(result).kind == TypeKind::kInt &&
      random_.Percent(12)) {
    module_.SetFlags(result, random_.Of({kNoSignedWrap, kNoUnsignedWrap, kRelaxedPrecision}));
  }
  return result;
}

ValueId Draft::As(TypeId type, ValueId value) {
  if (module_.type_of(value) == type) return value;
  const Type from = module_.type_info(value);
  const Type to = module_.types()[type];
  const bool recast = from.kind == to.kind && from.bits == to.bits && random_.Percent(40);
  return b_.Emit(recast ? Op::kBitcast : Op::kConvert, type, {AtRunTime(value)});
}

TypeId Draft::OtherType(TypeId type) {
  const Type& info = module_.types()[type];
  if (flavor_.IsWgsl() || random_.Percent(65)) return IntType(info.bits, !info.is_signed);
  const uint32_t bits = random_.Of({8, 16, 32, 64});
  return IntType(bits, random_.Percent(50));
}

ValueId Draft::Index(const Table& table) {
  switch (random_.Weighted({3, 3, 1, 1})) {
    case 0: return Leaf(kU32);
    case 1: return Apply(Op::kMod, {Leaf(kU32), b_.U32(table.count + random_.Weighted({4, 1}))});
    case 2: return Apply(Op::kMin, {Leaf(kI32), b_.I32(static_cast<int32_t>(table.count) - 1)});
    default: return b_.U32(random_.Below(table.count + 1));
  }
}

Draft::Slot Draft::ElementOf(const Table& table, ValueId index) {
  if (!module_.IsConstant(index) || module_.bits(index) >= table.count) index = AtRunTime(index);
  Slot slot = {type_, table.root, table.path};
  if (table.is_vector) {
    slot.lane = index;
  } else {
    slot.path.push_back(index);
  }
  return slot;
}

ValueId Draft::Load(const Slot& slot) {
  if (!slot.root) return jumps_.params[slot.param];
  const bool whole_first = !slot.path.empty() && random_.Percent(10);
  if (whole_first) {
    const ValueId part = b_.Part(b_.Load(slot.root), slot.path);
    return slot.lane ? b_.Part(part, {slot.lane}) : part;
  }
  const ValueId pointer = slot.path.empty() ? slot.root : b_.Part(slot.root, slot.path);
  if (!slot.lane) return b_.Load(pointer);
  return random_.Percent(75) ? b_.LoadLane(pointer, slot.lane)
                             : b_.Part(b_.Load(pointer), {slot.lane});
}

void Draft::Store(const Slot& slot, ValueId value) {
  if (!slot.root) {
    jumps_.params[slot.param] = value;
    return;
  }
  ValueId pointer = slot.path.empty() ? slot.root : b_.Part(slot.root, slot.path);
  if (!spirv_ && random_.Percent(5)) pointer = b_.Let("", pointer);
  if (slot.lane) {
    b_.StoreLane(pointer, slot.lane, value);
  } else {
    b_.Store(pointer, value);
  }
}

ValueId Draft::Leaf(TypeId type) {
  const uint32_t values = scope_.values.empty() ? 0 : 26;
  switch (
      random_.Weighted({14, 26, values, 20, 7, 3, spirv_ ? 1U : 0U, HasExtraValues() ? 30U : 0U})) {
    case 0: return Edge(type);
    case 1: return As(type, b_.LoadLane(uniform_, b_.U32(random_.Weighted({4, 3, 2, 1}))));
    // The latest are the likeliest, so that tests, counters and bounds concern the same values.
    case 2:
      return As(type,
                scope_.values.rbegin()[random_.Below(1 + random_.Below(scope_.values.size()))]);
    case 3:
      return As(type,
                Load(scope_.slots.rbegin()[random_.Below(1 + random_.Below(scope_.slots.size()))]));
    case 4: {
      const Table table = random_.Of(scope_.tables);
      const bool fixed = random_.Percent(50);
      return As(type, Load(ElementOf(table, fixed ? b_.U32(random_.Below(2)) : Index(table))));
    }
    case 5: return As(type, override_);
    case 6: return module_.Undef(type);
    default: return As(type, ExtraValue());
  }
}

ValueId Draft::ShiftCount(TypeId type) {
  const uint32_t bits = module_.types()[type].bits;
  if (random_.Percent(20)) return Int(kU32, 1);
  return b_.U32(
      random_.Of({1U, 1U, 1U, 1U, 2U, 3U, bits / 2, bits - 2, bits - 1, bits, bits + 1, 0U}));
}

ValueId Draft::Int(TypeId type, uint32_t depth) {
  return depth == 0 || random_.Percent(50) ? Leaf(type) : Compound(type, depth - 1);
}

ValueId Draft::Compound(TypeId type, uint32_t depth) {
  const auto second = [&] { return random_.Percent(65) ? Edge(type) : Int(type, depth); };
  const bool is_signed = module_.types()[type].is_signed;
  const bool calls = !helpers_.empty() && depth_ < 3;
  switch (random_.Weighted({40, 7, 6, 6, 6, 5, 2, 1, 4, calls ? 3U : 0U})) {
    case 0: {
      const Op op =
          random_.Of({Op::kAdd, Op::kAdd, Op::kSub, Op::kSub, Op::kMul, Op::kDiv, Op::kMod,
                      Op::kAnd, Op::kAnd, Op::kOr, Op::kXor, Op::kMin, Op::kMin, Op::kMax});
      return random_.Percent(85) ? Apply(op, {Int(type, depth), second()})
                                 : Apply(op, {second(), Int(type, depth)});
    }
    case 1: {
      const Op op = random_.Of({Op::kShiftLeft, Op::kShiftRight});
      return Apply(op, {Int(type, depth), ShiftCount(type)});
    }
    case 2: return Apply(Op::kClamp, {Int(type, depth), second(), second()});
    case 3: {
      const Op op = random_.Of({is_signed ? Op::kNegate : Op::kComplement,
                                is_signed ? Op::kSign : Op::kAbs, Op::kAbs, Op::kComplement,
                                Op::kCountOneBits, Op::kCountLeadingZeros, Op::kCountTrailingZeros,
                                Op::kFirstLeadingBit, Op::kFirstTrailingBit, Op::kReverseBits});
      return Apply(op, {Int(type, depth)});
    }
    case 4: return As(type, Int(OtherType(type), depth + 1));
    case 5: return Apply(Op::kSelect, {Int(type, depth), second(), Condition()});
    case 6: {
      if (random_.Percent(30)) return As(type, Condition());
      const Op op = random_.Of({Op::kAdd, Op::kMul, Op::kMin, Op::kMax});
      return As(type, Apply(op, {As(kF32, Int(type, depth)), Real(kF32)}));
    }
    case 7:
      return Apply(Op::kExtractBits,
                   {Int(type, depth), AtRunTime(ShiftCount(type)), ShiftCount(type)});
    case 8: return ThroughComposite(type, depth);
    default: return As(type, Call(random_.Of(helpers_)));
  }
}

// Puts integers together, works on the whole, and takes one out again.
ValueId Draft::ThroughComposite(TypeId type, uint32_t depth) {
  const ValueId scalar = AtRunTime(Int(type, depth));
  const ValueId pair = b_.Construct(VectorOf(type, 2), {scalar, Edge(type)});
  const TypeId triple = VectorOf(type, 3);
  ValueId whole = random_.Percent(50) ? b_.Construct(triple, {pair, Edge(type)})
                                      : b_.Construct(triple, {Edge(type), pair});
  const ValueId splat = b_.Construct(triple, {AtRunTime(Leaf(type))});
  switch (random_.Below(5)) {
    case 0: whole = b_.Swizzle(whole, {2, 0, random_.Below(3)}); break;
    case 1: whole = b_.Select(whole, splat, Comparison(AnyComparison(), whole, splat)); break;
    case 2: whole = b_.Apply(random_.Of({Op::kAdd, Op::kSub, Op::kMod}), {whole, scalar}); break;
    case 3: whole = b_.Apply(random_.Of({Op::kMin, Op::kAnd, Op::kDiv}), {splat, whole}); break;
    default:
      return b_.Part(b_.Construct(module_.types().Array(triple, 2), {whole, splat}),
                     {b_.U32(random_.Below(2)), b_.U32(random_.Below(3))});
  }
  return b_.Part(whole,
                 {random_.Percent(80) ? b_.U32(random_.Below(3)) : AtRunTime(Index({.count = 3}))});
}

Op Draft::AnyComparison() {
  return random_.Of(
      {Op::kEqual, Op::kNotEqual, Op::kLess, Op::kLessEqual, Op::kGreater, Op::kGreaterEqual});
}

// `lhs op rhs`, perhaps spelled from the other side or as the negation of its opposite.
ValueId Draft::Comparison(Op op, ValueId lhs, ValueId rhs) {
  constexpr Op kMirrored[] = {Op::kEqual,        Op::kNotEqual, Op::kGreater,
                              Op::kGreaterEqual, Op::kLess,     Op::kLessEqual};
  constexpr Op kOpposite[] = {Op::kNotEqual, Op::kEqual,     Op::kGreaterEqual,
                              Op::kGreater,  Op::kLessEqual, Op::kLess};
  const int at = static_cast<int>(op) - static_cast<int>(Op::kEqual);
  switch (random_.Weighted({6, 2, 2})) {
    case 0: return Apply(op, {lhs, rhs});
    case 1: return Apply(kMirrored[at], {rhs, lhs});
    default: return Apply(Op::kNot, {Apply(kOpposite[at], {lhs, rhs})});
  }
}

ValueId Draft::Condition() {
  const auto simple = [&] {
    const TypeId type = random_.Percent(88) ? type_ : OtherType(type_);
    const ValueId lhs = Int(type, random_.Weighted({3, 1}));
    const ValueId rhs = random_.Percent(60) ? Edge(type) : Leaf(type);
    return Comparison(AnyComparison(), lhs, rhs);
  };
  const ValueId first = simple();
  return random_.Percent(85) ? first : Junction(random_.Percent(50), first, simple);
}

// `&&` or `||`, with or without the short circuit.
ValueId Draft::Junction(bool both, ValueId first, const Maker& second) {
  if (random_.Percent(35)) return Apply(both ? Op::kAnd : Op::kOr, {first, second()});
  const IfView branch = b_.If(first);
  b_.In(both ? branch.true_block() : branch.false_block(),
        [&] { Scoped([&] { b_.Exit(branch, {second()}); }); });
  b_.In(both ? branch.false_block() : branch.true_block(),
        [&] { b_.Exit(branch, {b_.Bool(!both)}); });
  return module_.AddResult(branch.id(), kBool);
}

}  // namespace loopguard::reference
