#include "src/transform/callers.h"

#include <utility>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard {

void MarkCallers(const Module& module, IdMap<FunctionId, uint8_t>& marked) {
  IdMap<FunctionId, std::vector<FunctionId>> callers(module.function_bound());
  std::vector<FunctionId> pending;
  for (const FunctionId function : module.functions()) {
    if (marked[function] != 0) {
      pending.push_back(function);
      continue;
    }
    ForEachInst(module, module[function].body, [&](InstId inst) {
      if (module.op(inst) == Op::kCall)
        callers[CallView(module, inst).callee()].push_back(function);
    });
  }
  for (size_t at = 0; at < pending.size(); ++at) {
    for (const FunctionId caller : callers[pending[at]]) {
      if (std::exchange(marked[caller], 1) == 0) pending.push_back(caller);
    }
  }
}

}  // namespace loopguard
