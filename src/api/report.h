#pragma once

#include <vector>

#include "loopguard/loopguard.h"

namespace loopguard {

// Analyses a valid module, and copies out what is known of each loop, in source order.
std::vector<LoopReport> ReportLoops(const Module& module, AnalysisOptions options);

}  // namespace loopguard
