#include "src/ir/core/recursion.h"

#include <vector>

#include "loopguard/ir/views.h"

namespace loopguard {

// Peels off the functions that have no caller left. Each one that remains has a caller that remains
// too, so following callers for long enough ends on a cycle.
InstId FindRecursiveCall(const Module& module, std::span<const InstId> calls) {
  struct Node {
    uint32_t callers = 0;
    std::span<const InstId> calls;
    InstId called_by;
  };
  IdMap<FunctionId, Node> nodes(module.function_bound());
  const auto caller = [&](InstId call) -> Node& {
    return nodes[module[module[call].block].function];
  };
  const auto callee = [&](InstId call) -> Node& { return nodes[CallView(module, call).callee()]; };
  for (const InstId& call : calls) {
    ++callee(call).callers;
    std::span<const InstId>& own = caller(call).calls;
    own = {&call - own.size(), own.size() + 1};
  }

  std::vector<const Node*> ready;
  for (const FunctionId function : module.functions()) {
    if (nodes[function].callers == 0) ready.push_back(&nodes[function]);
  }
  while (!ready.empty()) {
    const Node& node = *ready.back();
    ready.pop_back();
    for (const InstId call : node.calls) {
      if (--callee(call).callers == 0) ready.push_back(&callee(call));
    }
  }

  InstId found;
  for (const InstId call : calls) {
    if (caller(call).callers != 0) found = callee(call).called_by = call;
  }
  for (uint32_t step = 0; found && step < nodes.size(); ++step) found = caller(found).called_by;
  return found;
}

}  // namespace loopguard
