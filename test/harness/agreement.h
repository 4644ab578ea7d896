// Checks that hardening acts on the verdicts that a report gives.
#pragma once

#include "loopguard/analysis.h"

namespace loopguard::test {

// The first loop to which FindUnprovenLoops gives another verdict than `analysis` has; else none.
InstId FindDisagreement(const Module& module, const AnalysisOptions& options,
                        const LoopAnalysis& analysis);

}  // namespace loopguard::test
