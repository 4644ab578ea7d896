// A C++ compiler, Metal's among them, takes a loop without side effects for one that ends. A
// volatile write is a side effect, and costs less than a counter.
#include "loopguard/passes.h"

namespace loopguard {

void EnsureForwardProgress(Module& module, const PassOptions& options) {
  AnalysisOptions verdicts_only = options.analysis;
  verdicts_only.describe = false;
  Builder b(module);
  for (const LoopInfo& info : LoopAnalysis(module, verdicts_only).loops()) {
    const BlockId body = info.loop.body();
    if (info.IsFinite() || module.op(module[body].first) == Op::kForwardProgress) continue;
    module.SetPosition(module.position(info.loop.id()));
    b.AtStart(body);  // No `continue` can skip the top of the body.
    b.ForwardProgress();
  }
}

}  // namespace loopguard
