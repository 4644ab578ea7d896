// The passes, and the runner that validates around each. docs/passes.md says what each one does.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "loopguard/analysis.h"
#include "loopguard/ir/module.h"

namespace loopguard {

// What protects a loop that has no proof.
enum class Guard : uint8_t {
  kCounter,   // prevent-infinite-loops
  kVolatile,  // ensure-forward-progress
};

// What simplify-loop-conditions moves out of a loop's test and step.
struct ConditionPatterns {
  bool short_circuits = true;
  bool calls_with_effects = true;
  bool array_values = true;
  bool dynamic_vector_indices = true;
};

struct OverrideValue {
  std::string name;   // The override's name, or its @id in decimal.
  std::string value;  // `true`, `false` or a number.
};

// Why a pass left a loop as it was.
struct Remark {
  std::string_view pass;  // Its name, which has static storage.
  InstId loop;
  FunctionId function;
  SourcePosition position;
  std::string reason;
};

// One pass to run, as in `unroll=4`. Negative values are for `peel`, and mean the last trips.
struct PassSpec {
  std::string name;
  std::optional<int32_t> argument;
  // Set this to run a pass of your own, under any `name`. It gets a valid module, and its error
  // ends the run.
  std::function<absl::Status(Module&)> run = {};
};

// Derive from this to follow a run.
class PassObserver {
 public:
  virtual ~PassObserver() = default;
  virtual void OnRemark(const Remark& /*remark*/) {}
  // Called before the pass's output is validated, so that broken IR can be shown too.
  virtual void AfterPass(const PassSpec& /*pass*/, const Module& /*module*/,
                         std::chrono::nanoseconds /*elapsed*/) {}
  virtual void AfterValidation(std::chrono::nanoseconds /*elapsed*/) {}
};

struct PassOptions {
  AnalysisOptions analysis = {};
  Guard guard = Guard::kCounter;
  // Whether a conditional loop gets its entry test. If not, it gets the guard.
  bool entry_checks = true;
  // The number of trips that a counter allows.
  uint64_t counter_start = UINT64_MAX;
  ConditionPatterns condition_patterns = {};
  std::vector<OverrideValue> overrides = {};
  PassObserver* observer = nullptr;  // Not owned.
  // A guard's pass calls this with the analysis that it is about to act on, so that a report on the
  // loops needs no second one.
  std::function<void(const Module&, const LoopAnalysis&)> on_verdicts = {};
};

// --- The runner.

struct PassInfo {
  std::string_view name;
  std::string_view argument;  // Such as "[=N]", or empty if it takes none.
  std::string_view summary;
};

// Every pass that RunPasses knows by name. Those that prepare a target come with the writers.
std::vector<PassInfo> ListPasses();

// Parses "NAME[=N],...". An unknown name or an argument out of range is kInvalidArgument.
absl::StatusOr<std::vector<PassSpec>> ParsePasses(std::string_view list);

// The passes that harden a module: substitute-overrides if there are values, then the guard's.
std::vector<PassSpec> HardeningPasses(const PassOptions& options);

// Validates `module`, and then runs each pass and validates its output. An invalid module, pass or
// override value is kInvalidArgument. A pass that breaks the IR is kInternal, with its name in the
// message, and leaves the module broken.
absl::Status RunPasses(Module& module, std::span<const PassSpec> passes,
                       const PassOptions& options = {});

// --- The passes themselves. Each needs a valid module, and checks neither that nor its output.

void PreventInfiniteLoops(Module& module, const PassOptions& options = {});
void EnsureForwardProgress(Module& module, const PassOptions& options = {});
void SimplifyLoopConditions(Module& module, const PassOptions& options = {});
void BreakAliasing(Module& module, const PassOptions& options = {});
void PromoteVariables(Module& module, const PassOptions& options = {});
void HoistInvariants(Module& module, const PassOptions& options = {});
// The most trips that one loop may have peeled, and the largest factor of unrolling.
inline constexpr int32_t kMaxCopies = 128;
// Splits off the first `trips` trips, or the last ones if it is negative.
void Peel(Module& module, int32_t trips = 1, const PassOptions& options = {});
// Unrolls by `factor`, or fully if that is 0.
void Unroll(Module& module, uint32_t factor = 0, const PassOptions& options = {});
absl::Status SubstituteOverrides(Module& module, const PassOptions& options);

}  // namespace loopguard
