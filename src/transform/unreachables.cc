#include "src/transform/unreachables.h"

#include "loopguard/ir/builder.h"
#include "src/transform/callers.h"
#include "src/transform/open_ends.h"

namespace loopguard {
namespace {

bool HasUnreachable(const Module& module) {
  for (const BlockId block : IdRange<BlockId>(1, module.block_bound())) {
    if (module.op(module[block].last) == Op::kUnreachable) return true;
  }
  return false;
}

// Ends each open `unreachable` of `function` with a return if that is wanted and allowed, and
// otherwise with its block's own way out.
void Close(Module& module, FunctionId function, bool prefer_return) {
  ForEachOpenEnd(module, module[function].body, [&](OpenEnd end) {
    if (module.op(end.inst) != Op::kUnreachable) return;
    if (!prefer_return || !end.may_return) return FallOut(module, end.inst);
    Builder b(module);
    b.AtEnd(module[end.inst].block);
    module.Remove(end.inst);
    ReturnZero(b);
  });
}

}  // namespace

std::vector<FunctionId> PrepareUnreachables(Module& module, std::span<const UnprovenLoop> loops) {
  if (!HasUnreachable(module)) return {};
  IdMap<FunctionId, uint8_t> affected(module.function_bound());
  for (const UnprovenLoop& unproven : loops) affected[module[unproven.loop.body()].function] = 1;
  // A call of a function that never returned may be followed by `unreachable` too.
  MarkCallers(module, affected);
  std::vector<FunctionId> functions;
  for (const FunctionId function : module.functions()) {
    if (affected[function] == 0) continue;
    functions.push_back(function);
    // The proofs allow for those that are open already, and in WGSL a return could cost uniformity.
    if (module.dialect() == Dialect::kWgsl) Close(module, function, /*prefer_return=*/false);
  }
  return functions;
}

void CloseUnreachables(Module& module, std::span<const FunctionId> functions) {
  for (const FunctionId function : functions) Close(module, function, /*prefer_return=*/true);
}

}  // namespace loopguard
