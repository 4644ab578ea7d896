#pragma once

#include <vector>

#include "loopguard/loopguard.h"
#include "src/support/line_origins.h"

namespace loopguard {

// `options`, with all that a report needs and no more.
AnalysisOptions ForReport(AnalysisOptions options);

// Only WGSL has `#line`.
inline LineOrigins OriginsOf(const Source& source, Language language) {
  return LineOrigins(language == Language::kWgsl ? source.text : "");
}

// Copies out what is known of each loop, in source order.
std::vector<LoopReport> ReportLoops(const Module& module, const LoopAnalysis& analysis,
                                    const LineOrigins& origins);

}  // namespace loopguard
