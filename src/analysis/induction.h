// Lists a loop's induction variables.
#pragma once

#include <vector>

#include "src/analysis/trip.h"

namespace loopguard::analysis {

std::vector<InductionVariable> FindInductionVariables(Trip& trip);

}  // namespace loopguard::analysis
