// The loopguard command. docs/command-line.md is its contract.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "loopguard/loopguard.h"
#include "src/api/foreign_input.h"
#include "src/api/languages.h"
#include "src/api/outcome.h"
#include "src/cli/arguments.h"
#include "src/cli/files.h"
#include "src/cli/jobs.h"
#include "src/cli/pass_log.h"
#include "src/cli/reports.h"
#include "src/support/escape.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard::cli {
namespace {

// Prints an error, if it is one, and returns its exit status.
uint32_t Report(const absl::Status& status) {
  if (!status.ok()) PrintError(fmt::format("{}\n", MessageOf(status)));
  return OutcomeOf(status);
}

uint32_t ReportUsage(const absl::Status& status) {
  PrintError(fmt::format("loopguard: error: {}\nTry 'loopguard --help'.\n",
                         EscapeForTerminal(MessageOf(status))));
  return LOOPGUARD_STATUS_BAD_OPTIONS;
}

absl::Status Print(std::string_view text) {
  return WriteOutput(std::string(kStandardStream), text);
}

absl::Status RefuseUnknownLanguage(const Source& source) {
  LOOPGUARD_RETURN_IF_ERROR(RefuseForeignInput(source, Language::kSpirv));
  return InFile(source, absl::FailedPreconditionError(
                            "the name does not end in .wgsl, .spv or .ir; give --from"));
}

absl::Status Deliver(const Arguments& arguments, const Job& job, std::string_view bytes) {
  const Language language = arguments.options.to.value_or(*job.from);
  if (job.output == kStandardStream && language == Language::kSpirv && isatty(STDOUT_FILENO) != 0) {
    return InFile({InputName(job.input), ""},
                  absl::FailedPreconditionError("SPIR-V is not written to a terminal; give -o"));
  }
  if (!arguments.out_dir.empty()) LOOPGUARD_RETURN_IF_ERROR(MakeDirectories(arguments.out_dir));
  LOOPGUARD_RETURN_IF_ERROR(WriteOutput(job.output, bytes));
  const std::optional<Language> named = LanguageOfPath(job.output);
  if (!arguments.options.to && !arguments.output.empty() && named && named != language) {
    PrintError(fmt::format("{}: warning: this is {}, as the input is; --to {} converts it\n",
                           EscapeForTerminal(job.output), InfoOf(language).title,
                           InfoOf(*named).name));
  }
  return absl::OkStatus();
}

// What is gathered from all inputs, and written after the last.
struct Totals {
  Tally tally;
  std::string binding_map;
};

absl::Status RunJob(const Arguments& arguments, const Job& job, Totals& totals) {
  LOOPGUARD_ASSIGN_OR_RETURN(const std::string bytes, ReadInput(job.input));
  const Source source = {InputName(job.input), bytes};
  if (!job.from) return RefuseUnknownLanguage(source);
  Options options = arguments.options;
  options.from = *job.from;

  if (arguments.command == kHarden) {
    LOOPGUARD_ASSIGN_OR_RETURN(const Hardened hardened, Harden(source, options));
    LOOPGUARD_RETURN_IF_ERROR(Deliver(arguments, job, hardened.output));
    if (!arguments.binding_map.empty()) {
      totals.binding_map += ResourcesAsJson(job.input, hardened.resources);
    }
    return absl::OkStatus();
  }
  if (arguments.command == kOpt) {
    PassLog log(arguments, source.name);
    options.passes.observer = &log;
    LOOPGUARD_ASSIGN_OR_RETURN(const std::string output,
                               Transform(source, arguments.passes, options));
    return Deliver(arguments, job, output);
  }
  if (arguments.command == kAnalyze) {
    LOOPGUARD_ASSIGN_OR_RETURN(const std::vector<LoopReport> loops, Analyze(source, options));
    totals.tally.Add(loops);
    return Print(arguments.json ? ReportAsJson(job.input, loops)
                                : ReportForPeople(source.name, loops));
  }
  return Check(source, options);
}

uint32_t Run(std::span<char* const> words) {
  const absl::StatusOr<Arguments> arguments = ParseArguments(words);
  if (!arguments.ok()) return ReportUsage(arguments.status());
  if (arguments->help) return Report(Print(Help(arguments->command)));
  if (arguments->version) return Report(Print(fmt::format("loopguard {}\n", Version())));
  const absl::StatusOr<std::vector<Job>> jobs = PlanJobs(*arguments);
  if (!jobs.ok()) return ReportUsage(jobs.status());

  uint32_t worst = LOOPGUARD_STATUS_OK;
  Totals totals;
  for (const Job& job : *jobs) worst = std::max(worst, Report(RunJob(*arguments, job, totals)));
  if (!totals.binding_map.empty()) {
    worst = std::max(worst, Report(WriteOutput(arguments->binding_map, totals.binding_map)));
  }
  const Tally& tally = totals.tally;
  if (tally.files() != 0 && !arguments->json) {
    worst = std::max(worst, Report(Print(tally.Summary())));
  }
  if (arguments->fail_on && tally.Reaches(*arguments->fail_on)) {
    worst = std::max<uint32_t>(worst, LOOPGUARD_STATUS_REFUSED);
  }
  return worst;
}

}  // namespace
}  // namespace loopguard::cli

int main(int argc, char** argv) {
  // A limit on file size then fails the write, which cleans up, and does not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(loopguard::cli::Run({argv + std::min(argc, 1), argv + argc}));
}
