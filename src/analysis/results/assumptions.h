// Finds which of the caller's permissions each verdict needs, by proving again without them.
#pragma once

#include <span>

#include "src/analysis/facts/engine.h"

namespace loopguard::analysis {

// `loops` are in program order, and have the verdicts that `structure` gave under `options`.
void FindAssumptions(const Structure& structure, const AnalysisOptions& options,
                     std::span<LoopInfo> loops);

}  // namespace loopguard::analysis
