#include "src/analysis/ranges/hazards.h"

namespace loopguard::analysis {
namespace {

uint8_t Overflows(const Guarantees& guarantees, bool is_signed, uint8_t flags) {
  const bool keeps_sign =
      (flags & kNoSignedWrap) != 0 || (is_signed && !guarantees.signed_wrap.Ask());
  return (keeps_sign ? kSignedOverflow : 0) |
         ((flags & kNoUnsignedWrap) != 0 ? kUnsignedOverflow : 0);
}

bool MayOverflow(Op op, bool is_signed, const Range& a, const Range& b) {
  const uint32_t width = a.width();
  if (op == Op::kAbs) return a.Contains(SignBit(width));
  if (op == Op::kNegate) return MayOverflow(Op::kSub, is_signed, Range::Constant(width, 0), a);
  return !NeverWraps({op, is_signed, width, width}, a, b);
}

}  // namespace

uint8_t HazardsOf(const Guarantees& guarantees, Op op, bool is_signed, uint32_t width,
                  uint8_t flags) {
  if (is_signed && width > 32 && !guarantees.all_widths_wrap) flags |= kNoSignedWrap;
  const auto partial = [&](int hazards) { return guarantees.total_arithmetic ? 0 : hazards; };
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kNegate:
    case Op::kAbs: return Overflows(guarantees, is_signed, flags);
    case Op::kShiftLeft: return Overflows(guarantees, is_signed, flags) | partial(kWideShift);
    case Op::kShiftRight: return partial(kWideShift);
    case Op::kDiv:
    case Op::kMod:
      if (!is_signed) return partial(kBadDivisor);
      if (guarantees.total_signed_division) return 0;
      return kBadDivisor | (op == Op::kMod ? kNegativeRemainder : 0);
    case Op::kClamp: return partial(kCrossedClamp);
    default: return 0;
  }
}

uint8_t HazardsWith(uint8_t hazards, Op op, bool is_signed, const Range& a, const Range& b) {
  const auto drop_unless = [&](Hazards hazard, const auto& may_happen) {
    if ((hazards & hazard) != 0 && !may_happen()) hazards &= ~hazard;
  };
  const uint32_t width = a.width();
  drop_unless(kSignedOverflow, [&] { return MayOverflow(op, true, a, b); });
  drop_unless(kUnsignedOverflow, [&] { return MayOverflow(op, false, a, b); });
  drop_unless(kBadDivisor, [&] {
    return b.Contains(0) || (is_signed && a.Contains(SignBit(width)) && b.Contains(AllOnes(width)));
  });
  drop_unless(kNegativeRemainder, [&] { return !a.IsNonNegative() || !b.IsNonNegative(); });
  drop_unless(kWideShift, [&] { return b.high(false) >= width; });
  drop_unless(kCrossedClamp, [&] { return a.high(is_signed) > b.low(is_signed); });
  drop_unless(kTooWide, [&] {
    return a.low(is_signed) < Lowest(kRelaxedBits, is_signed) ||
           a.high(is_signed) > Highest(kRelaxedBits, is_signed);
  });
  return hazards;
}

bool IsCertain(uint8_t remaining, const Range& a, const Range& b) {
  if (remaining == 0 || !b.constant()) return false;
  return a.constant() || (remaining & kWideShift) != 0 ||
         ((remaining & kBadDivisor) != 0 && b.constant() == 0);
}

}  // namespace loopguard::analysis
