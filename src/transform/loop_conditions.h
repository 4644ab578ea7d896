// Finds the loops whose test or step is more than a plain expression.
#pragma once

#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/passes.h"

namespace loopguard::transform {

struct LoopCondition {
  LoopView loop;
  // For a `for` or a `while`: the `if` that leaves the loop, with only its condition before it.
  InstId test = {};
  bool complex = false;  // The test or the continuing block holds one of the patterns.
};

// Every loop, each after those inside it.
std::vector<LoopCondition> FindLoopConditions(const Module& module,
                                              const ConditionPatterns& patterns);

}  // namespace loopguard::transform
