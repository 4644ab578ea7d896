#pragma once

#include <vector>

#include "loopguard/loopguard.h"

namespace loopguard {

// `options`, with all that a report needs and no more.
AnalysisOptions ForReport(AnalysisOptions options);

// Copies out what is known of each loop, in source order.
std::vector<LoopReport> ReportLoops(const Module& module, const LoopAnalysis& analysis);

}  // namespace loopguard
