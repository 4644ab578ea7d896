// Floats of each width, held as doubles, and their bit patterns.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "loopguard/ir/type.h"

namespace loopguard {

inline constexpr double kLargestHalf = 65504;

// The IEEE 754 encoding of a value that the float type holds exactly, infinities and NaN included.
uint64_t FloatToBits(TypeId type, double value);
double FloatFromBits(TypeId type, uint64_t bits);

// `value` as a float type holds it, or nothing if it is NaN or past the type's largest finite
// value. f32 rounds to nearest. f16 rounds toward zero, which WGSL allows and Dawn does.
inline std::optional<double> RoundToFloat(TypeId type, double value) {
  const double size = std::abs(value);
  if (type == kF32) {
    if (size <= std::numeric_limits<float>::max()) return static_cast<float>(value);
  } else if (type == kF16) {
    if (size <= kLargestHalf) return FloatFromBits(kF16, FloatToBits(kF16, value));
  } else if (std::isfinite(value)) {
    return value;
  }
  return std::nullopt;
}

}  // namespace loopguard
