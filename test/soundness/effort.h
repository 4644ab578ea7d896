// How much the checks of this folder do, which the environment decides. See docs/testing.md.
#pragma once

#include <cstdint>

namespace loopguard::soundness {

enum class Effort : uint8_t { kQuick, kLong, kExhaustive };

// LOOPGUARD_EFFORT: `quick`, the default, `long` or `exhaustive`.
Effort ChosenEffort();
// LOOPGUARD_SEED: the first seed, 0 by default.
uint64_t FirstSeed();
// LOOPGUARD_PROGRAMS: how many programs each test generates, if not its `usual` number.
uint64_t ProgramCount(uint64_t usual);
// LOOPGUARD_SHRINK: 0 reports a failing program as it is.
bool Shrinks();

template <typename Amount>
Amount ByEffort(Amount quick, Amount otherwise) {
  return ChosenEffort() == Effort::kQuick ? quick : otherwise;
}

}  // namespace loopguard::soundness
