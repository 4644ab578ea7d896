// What is known of an integer: an unsigned interval, a signed interval and its known bits. The
// integer has no sign of its own; a bool is one of width 1.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "absl/numeric/int128.h"
#include "loopguard/ir/op.h"

namespace loopguard::analysis {

// Holds any sum or difference of two 64-bit integers of either sign.
using Wide = absl::int128;

constexpr uint64_t AllOnes(uint32_t width) { return UINT64_MAX >> (64 - width); }
constexpr uint64_t SignBit(uint32_t width) { return uint64_t{1} << (width - 1); }
inline Wide Lowest(uint32_t width, bool is_signed) { return is_signed ? -Wide(SignBit(width)) : 0; }
inline Wide Highest(uint32_t width, bool is_signed) {
  return AllOnes(width) >> (is_signed ? 1 : 0);
}
inline uint64_t Wrap(uint32_t width, Wide value) {
  return absl::Int128Low64(value) & AllOnes(width);
}
inline Wide ValueOf(uint32_t width, bool is_signed, uint64_t bits) {
  return is_signed ? Wide(bits ^ SignBit(width)) - SignBit(width) : Wide(bits);
}

class Range {
 public:
  // Any value.
  explicit Range(uint32_t width) : high_{AllOnes(width), AllOnes(width)}, width_(width) {}
  // No value: the code cannot run.
  static Range Empty(uint32_t width);
  static Range Constant(uint32_t width, uint64_t bits);
  // What the numbers from `low` to `high` become when they wrap.
  static Range Wrapped(uint32_t width, Wide low, Wide high);
  static Range Bits(uint32_t width, uint64_t zeros, uint64_t ones);

  uint32_t width() const { return width_; }
  bool empty() const { return empty_; }
  Wide low(bool is_signed) const { return Wide(low_[is_signed]) + Lowest(width_, is_signed); }
  Wide high(bool is_signed) const { return Wide(high_[is_signed]) + Lowest(width_, is_signed); }
  uint64_t zeros() const { return zeros_; }
  uint64_t ones() const { return ones_; }
  // How many of the lowest bits are known.
  uint32_t known_low_bits() const;
  std::optional<uint64_t> constant() const;
  bool Contains(uint64_t bits) const;
  bool IsFull() const;
  bool IsNonNegative() const { return low(true) >= 0; }

  Range Meet(const Range& other) const;
  Range Join(const Range& other) const;
  // Its values from `least` to `most`.
  Range Clamp(bool is_signed, Wide least, Wide most) const;
  // Loses `bits` if that is an end of an interval.
  Range Without(uint64_t bits) const;

 private:
  // Lets the three views sharpen each other.
  Range& Tighten();
  void TightenFromBits(bool is_signed);
  void TightenFromOtherView(bool is_signed);

  // Index 1 is the signed view, with the sign bit flipped so that it orders as unsigned.
  std::array<uint64_t, 2> low_ = {};
  std::array<uint64_t, 2> high_;
  uint64_t zeros_ = 0;
  uint64_t ones_ = 0;
  uint32_t width_;
  bool empty_ = false;
};

// An integer operation, by WGSL's rules. `is_signed` says how to read the operands.
struct Operation {
  Op op = Op::kNone;
  bool is_signed = false;
  uint32_t width = 0;          // Of the result.
  uint32_t operand_width = 0;  // Of the first operand.
};

// Both model add, sub, mul, div, mod, and, or, xor, shl, shr, min, max, eq and lt, and with `b`
// ignored not, abs, convert and the builtins that count or find bits. Any other operation has no
// known value, and the full range.
std::optional<uint64_t> Evaluate(const Operation& operation, uint64_t a, uint64_t b);
Range Transfer(const Operation& operation, const Range& a, const Range& b);

// Whether add, sub, mul or shl never wraps on such operands.
bool NeverWraps(const Operation& operation, const Range& a, const Range& b);
// The counts by which a shift of this width really shifts.
Range ShiftCounts(uint32_t width, const Range& count);

}  // namespace loopguard::analysis
