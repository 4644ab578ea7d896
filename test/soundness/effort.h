// How much the checks of this folder do, which the environment decides. See docs/testing.md.
#pragma once

#include <cstdint>

namespace loopguard::soundness {

enum class Effort : uint8_t { kQuick, kLong, kExhaustive };

// LOOPGUARD_EFFORT: `quick`, the default, `long` or `exhaustive`.
Effort ChosenEffort();
// LOOPGUARD_SEED: the first seed, 0 by default.
uint64_t FirstSeed();

template <typename Amount>
Amount ByEffort(Amount quick, Amount otherwise) {
  return ChosenEffort() == Effort::kQuick ? quick : otherwise;
}

}  // namespace loopguard::soundness
