// Floats of each width, held as doubles, and their bit patterns.
#pragma once

#include <cstdint>
#include <optional>

#include "loopguard/ir/type.h"

namespace loopguard {

// `value` as a float type holds it, or nothing if it is NaN or past the type's largest finite
// value. f32 rounds to nearest. f16 rounds toward zero, which WGSL allows and Dawn does.
std::optional<double> RoundToFloat(TypeId type, double value);

// The IEEE 754 encoding of a value that the float type holds exactly, infinities and NaN included.
uint64_t FloatToBits(TypeId type, double value);
double FloatFromBits(TypeId type, uint64_t bits);

}  // namespace loopguard
