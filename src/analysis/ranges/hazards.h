// When an integer operation has no defined result. Terms, facts and code motion all ask here.
#pragma once

#include <cstdint>

#include "src/analysis/premises/guarantees.h"
#include "src/analysis/ranges/range.h"

namespace loopguard::analysis {

// A hazard is a case in which an operation gives any value, and a new one each time that it runs.
enum Hazards : uint8_t {
  kSignedOverflow = 1 << 0,
  kUnsignedOverflow = 1 << 1,
  kBadDivisor = 1 << 2,         // `x / 0` and `MIN / -1`, which may even trap.
  kNegativeRemainder = 1 << 3,  // `-7 % 2`, in Vulkan.
  kWideShift = 1 << 4,          // `x << 32`.
  kCrossedClamp = 1 << 5,       // `clamp(x, 9, 1)`.
  kTooWide = 1 << 6,            // A value of relaxed precision that does not fit its bits.
};

// The fewest that an integer of relaxed precision has.
inline constexpr uint32_t kRelaxedBits = 16;

// Those of an operation, whatever its operands are. `flags` are the instruction's.
uint8_t HazardsOf(const Guarantees& guarantees, Op op, bool is_signed, uint32_t width,
                  uint8_t flags);

// The hazards that remain when the operands lie in these ranges. For a clamp they are its bounds.
uint8_t HazardsWith(uint8_t hazards, Op op, bool is_signed, const Range& a, const Range& b);

// Whether one of those that remain is certain, as in `x / 0`. A compiler may fold that to `undef`,
// which no longer has one value for all its uses.
bool IsCertain(uint8_t remaining, const Range& a, const Range& b);

}  // namespace loopguard::analysis
