#include "src/api/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "loopguard/analysis.h"
#include "src/support/labels.h"
#include "src/transform/loops_to_guard.h"
#include "src/transform/respelling.h"

namespace loopguard {
namespace {

// For the names of all loops' functions, or of their files, and for all reasons. Each loop has an
// equal share.
constexpr size_t kReportedNameBytes = size_t{4} << 20;
constexpr size_t kReportedReasonBytes = size_t{16} << 20;

LoopReport::Verdict VerdictOf(const LoopInfo& info) {
  if (info.IsFinite()) return LoopReport::Verdict::kFinite;
  return std::holds_alternative<Conditional>(info.verdict) ? LoopReport::Verdict::kConditional
                                                           : LoopReport::Verdict::kUnknown;
}

LoopReport::Action GuardOf(const LoopInfo& info, Guard guard, const EntryCheckPolicy& checks) {
  if (info.IsFinite()) return LoopReport::Action::kNone;
  if (guard == Guard::kVolatile) return LoopReport::Action::kVolatile;
  return std::holds_alternative<Conditional>(info.verdict) && checks.Allows(info.loop)
             ? LoopReport::Action::kEntryCheck
             : LoopReport::Action::kCounter;
}

void ReportRespelling(const transform::Respelling& plan, LoopReport& report) {
  using Form = transform::Respelling::Form;
  report.action = plan.form == Form::kPlain     ? LoopReport::Action::kNone
                  : plan.form == Form::kGuarded ? LoopReport::Action::kConsumerCounter
                                                : LoopReport::Action::kRespelled;
  report.action_reason = plan.reason;
}

}  // namespace

AnalysisOptions ForReport(const PassOptions& options) {
  AnalysisOptions analysis = options.analysis;
  analysis.describe = true;
  analysis.describe_values = HardensByRespelling(options);
  analysis.find_assumptions = true;
  return analysis;
}

std::vector<LoopReport> ReportLoops(const Module& module, const LoopAnalysis& analysis,
                                    const PassOptions& options, const LineOrigins& origins) {
  const EntryCheckPolicy checks(module, options);
  std::vector<LoopReport> loops;
  const size_t count = analysis.loops().size();
  loops.reserve(count);
  for (const LoopInfo& info : analysis.loops()) {
    const SourcePosition position = module.position(info.loop.id());
    const Origin origin = origins.Of(position.line);
    const auto name_line = [&](uint32_t input_line) {
      const auto [file, line] = origins.Of(input_line);
      return fmt::format("line {}{}", line,
                         file == origin.file || file.empty() ? "" : " of " + file);
    };
    loops.push_back({
        .function = Abridged(module[info.function].name, kReportedNameBytes / count),
        .line = origin.line,
        .column = position.column,
        .depth = info.depth,
        .verdict = VerdictOf(info),
        .trip_count = info.trip_count(),
        .max_trip_count = info.max_trip_count(),
        .assumes_signed_wrap = info.assumptions.signed_wrap,
        .assumes_known_call_sites = info.assumptions.call_sites,
        .reason = Abridged(Explain(module, info, name_line), kReportedReasonBytes / count),
        .file = Abridged(origin.file, kReportedNameBytes / count),
        .input_line = position.line,
        .action = GuardOf(info, options.guard, checks),
    });
  }
  if (HardensByRespelling(options)) {
    const std::vector<transform::Respelling> plans = transform::PlanRespellings(module, analysis);
    for (size_t at = 0; at < count; ++at) ReportRespelling(plans[at], loops[at]);
  }

  // Program order is source order already, unless a compiler has moved the functions.
  const auto precedes = [](const LoopReport& a, const LoopReport& b) {
    return std::pair(a.input_line, a.column) < std::pair(b.input_line, b.column);
  };
  if (!std::is_sorted(loops.begin(), loops.end(), precedes)) {
    std::stable_sort(loops.begin(), loops.end(), precedes);
  }
  return loops;
}

}  // namespace loopguard
