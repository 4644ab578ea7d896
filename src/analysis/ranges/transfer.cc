// What each integer operation does to constants and to ranges.
#include <algorithm>
#include <bit>

#include "src/analysis/ranges/range.h"

namespace loopguard::analysis {
namespace {

struct Interval {
  Wide low;
  Wide high;
};

// The extremes of a function that is monotone in each operand lie at the corners.
template <typename Function>
Interval Corners(const Interval& a, const Interval& b, const Function& function) {
  const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                        function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

Interval View(const Range& range, bool is_signed) {
  return {range.low(is_signed), range.high(is_signed)};
}

// The results of add, sub, mul or shl before they wrap, unless they are too large to compute.
std::optional<Interval> Unwrapped(Op op, bool is_signed, const Range& a, const Range& b) {
  const Interval x = View(a, is_signed);
  Interval y = View(b, is_signed);
  if (op == Op::kAdd) return Interval{x.low + y.low, x.high + y.high};
  if (op == Op::kSub) return Interval{x.low - y.high, x.high - y.low};
  if (op == Op::kShiftLeft) {
    const Interval counts = View(ShiftCounts(a.width(), b), false);
    y = {Wide(1) << static_cast<int>(counts.low), Wide(1) << static_cast<int>(counts.high)};
  }
  const auto bits = [](const Interval& i) {
    return std::bit_width(absl::Int128Low64(std::max(-i.low, i.high)));
  };
  if (bits(x) + bits(y) > 120) return std::nullopt;
  return Corners(x, y, [](Wide p, Wide q) { return p * q; });
}

// Carries only move upwards, so the low bits of a result follow from those of its operands.
Range LowBits(const Operation& operation, const Range& a, const Range& b) {
  uint32_t known = std::min(a.known_low_bits(), b.known_low_bits());
  uint64_t bits = 0;
  uint32_t zeros = 0;
  if (operation.op == Op::kShiftLeft) {
    const Range counts = ShiftCounts(a.width(), b);
    const auto least = static_cast<uint32_t>(counts.low(false));
    if (counts.constant()) {
      return Range::Bits(a.width(), ~(~a.zeros() << least), a.ones() << least);
    }
    known = 0;
    zeros = std::countr_one(a.zeros()) + least;
  } else {
    bits = *Evaluate(operation, a.ones(), b.ones());
    if (operation.op == Op::kMul) zeros = std::countr_one(a.zeros()) + std::countr_one(b.zeros());
  }
  const auto mask = [](uint32_t count) { return count == 0 ? 0 : AllOnes(std::min(count, 64U)); };
  return Range::Bits(a.width(), (~bits & mask(known)) | mask(zeros), bits & mask(known));
}

Range Arithmetic(const Operation& operation, const Range& a, const Range& b) {
  Range result = LowBits(operation, a, b);
  if (a.IsFull()) return result;
  for (const bool is_signed : {false, true}) {
    if (const auto exact = Unwrapped(operation.op, is_signed, a, b)) {
      result = result.Meet(Range::Wrapped(a.width(), exact->low, exact->high));
    }
  }
  return result;
}

Range Quotient(bool is_signed, const Range& a, const Range& b) {
  const Interval x = View(a, is_signed);
  const Interval y = View(b, is_signed);
  Range result = b.Contains(0) ? a : Range::Empty(a.width());
  for (const Interval& side :
       {Interval{y.low, std::min<Wide>(y.high, -1)}, Interval{std::max<Wide>(y.low, 1), y.high}}) {
    if (side.low > side.high) continue;
    // The lowest number over -1 is itself, which is also what its true quotient wraps to.
    const Interval part = Corners(x, side, [](Wide p, Wide q) { return p / q; });
    result = result.Join(Range::Wrapped(a.width(), part.low, part.high));
  }
  return result;
}

// A remainder has the dividend's sign, and is smaller than the divisor and at most the dividend.
Range Remainder(bool is_signed, const Range& a, const Range& b) {
  const Wide limit = std::max<Wide>(std::max(-b.low(is_signed), b.high(is_signed)) - 1, 0);
  return Range::Wrapped(a.width(), std::clamp<Wide>(a.low(is_signed), -limit, 0),
                        std::clamp<Wide>(a.high(is_signed), 0, limit));
}

Range ShiftRight(bool is_signed, const Range& a, const Range& b) {
  const Range counts = ShiftCounts(a.width(), b);
  const Interval result = Corners(View(a, is_signed), View(counts, false), [](Wide p, Wide q) {
    // Old versions of Abseil shift negative numbers wrongly.
    return p < 0 ? ~(~p >> static_cast<int>(q)) : p >> static_cast<int>(q);
  });
  const Range range = Range::Wrapped(a.width(), result.low, result.high);
  const std::optional<uint64_t> count = counts.constant();
  return count ? range.Meet(Range::Bits(a.width(), a.zeros() >> *count, a.ones() >> *count))
               : range;
}

Range Bitwise(Op op, const Range& a, const Range& b) {
  const uint32_t width = a.width();
  if (op == Op::kAnd) {
    return Range::Bits(width, a.zeros() | b.zeros(), a.ones() & b.ones())
        .Meet(Range::Wrapped(width, 0, std::min(a.high(false), b.high(false))));
  }
  if (op == Op::kOr) {
    return Range::Bits(width, a.zeros() & b.zeros(), a.ones() | b.ones())
        .Meet(Range::Wrapped(width, std::max(a.low(false), b.low(false)), AllOnes(width)));
  }
  return Range::Bits(width, (a.zeros() & b.zeros()) | (a.ones() & b.ones()),
                     (a.zeros() & b.ones()) | (a.ones() & b.zeros()));
}

Range CompareRanges(const Operation& operation, const Range& a, const Range& b) {
  if (operation.op == Op::kEqual) return a.Meet(b).empty() ? Range::Constant(1, 0) : Range(1);
  if (a.high(operation.is_signed) < b.low(operation.is_signed)) return Range::Constant(1, 1);
  if (a.low(operation.is_signed) >= b.high(operation.is_signed)) return Range::Constant(1, 0);
  return Range(1);
}

Range Conversion(const Operation& operation, const Range& a) {
  const Range range =
      Range::Wrapped(operation.width, a.low(operation.is_signed), a.high(operation.is_signed));
  return range.Meet(Range::Bits(operation.width, a.zeros(), a.ones()));
}

Range BitIndex(const Operation& operation, const Range& a) {
  const uint32_t width = a.width();
  const bool skips_sign = operation.op == Op::kFirstLeadingBit && operation.is_signed;
  const bool may_find_none = a.Contains(0) || (skips_sign && a.Contains(AllOnes(width)));
  return Range::Wrapped(operation.width, may_find_none ? -1 : 0, width - 1);
}

}  // namespace

std::optional<uint64_t> Evaluate(const Operation& operation, uint64_t a, uint64_t b) {
  const uint32_t width = operation.operand_width;
  const Wide x = ValueOf(width, operation.is_signed, a);
  const Wide y = ValueOf(width, operation.is_signed, b & AllOnes(width));
  const uint64_t fill = x < 0 ? AllOnes(width) : 0;
  const std::optional<Wide> result = [&]() -> std::optional<Wide> {
    switch (operation.op) {
      case Op::kAdd: return a + b;
      case Op::kSub: return a - b;
      case Op::kMul: return a * b;
      case Op::kDiv: return y == 0 ? x : x / y;
      case Op::kMod: return y == 0 ? 0 : x % y;
      case Op::kAnd: return a & b;
      case Op::kOr: return a | b;
      case Op::kXor: return a ^ b;
      case Op::kShiftLeft: return a << (b % width);
      case Op::kShiftRight: return ((a ^ fill) >> (b % width)) ^ fill;
      case Op::kMin: return std::min(x, y);
      case Op::kMax: return std::max(x, y);
      case Op::kEqual: return a == b ? 1 : 0;
      case Op::kLess: return x < y ? 1 : 0;
      case Op::kNot: return ~a;
      case Op::kAbs: return x < 0 ? -x : x;
      case Op::kConvert: return x;
      case Op::kCountOneBits: return std::popcount(a);
      case Op::kCountLeadingZeros: return width - std::bit_width(a);
      case Op::kCountTrailingZeros: return a == 0 ? static_cast<int>(width) : std::countr_zero(a);
      case Op::kFirstTrailingBit: return a == 0 ? -1 : std::countr_zero(a);
      case Op::kFirstLeadingBit: return static_cast<int>(std::bit_width(a ^ fill)) - 1;
      default: return std::nullopt;
    }
  }();
  return result ? std::optional(Wrap(operation.width, *result)) : std::nullopt;
}

Range Transfer(const Operation& operation, const Range& a, const Range& b) {
  const uint32_t width = operation.width;
  const bool is_signed = operation.is_signed;
  if (a.empty() || b.empty()) return Range::Empty(width);
  if (a.constant() && b.constant()) {
    const std::optional<uint64_t> bits = Evaluate(operation, *a.constant(), *b.constant());
    if (bits) return Range::Constant(width, *bits);
  }
  const auto [low, high] = View(a, is_signed);
  switch (operation.op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kShiftLeft: return Arithmetic(operation, a, b);
    case Op::kDiv: return Quotient(is_signed, a, b);
    case Op::kMod: return Remainder(is_signed, a, b);
    case Op::kShiftRight: return ShiftRight(is_signed, a, b);
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor: return Bitwise(operation.op, a, b);
    case Op::kMin:
    case Op::kMax: {
      const Interval result = Corners({low, high}, View(b, is_signed), [&](Wide p, Wide q) {
        return operation.op == Op::kMin ? std::min(p, q) : std::max(p, q);
      });
      return Range::Wrapped(width, result.low, result.high).Meet(a.Join(b));
    }
    case Op::kEqual:
    case Op::kLess: return CompareRanges(operation, a, b);
    case Op::kNot: return Range::Bits(width, a.ones(), a.zeros());
    case Op::kAbs:
      return Range::Wrapped(width, std::max({low, -high, Wide(0)}), std::max(-low, high));
    case Op::kConvert: return Conversion(operation, a);
    case Op::kCountOneBits: return Range::Wrapped(width, a.Contains(0) ? 0 : 1, a.width());
    case Op::kCountLeadingZeros:
    case Op::kCountTrailingZeros:
      return Range::Wrapped(width, 0, a.width() - (a.Contains(0) ? 0 : 1));
    case Op::kFirstLeadingBit:
    case Op::kFirstTrailingBit: return BitIndex(operation, a);
    default: return Range(width);  // Not modelled, so it may be any value.
  }
}

bool NeverWraps(const Operation& operation, const Range& a, const Range& b) {
  if (a.empty() || b.empty()) return true;
  const auto exact = Unwrapped(operation.op, operation.is_signed, a, b);
  return exact && exact->low >= Lowest(a.width(), operation.is_signed) &&
         exact->high <= Highest(a.width(), operation.is_signed);
}

Range ShiftCounts(uint32_t width, const Range& count) {
  if (count.high(false) < width) return count;
  const uint64_t mask = width - 1;
  return Range::Bits(count.width(), count.zeros() | ~mask, count.ones() & mask);
}

}  // namespace loopguard::analysis
