// Counts the steps of a wrapping counter, in closed form.
#pragma once

#include <cstdint>
#include <optional>

#include "loopguard/ir/op.h"

namespace loopguard::analysis {

// The least k for which start + k * step, modulo 2^width, is one of the numbers from `first` up to
// `last`, wrapping if `last` is the smaller. Nothing if there is none.
std::optional<uint64_t> StepsToReach(uint32_t width, uint64_t start, uint64_t step, uint64_t first,
                                     uint64_t last);

// A comparison of a moving value with a bound, and the outcome on which a loop goes on.
struct Comparison {
  Op op = Op::kLess;  // Or kEqual.
  bool is_signed = false;
  bool value_is_left = true;
  bool holds = true;

  // For kLess: whether the values that end the loop are the high ones.
  bool EndsHigh() const { return value_is_left == holds; }
};

// How often the comparison lets start, start + step, ... go on. Nothing if it always does.
std::optional<uint64_t> CountRepeats(uint32_t width, const Comparison& comparison, uint64_t start,
                                     uint64_t step, uint64_t bound);

}  // namespace loopguard::analysis
