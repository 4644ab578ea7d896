#include "test/harness/read_back.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/ir/text/printer.h"
#include "src/support/status_macros.h"
#include "src/transform/respelling.h"
#include "test/reference/trial.h"

namespace loopguard::test {
namespace {

constexpr uint64_t kRunsOfOutput = 4;
constexpr uint64_t kTripsOfOutput = 1100;  // An 8-bit counter shows a repeat within 1,024.

absl::Status Objection(std::string_view what, std::string_view detail) {
  return absl::InternalError(fmt::format("read again, {}\n{}", what, detail));
}

absl::Status CheckRuns(const Module& module, reference::Trial& trial, bool all_defined) {
  const std::vector<uint64_t> favorites = reference::ConstantsOf(module);
  reference::Random seeds(module.inst_bound());
  for (const FunctionId start : reference::Starts(module)) {
    for (uint64_t run = 0; run < kRunsOfOutput; ++run) {
      trial.Fill(start, {seeds.Next(), favorites});
      reference::Adversary adversary(seeds.Next(), favorites);
      reference::Interpreter& interpreter = trial.interpreter();
      const bool hangs =
          interpreter.Run(start, adversary, kTripsOfOutput) == reference::Ending::kRepeats;
      const bool strays = all_defined && interpreter.steered_by_undefined();
      if (!hangs && !strays) continue;
      return Objection(
          hangs ? "a loop never ends" : "an undefined value decides a branch or an index",
          "running " + module[start].name + " of\n" + PrintModule(module));
    }
  }
  return absl::OkStatus();
}

// Such an instruction may write any variable of its function, so not even our counter is proven.
bool HasUnknownOpcode(const Module& module) {
  bool found = false;
  ForEachInst(module, [&](InstId inst) { found |= module.op(inst) == Op::kSpirvUnknown; });
  return found;
}

}  // namespace

absl::StatusOr<ReadBack> ReadHardened(std::string_view output, Language language, Dialect source,
                                      const ReadBackOptions& options) {
  absl::StatusOr<Module> read =
      ReadModule({"the output", output}, language, options.analysis.consumer);
  const absl::Status valid = read.ok() ? Validate(*read) : read.status();
  if (!valid.ok()) return Objection("the output is refused", MessageOf(valid));
  const Module& module = *read;

  absl::StatusOr<reference::Trial> trial =
      reference::Trial::Create(module, {.read_only_is_fixed = source == Dialect::kWgsl});
  if (InfoOf(options.analysis.consumer).has_own_counters) {
    for (const transform::Respelling& plan :
         transform::PlanRespellings(module, LoopAnalysis(module, options.analysis))) {
      if (!plan.changes()) continue;
      return Objection("a loop is respelled again", PrintError(module, plan.loop.id(), "here"));
    }
    return ReadBack{*std::move(read), trial.status()};
  }
  const bool all_defined = source == Dialect::kWgsl && !options.source_may_have_undef;
  if (trial.ok()) LOOPGUARD_RETURN_IF_ERROR(CheckRuns(module, *trial, all_defined));

  if (HasUnknownOpcode(module)) return ReadBack{*std::move(read), trial.status()};

  const PassOptions passes = {.analysis = options.analysis};
  Module again = module;
  LOOPGUARD_RETURN_IF_ERROR(RunPasses(again, HardeningPasses(passes), passes));
  if (options.may_lose_proofs || module.dialect() != source) {
    LOOPGUARD_ASSIGN_OR_RETURN(
        const std::string second,
        WriteModule(std::move(again), language, {}, nullptr, options.analysis.consumer));
    LOOPGUARD_RETURN_IF_ERROR(
        ReadHardened(second, language, module.dialect(), {options.analysis}).status());
  } else if (const auto unproven = FindUnprovenLoops(module, options.analysis); !unproven.empty()) {
    return Objection("a loop is not finite", PrintError(module, unproven[0].loop.id(), "here"));
  } else if (again.inst_bound() != module.inst_bound()) {
    return Objection("hardening adds more", PrintModule(again));
  }
  return ReadBack{*std::move(read), trial.status()};
}

}  // namespace loopguard::test
