// Gives one loop its verdict, by trying the rules from the cheapest to the dearest.
#pragma once

#include <optional>

#include "src/analysis/trip.h"

namespace loopguard::analysis {

// A proof that the loop is finite. Take loops in the outline's inner-first order, since the facts
// after a loop depend on its verdict.
std::optional<Proof> Prove(Trip& trip);

// The verdict of a loop for which `Prove` gave `proof`.
Verdict Judge(Trip& trip, const std::optional<Proof>& proof);

}  // namespace loopguard::analysis
