#pragma once

#include <vector>

#include "loopguard/loopguard.h"
#include "src/support/line_origins.h"

namespace loopguard {

// The options of the analysis, with all that a report needs and no more.
AnalysisOptions ForReport(const PassOptions& options);

// Only WGSL has `#line`.
inline LineOrigins OriginsOf(const Source& source, Language language) {
  return LineOrigins(language == Language::kWgsl ? source.text : "");
}

// Copies out what is known of each loop, in source order.
std::vector<LoopReport> ReportLoops(const Module& module, const LoopAnalysis& analysis,
                                    const PassOptions& options, const LineOrigins& origins);

}  // namespace loopguard
