// Every rule for ranges and known bits, against the interpreter's arithmetic. At narrow widths the
// operands' sets are small enough to try every member.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "src/analysis/ranges/range.h"
#include "test/reference/arithmetic.h"
#include "test/soundness/campaign.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

using analysis::Range;
using reference::MaskOf;
using reference::Random;
using reference::Scalar;

constexpr Op kBinary[] = {Op::kAdd, Op::kSub, Op::kMul,   Op::kDiv,       Op::kMod,
                          Op::kAnd, Op::kOr,  Op::kXor,   Op::kShiftLeft, Op::kShiftRight,
                          Op::kMin, Op::kMax, Op::kEqual, Op::kLess};
constexpr Op kUnary[] = {Op::kNot,
                         Op::kAbs,
                         Op::kConvert,
                         Op::kCountOneBits,
                         Op::kCountLeadingZeros,
                         Op::kCountTrailingZeros,
                         Op::kFirstLeadingBit,
                         Op::kFirstTrailingBit};

// A range, and values that it must hold because of how it was made.
struct Sample {
  Range range;
  std::vector<uint64_t> members;
};

std::string Show(const Range& range) {
  const auto number = [](analysis::Wide value) {
    return static_cast<int64_t>(absl::Int128Low64(value));
  };
  return fmt::format("[{}, {}] signed [{}, {}] zeros {:#x} ones {:#x}", number(range.low(false)),
                     number(range.high(false)), number(range.low(true)), number(range.high(true)),
                     range.zeros(), range.ones());
}

// Whether each view allows the value. The analysis reads the views one by one.
bool Allows(const Range& range, uint64_t bits) {
  for (const bool is_signed : {false, true}) {
    const __int128 number = Scalar{static_cast<uint8_t>(range.width()), is_signed}.Number(bits);
    if (number < static_cast<__int128>(range.low(is_signed)) ||
        number > static_cast<__int128>(range.high(is_signed)))
      return false;
  }
  return !range.empty() && (bits & range.zeros()) == 0 && (~bits & range.ones()) == 0 &&
         range.Contains(bits) && range.constant().value_or(bits) == bits;
}

// All intervals, wrapping ones too, and all patterns of known bits.
std::vector<Sample> EverySet(uint32_t width) {
  const uint64_t mask = MaskOf(width);
  std::vector<Sample> sets;
  for (uint64_t first = 0; first <= mask; ++first) {
    for (uint64_t second = 0; second <= mask; ++second) {
      Sample interval = {Range::Wrapped(width, first, first + second), {}};
      Sample pattern = {Range::Bits(width, first, second), {}};
      for (uint64_t at = 0; at <= mask; ++at) {
        if (at <= second) interval.members.push_back((first + at) & mask);
        if ((at & first) == 0 && (at & second) == second) pattern.members.push_back(at);
      }
      sets.push_back(interval);
      if (!pattern.members.empty()) sets.push_back(pattern);
    }
  }
  return sets;
}

// The meet of a few facts that hold of a few awkward values.
Sample AnySet(Random& random, uint32_t width) {
  Sample sample = {Range(width), {}};
  const uint64_t base = random.Edge(width);
  for (uint32_t count = 1 + random.Below(4); count > 0; --count) {
    sample.members.push_back(random.Percent(50) ? random.Edge(width)
                                                : (base + random.Below(6)) & MaskOf(width));
  }
  uint64_t zeros = MaskOf(width);
  uint64_t ones = zeros;
  for (const uint64_t member : sample.members) {
    zeros &= ~member;
    ones &= member;
  }
  if (random.Percent(50)) sample.range = Range::Bits(width, zeros, ones);
  for (const bool is_signed : {false, true}) {
    const Scalar type = {static_cast<uint8_t>(width), is_signed};
    __int128 low = type.max();
    __int128 high = type.min();
    for (const uint64_t member : sample.members) {
      low = std::min(low, type.Number(member));
      high = std::max(high, type.Number(member));
    }
    if (random.Percent(60)) sample.range = sample.range.Clamp(is_signed, low, high);
  }
  return sample;
}

class RangeRules : public testing::Test {
 protected:
  void TearDown() override { PrintTally({{"results checked", checked_}}); }

  void Check(Op op, bool is_signed, const Sample& a, const Sample& b, uint32_t converted_width) {
    const Scalar type = {static_cast<uint8_t>(a.range.width()), is_signed};
    const uint32_t width =
        IsComparison(op) ? 1 : (op == Op::kConvert ? converted_width : type.bits);
    const analysis::Operation operation = {op, is_signed, width, type.bits};
    const Range result = analysis::Transfer(operation, a.range, b.range);
    const bool may_wrap =
        op == Op::kAdd || op == Op::kSub || op == Op::kMul || op == Op::kShiftLeft;
    const bool never_wraps = may_wrap && analysis::NeverWraps(operation, a.range, b.range);
    const uint8_t promise = never_wraps ? (is_signed ? kNoSignedWrap : kNoUnsignedWrap) : 0;
    const reference::Operation truth = {
        op, type, {static_cast<uint8_t>(width)}, Dialect::kWgsl, promise};
    reference::Adversary honest;
    for (const uint64_t x : a.members) {
      for (const uint64_t y : b.members) {
        const uint64_t value = reference::Evaluate(truth, {x, y}, honest);
        ++checked_;
        ASSERT_TRUE(Allows(result, value) && analysis::Evaluate(operation, x, y) == value &&
                    !honest.consulted())
            << Spelling(op) << (is_signed ? " i" : " u") << int{type.bits} << " of " << x << " in "
            << Show(a.range) << " and " << y << " in " << Show(b.range) << " is " << value
            << ", not in " << Show(result) << (never_wraps ? " without wrapping" : "");
      }
    }
  }

  void CheckLattice(const Sample& a, const Sample& b) {
    const Range join = a.range.Join(b.range);
    const Range meet = a.range.Meet(b.range);
    const Range without = a.range.Without(b.members[0]);
    for (const uint64_t x : a.members) {
      ++checked_;
      ASSERT_TRUE(Allows(a.range, x) && Allows(join, x) &&
                  (!Allows(b.range, x) || Allows(meet, x)) &&
                  (x == b.members[0] || Allows(without, x)))
          << x << " in " << Show(a.range) << ", with " << Show(b.range);
    }
  }

  void CheckBinary(const Sample& a, const Sample& b, const Sample& count) {
    CheckLattice(a, b);
    for (const Op op : kBinary) {
      const bool shifts = op == Op::kShiftLeft || op == Op::kShiftRight;
      for (const bool is_signed : {false, true}) Check(op, is_signed, a, shifts ? count : b, 0);
    }
  }

  void CheckUnary(const Sample& a, uint32_t converted_width) {
    const Sample ignored = {Range(a.range.width()), {0}};
    for (const Op op : kUnary) {
      for (const bool is_signed : {false, true}) Check(op, is_signed, a, ignored, converted_width);
    }
  }

  uint64_t checked_ = 0;
};

TEST_F(RangeRules, HoldForEveryPairOfFourBitSets) {
  const std::vector<Sample> sets = EverySet(4);
  const size_t every = ByEffort(11, 1);
  for (size_t pair = 0; pair < sets.size() * sets.size() && !HasFailure(); pair += every) {
    const Sample& second = sets[pair % sets.size()];
    CheckBinary(sets[pair / sets.size()], second, second);
  }
}

TEST_F(RangeRules, HoldForEveryEightBitSet) {
  const std::vector<Sample> sets = EverySet(8);
  Random random(FirstSeed());
  const size_t every = ByEffort(61, 1);
  for (size_t at = 0; at < sets.size() && !HasFailure(); at += every) {
    CheckUnary(sets[at], random.Of({4, 16, 32, 64}));
    const Sample other = AnySet(random, 8);
    if (at % 2 == 0) CheckBinary(sets[at], other, other);
    if (at % 2 == 1) CheckBinary(other, sets[at], sets[at]);
  }
}

TEST_F(RangeRules, HoldNearTheLimitsOfEachWidth) {
  Random random(FirstSeed());
  for (int round = ByEffort(20'000, 400'000); round > 0 && !HasFailure(); --round) {
    const uint32_t width = random.Of({8, 16, 32, 32, 64});
    const Sample a = AnySet(random, width);
    const Sample b = AnySet(random, width);
    CheckBinary(a, b, AnySet(random, 32));
    CheckUnary(a, random.Of({8, 16, 32, 64}));
  }
}

}  // namespace
}  // namespace loopguard::soundness
