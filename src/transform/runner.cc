// Runs passes by name. The validation after one pass is the validation before the next.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "loopguard/ir/validator.h"
#include "loopguard/passes.h"
#include "src/support/escape.h"
#include "src/support/status_macros.h"
#include "src/transform/runner.h"

namespace loopguard {
namespace {

template <void (*kPass)(Module&, const PassOptions&)>
absl::Status Infallible(Module& module, int32_t /*argument*/, const PassOptions& options) {
  kPass(module, options);
  return absl::OkStatus();
}

constexpr Pass kPasses[] = {
    {{"prevent-infinite-loops", "", "give each loop without a proof an entry check or a counter"},
     Infallible<PreventInfiniteLoops>},
    {{"ensure-forward-progress", "", "put a volatile write in each loop that may not end"},
     Infallible<EnsureForwardProgress>},
    {{"simplify-loop-conditions", "", "move complex tests and steps into the loop's body"},
     Infallible<SimplifyLoopConditions>},
    {{"break-aliasing", "", "add zero to what inner loops assign, for FXC"},
     Infallible<BreakAliasing>},
    {{"promote-variables", "", "turn function variables into values"},
     Infallible<PromoteVariables>},
    {{"hoist-invariants", "", "move what does not change out of loops"},
     Infallible<HoistInvariants>},
    {{"peel", "[=N]", "split off the first N trips, or the last if N is negative"},
     [](Module& module, int32_t trips, const PassOptions& options) {
       Peel(module, trips == 0 ? 1 : trips, options);
       return absl::OkStatus();
     },
     -kMaxCopies,
     kMaxCopies},
    {{"unroll", "[=N]", "unroll fully, or by a factor of N"},
     [](Module& module, int32_t factor, const PassOptions& options) {
       Unroll(module, factor, options);
       return absl::OkStatus();
     },
     1,
     kMaxCopies},
    {{"substitute-overrides", "", "replace the uses of overrides by the values of --override"},
     [](Module& module, int32_t /*argument*/, const PassOptions& options) {
       return SubstituteOverrides(module, options);
     }},
};

absl::StatusOr<const Pass*> FindPass(const PassSpec& spec) {
  const Pass* const pass = std::find_if(
      kPasses, std::end(kPasses), [&](const Pass& row) { return row.info.name == spec.name; });
  if (pass == std::end(kPasses)) {
    std::string names;
    for (const Pass& row : kPasses) (names += names.empty() ? "" : ", ") += row.info.name;
    return absl::InvalidArgumentError(fmt::format("there is no pass called '{}'; the passes are {}",
                                                  EscapeForTerminal(spec.name), names));
  }
  if (!spec.argument) return pass;
  if (pass->info.argument.empty()) {
    return absl::InvalidArgumentError(fmt::format("the pass '{}' takes no number", spec.name));
  }
  if (*spec.argument < pass->least || *spec.argument > pass->most || *spec.argument == 0) {
    return absl::InvalidArgumentError(fmt::format("the pass '{}' takes a number from {} to {}{}",
                                                  spec.name, pass->least, pass->most,
                                                  pass->least < 0 ? ", but not 0" : ""));
  }
  return pass;
}

absl::StatusOr<PassSpec> ParsePass(std::string_view text) {
  const size_t equals = text.find('=');
  PassSpec spec = {.name = std::string(text.substr(0, equals))};
  if (equals != std::string_view::npos) {
    const char* const end = text.data() + text.size();
    const auto result = std::from_chars(text.data() + equals + 1, end, spec.argument.emplace());
    if (result.ec != std::errc() || result.ptr != end) spec.argument = 0;  // No pass takes 0.
  }
  LOOPGUARD_RETURN_IF_ERROR(FindPass(spec).status());
  return spec;
}

// Reads the clock only if there is an observer to tell.
class Stopwatch {
 public:
  explicit Stopwatch(const PassOptions& options)
      : start_(options.observer ? Clock::now() : Clock::time_point()) {}
  std::chrono::nanoseconds Elapsed() const { return Clock::now() - start_; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
};

absl::Status ValidateObserved(const Module& module, const PassOptions& options) {
  const Stopwatch stopwatch(options);
  absl::Status status = Validate(module);
  if (options.observer) options.observer->AfterValidation(stopwatch.Elapsed());
  return status;
}

}  // namespace

std::vector<PassInfo> ListPasses() {
  std::vector<PassInfo> list;
  for (const Pass& pass : kPasses) list.push_back(pass.info);
  return list;
}

absl::StatusOr<std::vector<PassSpec>> ParsePasses(std::string_view list) {
  std::vector<PassSpec> passes;
  for (size_t begin = 0; !list.empty() && begin <= list.size();) {
    const size_t end = std::min(list.find(',', begin), list.size());
    LOOPGUARD_ASSIGN_OR_RETURN(passes.emplace_back(), ParsePass(list.substr(begin, end - begin)));
    begin = end + 1;
  }
  return passes;
}

std::vector<PassSpec> HardeningPasses(const PassOptions& options) {
  std::vector<PassSpec> passes;
  if (!options.overrides.empty()) passes.push_back({"substitute-overrides"});
  passes.push_back(
      {options.guard == Guard::kCounter ? "prevent-infinite-loops" : "ensure-forward-progress"});
  return passes;
}

absl::Status RunPass(Module& module, const Pass& pass, const PassSpec& spec,
                     const PassOptions& options) {
  const Stopwatch stopwatch(options);
  LOOPGUARD_RETURN_IF_ERROR(pass.run(module, spec.argument.value_or(0), options));
  if (options.observer) options.observer->AfterPass(spec, module, stopwatch.Elapsed());
  const absl::Status valid = ValidateObserved(module, options);
  if (valid.ok()) return absl::OkStatus();
  return absl::InternalError(
      fmt::format("the pass '{}' broke the IR: {}", pass.info.name, MessageOf(valid)));
}

absl::Status RunPasses(Module& module, std::span<const PassSpec> passes,
                       const PassOptions& options) {
  for (const PassSpec& spec : passes) LOOPGUARD_RETURN_IF_ERROR(FindPass(spec).status());
  LOOPGUARD_RETURN_IF_ERROR(ValidateObserved(module, options));
  for (const PassSpec& spec : passes) {
    LOOPGUARD_RETURN_IF_ERROR(RunPass(module, **FindPass(spec), spec, options));
  }
  return absl::OkStatus();
}

}  // namespace loopguard
