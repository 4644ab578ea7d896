// Makes random programs whose loops lie on both sides of each proof rule.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard::reference {

struct Flavor {
  // One of all the flavors, mostly of 8 bits, where a hang shows within a few hundred trips.
  static Flavor For(uint64_t seed);
  bool IsWgsl() const { return bits == 32 && dialect == Dialect::kWgsl; }

  uint32_t bits = 32;  // Of the integers that it counts with.
  Dialect dialect = Dialect::kWgsl;
  // One invocation and a default for each override, so that a real device can run it as it is.
  bool portable = false;
};

// A valid module whose entry point is `main`. It mixes what it computes into the buffer `o`.
Module Generate(uint64_t seed, const Flavor& flavor);

}  // namespace loopguard::reference
