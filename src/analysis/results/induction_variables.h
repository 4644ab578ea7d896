// Lists a loop's induction variables.
#pragma once

#include <vector>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

std::vector<InductionVariable> FindInductionVariables(LoopQuery& query);

}  // namespace loopguard::analysis
