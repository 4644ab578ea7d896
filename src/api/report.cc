#include "src/api/report.h"

#include <algorithm>
#include <utility>

#include "loopguard/analysis.h"

namespace loopguard {
namespace {

LoopReport::Verdict VerdictOf(const LoopInfo& info) {
  if (info.IsFinite()) return LoopReport::Verdict::kFinite;
  return std::holds_alternative<Conditional>(info.verdict) ? LoopReport::Verdict::kConditional
                                                           : LoopReport::Verdict::kUnknown;
}

}  // namespace

std::vector<LoopReport> ReportLoops(const Module& module, AnalysisOptions options) {
  options.describe = true;
  options.find_assumptions = true;
  const LoopAnalysis analysis(module, options);

  std::vector<LoopReport> loops;
  loops.reserve(analysis.loops().size());
  for (const LoopInfo& info : analysis.loops()) {
    const SourcePosition position = module.position(info.loop.id());
    loops.push_back({
        .function = module[info.function].name,
        .line = position.line,
        .column = position.column,
        .depth = info.depth,
        .verdict = VerdictOf(info),
        .trip_count = info.trip_count(),
        .max_trip_count = info.max_trip_count(),
        .assumes_signed_wrap = info.assumptions.signed_wrap,
        .assumes_known_call_sites = info.assumptions.call_sites,
        .reason = Explain(module, info),
    });
  }

  // Program order is source order already, unless a compiler has moved the functions.
  std::stable_sort(loops.begin(), loops.end(), [](const LoopReport& a, const LoopReport& b) {
    return std::pair(a.line, a.column) < std::pair(b.line, b.column);
  });
  return loops;
}

}  // namespace loopguard
