// Runs every pass. The validation after one pass is the validation before the next.
#include "src/transform/runner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <string>

#include "absl/strings/str_split.h"
#include "loopguard/ir/validator.h"
#include "src/support/escape.h"
#include "src/support/status_macros.h"
#include "src/transform/passes.h"

namespace loopguard {
namespace {

const Pass* FindPass(std::string_view name) {
  for (const Pass& pass : GeneralPasses()) {
    if (pass.info.name == name) return &pass;
  }
  return nullptr;
}

absl::Status CheckArgument(const PassSpec& spec, const Pass& pass) {
  if (!spec.argument) return absl::OkStatus();
  if (pass.info.argument.empty()) {
    return absl::InvalidArgumentError(fmt::format("the pass '{}' takes no number", spec.name));
  }
  if (*spec.argument < pass.least || *spec.argument > pass.most || *spec.argument == 0) {
    return absl::InvalidArgumentError(fmt::format("the pass '{}' takes a number from {} to {}{}",
                                                  spec.name, pass.least, pass.most,
                                                  pass.least < 0 ? ", but not 0" : ""));
  }
  return absl::OkStatus();
}

absl::Status CheckPass(const PassSpec& spec, std::span<const PassInfo> others = {}) {
  if (spec.run) return absl::OkStatus();
  if (const Pass* pass = FindPass(spec.name)) return CheckArgument(spec, *pass);
  std::vector<std::string_view> names;
  for (const Pass& pass : GeneralPasses()) names.push_back(pass.info.name);
  for (const PassInfo& other : others) {
    if (other.name == spec.name) return CheckArgument(spec, {other});
    names.push_back(other.name);
  }
  return absl::InvalidArgumentError(fmt::format("there is no pass called '{}'; the passes are {}",
                                                EscapeForTerminal(spec.name),
                                                fmt::join(names, ", ")));
}

// A number that cannot be read becomes 0, which no pass takes.
PassSpec ParsePass(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits('=', 1));
  if (parts.size() == 1) return {text};
  int32_t number = 0;
  const char* const end = parts[1].data() + parts[1].size();
  const bool is_whole = std::from_chars(parts[1].data(), end, number).ptr == end;
  return {parts[0], is_whole ? number : 0};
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

absl::Status RunPass(Module& module, const PassSpec& spec, const PassOptions& options) {
  const Stopwatch stopwatch(options);
  LOOPGUARD_RETURN_IF_ERROR(
      spec.run ? spec.run(module)
               : FindPass(spec.name)->run(module, spec.argument.value_or(0), options));
  if (options.observer) options.observer->AfterPass(spec, module, stopwatch.Elapsed());
  const absl::Status valid = ValidateObserved(module, options);
  if (valid.ok()) return absl::OkStatus();
  return absl::InternalError(
      fmt::format("the pass '{}' broke the IR: {}", spec.name, MessageOf(valid)));
}

}  // namespace

absl::StatusOr<std::vector<PassSpec>> ParsePasses(std::string_view list,
                                                  std::span<const PassInfo> others) {
  std::vector<PassSpec> passes;
  if (list.empty()) return passes;
  const std::vector<std::string> texts = absl::StrSplit(std::string(list), ',');
  for (const std::string& text : texts) {
    LOOPGUARD_RETURN_IF_ERROR(CheckPass(passes.emplace_back(ParsePass(text)), others));
  }
  return passes;
}

absl::StatusOr<std::vector<PassSpec>> ParsePasses(std::string_view list) {
  return ParsePasses(list, {});
}

absl::Status RunPassesOnValid(Module& module, std::span<const PassSpec> passes,
                              const PassOptions& options) {
  for (const PassSpec& spec : passes) LOOPGUARD_RETURN_IF_ERROR(CheckPass(spec));
  for (const PassSpec& spec : passes) LOOPGUARD_RETURN_IF_ERROR(RunPass(module, spec, options));
  return absl::OkStatus();
}

absl::Status RunPasses(Module& module, std::span<const PassSpec> passes,
                       const PassOptions& options) {
  LOOPGUARD_RETURN_IF_ERROR(ValidateObserved(module, options));
  return RunPassesOnValid(module, passes, options);
}

}  // namespace loopguard
