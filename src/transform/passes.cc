#include "src/transform/passes.h"

#include "src/transform/respelling.h"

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
    {{"respell-loops", "", "write each proven loop so that Dawn proves it too"},
     Infallible<RespellLoops>},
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

}  // namespace

std::span<const Pass> GeneralPasses() { return kPasses; }

std::vector<PassInfo> ListPasses() {
  std::vector<PassInfo> list;
  for (const Pass& pass : kPasses) list.push_back(pass.info);
  return list;
}

std::vector<PassSpec> HardeningPasses(const PassOptions& options) {
  std::vector<PassSpec> passes;
  if (!options.overrides.empty()) passes.push_back({"substitute-overrides"});
  if (options.guard != Guard::kCounter) {
    passes.push_back({"ensure-forward-progress"});
  } else {
    passes.push_back({HardensByRespelling(options) ? "respell-loops" : "prevent-infinite-loops"});
  }
  return passes;
}

}  // namespace loopguard
