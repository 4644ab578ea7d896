#include "src/cli/gate.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "src/cli/files.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard::cli {

absl::Status Gate::Start() {
  const char* const no_color = std::getenv("NO_COLOR");
  terminal_.shows_source = isatty(STDOUT_FILENO) != 0;
  terminal_.has_color = terminal_.shows_source && (no_color == nullptr || *no_color == '\0');
  if (!arguments_.baseline.empty()) {
    LOOPGUARD_ASSIGN_OR_RETURN(baseline_,
                               Baseline::Read(arguments_.baseline, arguments_.update_baseline));
  }
  return arguments_.format == ReportFormat::kSarif ? Print(SarifStart()) : absl::OkStatus();
}

absl::Status Gate::Add(const Job& job, const Source& source, std::vector<LoopReport> loops) {
  tally_.Add(loops);
  std::vector<Finding> findings;
  findings.reserve(loops.size());
  for (LoopReport& loop : std::exchange(loops, {})) {
    const bool is_free = loop.verdict == LoopReport::Verdict::kFinite &&
                         loop.action != LoopReport::Action::kConsumerCounter;
    if (arguments_.guarded_only && is_free) continue;
    findings.push_back({std::move(loop)});
  }
  if (baseline_) baseline_->Compare(source, *job.from, findings);
  for (Finding& loop : findings) {
    loop.fails = arguments_.fail_on && loop.verdict <= *arguments_.fail_on &&
                 loop.standing != Standing::kKnown && !arguments_.update_baseline;
    if (loop.fails) ++failing_;
  }
  const absl::StatusOr<std::string> report = Format(job, source, findings);
  return report.ok() ? Emit(*report) : InFile(source, report.status());
}

absl::StatusOr<std::string> Gate::Format(const Job& job, const Source& source,
                                         std::span<const Finding> loops) {
  const Allowance allowance(source.text.size());
  if (arguments_.format == ReportFormat::kText) {
    // A binary's positions are those of a source that we do not have.
    const bool has_lines = terminal_.shows_source && job.from != Language::kSpirv;
    return ReportForPeople(source, loops, {has_lines, terminal_.has_color}, allowance);
  }
  if (arguments_.format == ReportFormat::kJson) return ReportAsJson(job.input, loops, allowance);
  std::string text;
  for (const Finding& loop : loops) {
    // GitHub shows only a few annotations, which must not go to loops that were accepted.
    const bool is_quiet =
        arguments_.format == ReportFormat::kGithub && loop.standing == Standing::kKnown;
    if (loop.verdict == LoopReport::Verdict::kFinite || is_quiet) continue;
    Append(Annotate(source.name, loop), text);
    if (text.size() > allowance.output()) return PastAllowance("the report", allowance.output());
  }
  return text;
}

absl::Status Gate::Refuse(const Job& job, const absl::Status& error) {
  ++refused_;
  // GitHub would obey a quoted line of the shader that looks like one of its commands.
  if (arguments_.format != ReportFormat::kGithub) PrintError(fmt::format("{}\n", MessageOf(error)));
  if (arguments_.format == ReportFormat::kText || arguments_.omits_refusals) return {};
  const Diagnostic refusal = GetDiagnostic(error);
  if (arguments_.format == ReportFormat::kJson) return Emit(RefusalAsJson(job.input, refusal));
  std::string text;
  Append(Annotate(InputName(job.input), refusal), text);
  return Emit(text);
}

void Gate::Append(const Annotation& annotation, std::string& text) const {
  if (arguments_.format == ReportFormat::kGithub) {
    text += AsWorkflowCommand(annotation);
  } else {
    if (has_printed_ || !text.empty()) text += ',';
    text += AsSarifResult(annotation);
  }
}

absl::Status Gate::Emit(std::string_view text) {
  has_printed_ |= !text.empty();
  return Print(text);
}

std::string Gate::Summary() const {
  std::string text = tally_.Summary();
  if (refused_ != 0) text += fmt::format("; {} refused", Count(refused_, "file"));
  if (baseline_ && fails())
    text += fmt::format("; {} beyond the baseline", Count(failing_, "loop"));
  return text + '\n';
}

absl::Status Gate::Finish() {
  absl::Status status;
  if (arguments_.update_baseline) status = WriteOutput(arguments_.baseline, baseline_->Updated());
  status.Update(EndReport());
  return status;
}

absl::Status Gate::EndReport() const {
  if (arguments_.format == ReportFormat::kSarif) return Print(kSarifEnd);
  if (arguments_.format == ReportFormat::kGithub) PrintError(Summary());
  const bool sums_up = arguments_.format == ReportFormat::kText && tally_.files() != 0;
  return sums_up ? Print(Summary()) : absl::OkStatus();
}

}  // namespace loopguard::cli
