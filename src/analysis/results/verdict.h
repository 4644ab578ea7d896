// Turns what was found about a loop into its public verdict, with counts or with an obstacle.
#pragma once

#include "src/analysis/results/decide.h"

namespace loopguard::analysis {

Verdict Judge(LoopQuery& query, Finding finding, bool counts_trips);

// Fills in `trips` and `max_trips`.
void CountTrips(LoopQuery& query, const Proof& proof, Finite& finite);

}  // namespace loopguard::analysis
