#include "src/analysis/ranges/range.h"

#include <algorithm>
#include <bit>

namespace loopguard::analysis {

Range Range::Empty(uint32_t width) {
  Range range(width);
  range.empty_ = true;
  return range;
}

Range Range::Constant(uint32_t width, uint64_t bits) {
  Range range(width);
  range.low_ = range.high_ = {bits, bits ^ SignBit(width)};
  range.ones_ = bits;
  range.zeros_ = ~bits & AllOnes(width);
  return range;
}

Range Range::Wrapped(uint32_t width, Wide low, Wide high) {
  Range range(width);
  if (high - low >= AllOnes(width)) return range;
  for (const bool is_signed : {false, true}) {
    const uint64_t flip = is_signed ? SignBit(width) : 0;
    const uint64_t first = Wrap(width, low) ^ flip;
    const uint64_t last = Wrap(width, high) ^ flip;
    if (first > last) continue;
    range.low_[is_signed] = first;
    range.high_[is_signed] = last;
  }
  return range.Tighten();
}

Range Range::Bits(uint32_t width, uint64_t zeros, uint64_t ones) {
  Range range(width);
  range.zeros_ = zeros & AllOnes(width);
  range.ones_ = ones & AllOnes(width);
  return range.IsFull() ? range : range.Tighten();
}

uint32_t Range::known_low_bits() const { return std::countr_one(zeros_ | ones_); }

std::optional<uint64_t> Range::constant() const {
  if (empty_ || low_[0] != high_[0]) return std::nullopt;
  return low_[0];
}

bool Range::Contains(uint64_t bits) const {
  const uint64_t flipped = bits ^ SignBit(width_);
  return !empty_ && low_[0] <= bits && bits <= high_[0] && low_[1] <= flipped &&
         flipped <= high_[1] && (bits & zeros_) == 0 && (~bits & ones_) == 0;
}

bool Range::IsFull() const {
  return !empty_ && (low_[0] | low_[1] | zeros_ | ones_) == 0 &&
         (high_[0] & high_[1]) == AllOnes(width_);
}

Range Range::Meet(const Range& other) const {
  if (empty_ || other.IsFull()) return *this;
  if (other.empty_ || IsFull()) return other;
  Range both = *this;
  for (const bool view : {false, true}) {
    both.low_[view] = std::max(low_[view], other.low_[view]);
    both.high_[view] = std::min(high_[view], other.high_[view]);
  }
  both.zeros_ |= other.zeros_;
  both.ones_ |= other.ones_;
  return both.Tighten();
}

Range Range::Join(const Range& other) const {
  if (empty_) return other;
  if (other.empty_) return *this;
  Range either = *this;
  for (const bool view : {false, true}) {
    either.low_[view] = std::min(low_[view], other.low_[view]);
    either.high_[view] = std::max(high_[view], other.high_[view]);
  }
  either.zeros_ &= other.zeros_;
  either.ones_ &= other.ones_;
  return either;
}

Range Range::Clamp(bool is_signed, Wide least, Wide most) const {
  least = std::max(least, low(is_signed));
  most = std::min(most, high(is_signed));
  if (least > most) return Empty(width_);
  if (least == low(is_signed) && most == high(is_signed)) return *this;
  Range rest = *this;
  rest.low_[is_signed] = absl::Int128Low64(least - Lowest(width_, is_signed));
  rest.high_[is_signed] = absl::Int128Low64(most - Lowest(width_, is_signed));
  return rest.Tighten();
}

Range Range::Without(uint64_t bits) const {
  if (!Contains(bits)) return *this;
  if (constant()) return Empty(width_);
  Range rest = *this;
  for (const bool view : {false, true}) {
    const uint64_t end = view ? bits ^ SignBit(width_) : bits;
    if (rest.low_[view] == rest.high_[view]) return Empty(width_);
    if (rest.low_[view] == end) ++rest.low_[view];
    if (rest.high_[view] == end) --rest.high_[view];
  }
  return rest.Tighten();
}

void Range::TightenFromBits(bool is_signed) {
  const uint64_t flip = is_signed ? SignBit(width_) & (zeros_ | ones_) : 0;
  const uint64_t ones = ones_ ^ flip;
  uint64_t& low = low_[is_signed];
  uint64_t& high = high_[is_signed];
  low = std::max(low, ones);
  high = std::min(high, ~(zeros_ ^ flip) & AllOnes(width_));
  if (low > high) {
    empty_ = true;
    return;
  }
  // Both ends move inwards to the nearest number with the known low bits.
  const uint64_t known = zeros_ | ones_;
  const uint64_t low_bits = known & ~(known + 1);
  const uint64_t up = (ones - low) & low_bits;
  if (up > high - low) {
    empty_ = true;
    return;
  }
  low += up;
  high -= (high - ones) & low_bits;
}

void Range::TightenFromOtherView(bool is_signed) {
  const uint64_t sign = SignBit(width_);
  if (((low_[!is_signed] ^ high_[!is_signed]) & sign) != 0) return;
  low_[is_signed] = std::max(low_[is_signed], low_[!is_signed] ^ sign);
  high_[is_signed] = std::min(high_[is_signed], high_[!is_signed] ^ sign);
}

Range& Range::Tighten() {
  TightenFromOtherView(false);
  TightenFromOtherView(true);
  TightenFromOtherView(false);
  // The bits above the highest one in which the ends differ are those of every number between.
  const uint64_t differing = low_[0] ^ high_[0];
  const uint64_t shared =
      AllOnes(width_) & ~(differing == 0 ? 0 : AllOnes(std::bit_width(differing)));
  zeros_ |= ~low_[0] & shared;
  ones_ |= low_[0] & shared;
  empty_ |= (zeros_ & ones_) != 0;
  if (!empty_) TightenFromBits(false);
  if (!empty_) TightenFromBits(true);
  if (empty_) *this = Empty(width_);
  return *this;
}

}  // namespace loopguard::analysis
