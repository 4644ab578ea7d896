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
#include "src/cli/gate.h"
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

absl::Status RefuseUnknownLanguage(const Source& source) {
  LOOPGUARD_RETURN_IF_ERROR(RefuseForeignInput(source, Language::kSpirv));
  return InFile(source, absl::FailedPreconditionError(
                            "the name does not end in .wgsl, .spv or .ir; give --from"));
}

// What one job leaves to the next.
struct Progress {
  Gate gate;
  InputReader reader = {};
  std::string made_folder = {};
  std::string binding_map = {};  // It is written after the last.
};

absl::Status Deliver(const Arguments& arguments, const Job& job, std::string_view bytes,
                     Progress& progress) {
  const Language language = arguments.options.to.value_or(*job.from);
  if (job.output == kStandardStream && language == Language::kSpirv && isatty(STDOUT_FILENO) != 0) {
    return InFile({InputName(job.input), ""},
                  absl::FailedPreconditionError("SPIR-V is not written to a terminal; give -o"));
  }
  if (!arguments.out_dir.empty()) {
    const std::string folder = job.output.substr(0, job.output.rfind('/'));
    if (folder != progress.made_folder) LOOPGUARD_RETURN_IF_ERROR(MakeDirectories(folder));
    progress.made_folder = folder;
  }
  LOOPGUARD_RETURN_IF_ERROR(WriteOutput(job.output, bytes));
  if (arguments.options.to || arguments.output.empty()) return absl::OkStatus();
  if (const std::optional<Language> named = LanguageOfPath(job.output);
      named && named != language) {
    PrintError(fmt::format("{}: warning: this is {}, as the input is; --to {} converts it\n",
                           EscapeForTerminal(job.output), InfoOf(language).title,
                           InfoOf(*named).name));
  }
  return absl::OkStatus();
}

absl::Status PrintProofs(const Source& source, const Options& options) {
  LOOPGUARD_ASSIGN_OR_RETURN(Module module,
                             ReadModule(source, options.from, options.passes.analysis.consumer));
  if (!options.passes.overrides.empty()) {
    LOOPGUARD_RETURN_IF_ERROR(SubstituteOverrides(module, options.passes));
  }
  PrintError(fmt::format("{}:\n", EscapeForTerminal(source.name)));
  PrintError(DumpProofs(module, options.passes.analysis));
  return absl::OkStatus();
}

absl::Status RunJob(const Arguments& arguments, const Job& job, Progress& progress) {
  LOOPGUARD_RETURN_IF_ERROR(job.status);
  LOOPGUARD_ASSIGN_OR_RETURN(const std::string_view bytes, progress.reader.Read(job.input));
  const Source source = {InputName(job.input), bytes};
  if (!job.from) return RefuseUnknownLanguage(source);
  Options options = arguments.options;
  options.from = *job.from;
  PassLog log(arguments, source, options.from);
  if (log.is_wanted()) options.passes.observer = &log;

  if (arguments.command == kHarden) {
    LOOPGUARD_ASSIGN_OR_RETURN(const Hardened hardened, Harden(source, options));
    LOOPGUARD_RETURN_IF_ERROR(Deliver(arguments, job, hardened.output, progress));
    if (!arguments.binding_map.empty()) {
      progress.binding_map += ResourcesAsJson(job.input, hardened.resources);
    }
    return absl::OkStatus();
  }
  if (arguments.command == kOpt) {
    LOOPGUARD_ASSIGN_OR_RETURN(const std::string output,
                               Transform(source, arguments.passes, options));
    return Deliver(arguments, job, output, progress);
  }
  if (arguments.command == kAnalyze) {
    LOOPGUARD_ASSIGN_OR_RETURN(std::vector<LoopReport> loops, Analyze(source, options));
    if (arguments.dump_proofs) LOOPGUARD_RETURN_IF_ERROR(PrintProofs(source, options));
    return progress.gate.Add(job, source, std::move(loops));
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

  Progress progress = {Gate(*arguments)};
  const bool analyzes = arguments->command == kAnalyze;
  uint32_t worst = analyzes ? Report(progress.gate.Start()) : uint32_t{LOOPGUARD_STATUS_OK};
  if (worst != LOOPGUARD_STATUS_OK) return worst;
  for (const Job& job : *jobs) {
    const absl::Status status = RunJob(*arguments, job, progress);
    const bool is_recorded = analyzes && !status.ok();
    worst = std::max({worst, OutcomeOf(status),
                      Report(is_recorded ? progress.gate.Refuse(job, status) : status)});
  }
  if (!progress.binding_map.empty()) {
    worst = std::max(worst, Report(WriteOutput(arguments->binding_map, progress.binding_map)));
  }
  if (analyzes) worst = std::max(worst, Report(progress.gate.Finish()));
  if (progress.gate.fails()) {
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
