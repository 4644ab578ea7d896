// Makes random programs whose loops lie on both sides of each proof rule.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard::reference {

// What a program does besides counting. Each is in few programs, and common in those, since a loop
// that has every reason to be `unknown` tests none of them.
struct Extras {
  bool lengths = false;  // Runtime-sized arrays, also behind pointer parameters. WGSL only.
  bool discards = false;
  bool kills = false;
  bool unreachables = false;  // That are reached.
  bool undefined = false;     // Undefined values by every route. SPIR-V only.
  bool unset = false;         // Variables without an initializer, which are read and then written.
  bool traps = false;         // Trips that come to the back edge only for one value of an input.
  bool unmodelled = false;    // Operations that the analysis knows nothing of.
  bool shuffles = false;      // From any lane of the subgroup. WGSL only.

  bool stops() const { return kills || unreachables; }
};

struct Flavor {
  // One of all the flavors, mostly of 8 bits, where a hang shows within a few hundred trips.
  static Flavor For(uint64_t seed);
  // One that the writers take, unless it has a kill where their language allows none.
  static Flavor WritableFor(uint64_t seed);
  bool IsWgsl() const { return bits == 32 && dialect == Dialect::kWgsl; }

  uint32_t bits = 32;  // Of the integers that it counts with.
  Dialect dialect = Dialect::kWgsl;
  // One invocation and a default for each override, so that a real device can run it as it is.
  bool portable = false;
  Extras extras = {};
};

// A valid module whose entry point is `main`. It mixes what it computes into the buffer `o`.
Module Generate(uint64_t seed, const Flavor& flavor);

}  // namespace loopguard::reference
