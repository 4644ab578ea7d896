#include "src/ir/types/floats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace loopguard {
namespace {

constexpr int kHalfFractionBits = 10;
constexpr int kHalfMinExponent = -14;
constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kHalfNan = 0x7e00;

// Drops the bits that do not fit.
uint64_t HalfToBits(double value) {
  const uint64_t sign = std::signbit(value) ? kHalfSign : 0;
  const double size = std::abs(value);
  if (std::isnan(size)) return sign | kHalfNan;
  if (size > kLargestHalf) return sign | kHalfInfinity;
  const int exponent = size == 0 ? kHalfMinExponent : std::max(std::ilogb(size), kHalfMinExponent);
  // A normal number's leading bit carries into the exponent, which supplies the bias.
  const auto significand = static_cast<uint64_t>(std::ldexp(size, kHalfFractionBits - exponent));
  const auto steps = static_cast<uint64_t>(exponent - kHalfMinExponent);
  return sign | ((steps << kHalfFractionBits) + significand);
}

double HalfFromBits(uint64_t bits) {
  const uint64_t size = bits & (kHalfSign - 1);
  const int steps = std::max(static_cast<int>(size >> kHalfFractionBits) - 1, 0);
  const uint64_t significand = size - (static_cast<uint64_t>(steps) << kHalfFractionBits);
  double value =
      std::ldexp(static_cast<double>(significand), steps + kHalfMinExponent - kHalfFractionBits);
  if (size == kHalfInfinity) value = std::numeric_limits<double>::infinity();
  if (size > kHalfInfinity) value = std::numeric_limits<double>::quiet_NaN();
  return (bits & kHalfSign) != 0 ? -value : value;
}

}  // namespace

uint64_t FloatToBits(TypeId type, double value) {
  if (type == kF16) return HalfToBits(value);
  if (type == kF32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

double FloatFromBits(TypeId type, uint64_t bits) {
  if (type == kF16) return HalfFromBits(bits);
  if (type == kF32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

}  // namespace loopguard
