// What peeling and unrolling need to know about a loop, gathered before any loop changes.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "loopguard/analysis.h"
#include "src/transform/counted_test.h"

namespace loopguard::transform {

struct LoopPlan {
  // The trips that the exit test lets stay. The one that leaves is a trip only at a `break_if`.
  uint64_t StayingTrips() const { return *trips - (exit_arm ? 0 : 1); }

  LoopView loop;
  std::string_view obstacle = {};  // Why it cannot be copied, or empty.
  bool convergent = false;
  // The loop's only way out, if each trip comes to it: a `break_if`, or an `if` of the body itself,
  // whose `exit_arm` runs straight to an `exit_loop`.
  InstId test = {};
  BlockId exit_arm = {};
  // These two only with a `test`.
  std::optional<uint64_t> trips = {};
  std::optional<CountedTest> counted = {};
};

// Each loop after those inside it.
std::vector<LoopPlan> PlanLoops(const Module& module, AnalysisOptions options);

}  // namespace loopguard::transform
