// A C++ compiler, Metal's among them, takes a loop without side effects for one that ends. A
// volatile write is a side effect, and costs less than a counter.
#include "loopguard/passes.h"
#include "src/transform/loops_to_guard.h"

namespace loopguard {

void EnsureForwardProgress(Module& module, const PassOptions& options) {
  Builder b(module);
  for (const UnprovenLoop& unproven : LoopsToGuard(module, options)) {
    const BlockId body = unproven.loop.body();
    if (module.op(module[body].first) == Op::kForwardProgress) continue;
    module.SetPosition(module.position(unproven.loop.id()));
    b.AtStart(body);  // No `continue` can skip the top of the body.
    b.ForwardProgress();
  }
}

}  // namespace loopguard
