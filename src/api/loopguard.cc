#include "loopguard/loopguard.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "src/api/edited_output.h"
#include "src/api/languages.h"
#include "src/api/out_of_memory.h"
#include "src/api/report.h"
#include "src/api/version.h"
#include "src/support/consumers.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard {
namespace {

constexpr std::string_view kSubstitute = "substitute-overrides";

Language OutputOf(const Options& options) { return options.to.value_or(options.from); }

Destination DestinationOf(const Source& source, const Options& options) {
  return {OutputOf(options), options.writer, Allowance(source.text.size()), options.passes};
}

absl::Status CheckGuard(Guard guard, Language target) {
  if (guard == Guard::kCounter) return absl::OkStatus();
  if (guard != Guard::kVolatile) return absl::FailedPreconditionError("there is no such guard");
  if (target == Language::kMsl || target == Language::kIr) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("{} cannot express the volatile guard; only MSL can", InfoOf(target).title));
}

absl::Status CheckConsumer(const Options& options) {
  const Consumer consumer = options.passes.analysis.consumer;
  if (consumer == Consumer::kAny) return absl::OkStatus();
  if (static_cast<size_t>(consumer) >= std::size(kConsumers)) {
    return absl::FailedPreconditionError("there is no such consumer");
  }
  for (const Language language : {options.from, OutputOf(options)}) {
    if (language == Language::kWgsl || language == Language::kIr) continue;
    return absl::FailedPreconditionError(fmt::format(
        "--for {} is for shaders that are read and written as WGSL", InfoOf(consumer).name));
  }
  return absl::OkStatus();
}

// `passes`, after the one that gives the overrides their values unless the caller has placed it.
std::vector<PassSpec> WithOverrides(std::span<const PassSpec> passes, const PassOptions& options) {
  std::vector<PassSpec> all;
  const auto substitutes = [](const PassSpec& pass) { return pass.name == kSubstitute; };
  if (!options.overrides.empty() && std::none_of(passes.begin(), passes.end(), substitutes)) {
    all.push_back({std::string(kSubstitute), {}});
  }
  all.insert(all.end(), passes.begin(), passes.end());
  return all;
}

absl::StatusOr<Module> ReadAndRun(const Source& source, std::span<const PassSpec> passes,
                                  const Options& options) {
  LOOPGUARD_RETURN_IF_ERROR(InFile(source, CheckConsumer(options)));
  absl::StatusOr<Module> module =
      ReadModule(source, options.from, options.passes.analysis.consumer);
  if (!module.ok()) return InFile(source, module.status());
  const size_t before = Footprint(*module);
  const absl::StatusOr<std::vector<PassSpec>> all = WithTargetPasses(
      WithOverrides(passes, options.passes), *module, DestinationOf(source, options));
  if (!all.ok()) return InFile(source, all.status());
  LOOPGUARD_RETURN_IF_ERROR(InFile(source, RunPasses(*module, *all, options.passes)));
  const size_t most = Allowance(source.text.size()).added();
  if (Footprint(*module) <= before + most) return module;
  return InFile(source, PastAllowance("the guards and other added code", most));
}

absl::StatusOr<std::string> Write(const Source& source, Module&& module, const Options& options,
                                  std::vector<Resource>* resources = nullptr) {
  absl::StatusOr<std::string> output =
      PrepareAndWrite(std::move(module), DestinationOf(source, options), resources);
  if (!output.ok()) return InFile(source, output.status());
  return output;
}

absl::Status CheckLanguages(const Source& source, const Options& options) {
  LOOPGUARD_RETURN_IF_ERROR(InFile(source, CheckReader(options.from)));
  return InFile(source, CheckWriter(OutputOf(options)));
}

absl::StatusOr<Hardened> HardenSource(const Source& source, Options options) {
  LOOPGUARD_RETURN_IF_ERROR(CheckLanguages(source, options));
  LOOPGUARD_RETURN_IF_ERROR(InFile(source, CheckConsumer(options)));  // It chooses the passes.
  LOOPGUARD_RETURN_IF_ERROR(InFile(source, CheckGuard(options.passes.guard, OutputOf(options))));
  if (options.keep_source) LOOPGUARD_RETURN_IF_ERROR(InFile(source, CheckKeepSource(options)));
  Hardened hardened;
  if (options.report || options.keep_source) {
    options.passes.analysis = ForReport(options.passes);
    options.passes.on_verdicts = [&, callers = std::move(options.passes.on_verdicts)](
                                     const Module& module, const LoopAnalysis& analysis) {
      hardened.loops =
          ReportLoops(module, analysis, options.passes, OriginsOf(source, options.from));
      if (callers) callers(module, analysis);
    };
  }
  LOOPGUARD_ASSIGN_OR_RETURN(Module module,
                             ReadAndRun(source, HardeningPasses(options.passes), options));
  if (options.keep_source) {
    absl::StatusOr<std::string> edited =
        EditedOutput(source, module, hardened.loops, options.passes);
    if (!edited.ok()) return InFile(source, edited.status());
    hardened.output = *std::move(edited);
    if (!options.report) hardened.loops.clear();
    return hardened;
  }
  LOOPGUARD_ASSIGN_OR_RETURN(hardened.output,
                             Write(source, std::move(module), options, &hardened.resources));
  return hardened;
}

absl::StatusOr<std::vector<LoopReport>> AnalyzeSource(const Source& source,
                                                      const Options& options) {
  LOOPGUARD_ASSIGN_OR_RETURN(const Module module, ReadAndRun(source, {}, options));
  return ReportLoops(module, LoopAnalysis(module, ForReport(options.passes)), options.passes,
                     OriginsOf(source, options.from));
}

absl::StatusOr<std::string> TransformSource(const Source& source, std::span<const PassSpec> passes,
                                            const Options& options) {
  LOOPGUARD_RETURN_IF_ERROR(CheckLanguages(source, options));
  LOOPGUARD_ASSIGN_OR_RETURN(Module module, ReadAndRun(source, passes, options));
  return Write(source, std::move(module), options);
}

}  // namespace

std::string_view Version() { return LOOPGUARD_VERSION; }

absl::StatusOr<Hardened> Harden(const Source& source, const Options& options) {
  return EndIfOutOfMemory([&] { return HardenSource(source, options); });
}

absl::StatusOr<std::vector<LoopReport>> Analyze(const Source& source, const Options& options) {
  return EndIfOutOfMemory([&] { return AnalyzeSource(source, options); });
}

absl::StatusOr<std::string> Transform(const Source& source, std::span<const PassSpec> passes,
                                      const Options& options) {
  return EndIfOutOfMemory([&] { return TransformSource(source, passes, options); });
}

absl::Status Check(const Source& source, const Options& options) {
  return EndIfOutOfMemory([&] { return ReadAndRun(source, {}, options).status(); });
}

}  // namespace loopguard
