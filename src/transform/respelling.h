// Chooses how to write each loop for a consumer that has its own counters. This only decides:
// respell_loops.cc makes the changes. docs/dawn.md shows the forms, and what each costs.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "loopguard/passes.h"
#include "src/support/consumers.h"
#include "src/transform/counted_test.h"

namespace loopguard {

inline bool HardensByRespelling(const PassOptions& options) {
  return options.guard == Guard::kCounter && InfoOf(options.analysis.consumer).has_own_counters;
}

// The pass.
void RespellLoops(Module& module, const PassOptions& options);

namespace transform {

// A respelled loop gets the head `for (var left = START; left > 0u; left--)`. Its old initializer
// comes before that, and its old step before each `continue` and at the end of the body.
struct Respelling {
  enum class Form : uint8_t {
    kPlain,    // As it is: the consumer proves it.
    kGuarded,  // As it is, for the consumer's counter.
    kCounted,  // START is its number of trips, and the head replaces `test`.
    kCapped,   // START is more than it can use, and all its tests stay.
    kRounds,   // Capped, in a second such loop that starts it again until one of its tests ends it.
  };

  bool changes() const { return form != Form::kPlain && form != Form::kGuarded; }

  LoopView loop;
  Form form = Form::kGuarded;
  std::string_view reason = {};  // For people.
  TypeId type = kU32;            // Of `left`.
  uint64_t start = 0;            // Unless `counted` gives it.
  InstId test = {};              // An `if`, with no effect before it in the body.
  std::optional<CountedTest> counted = {};
  // Of a conditional loop that keeps its test. START holds only where this does, and once the
  // values that it reads are computed on entry.
  std::optional<EntryExpression> ends = {};
};

// One for each of `analysis.loops()`, which has to describe values.
std::vector<Respelling> PlanRespellings(const Module& module, const LoopAnalysis& analysis);

}  // namespace transform
}  // namespace loopguard
