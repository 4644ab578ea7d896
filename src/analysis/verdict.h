// Turns what was found about a loop into its public verdict, with counts or with an obstacle.
#pragma once

#include "src/analysis/termination.h"

namespace loopguard::analysis {

Verdict Judge(Trip& trip, Finding finding);

// Fills in `trips` and `max_trips`.
void CountTrips(Trip& trip, const Proof& proof, Finite& finite);

}  // namespace loopguard::analysis
