// The `discard` of MSL and HLSL only demotes an invocation, which goes on running: past the test in
// `if (k >= 4) discard; a[k] = 1;`. So a kill becomes a discard and a return, and a flag has each
// caller return in its turn.
#include <vector>

#include "src/transform/callers.h"
#include "src/transform/editor.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/redeclarer.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/open_ends.h"

namespace loopguard::spirv {
namespace {

// Nothing may return from an initializer.
void EmptyInitializers(Module& module) {
  std::vector<InstId> loops;
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kLoop) loops.push_back(inst);
  });
  transform::Editor editor(module);
  for (const InstId loop : loops) editor.MoveInitializerOut({module, loop});
}

ValueId DeclareKilled(Rewriter& b) {
  const ValueId flag = b.Global("killed", AddressSpace::kPrivate, kBool);
  b.module().AddOperand(flag, b.Bool(false));
  Redeclarer redeclarer(b.module());
  redeclarer.Declare(flag);
  redeclarer.Commit();
  return flag;
}

}  // namespace

absl::Status ReturnAfterKills(Module& module, Lowering& lowering) {
  IdMap<FunctionId, uint8_t> may_kill(module.function_bound());
  std::vector<InstId> kills;
  std::vector<InstId> calls;
  const auto function_of = [&](InstId inst) { return module[module[inst].block].function; };
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kCall) calls.push_back(inst);
    if (module.op(inst) == Op::kTerminate) may_kill[function_of(kills.emplace_back(inst))] = 1;
  });
  if (kills.empty()) return absl::OkStatus();
  MarkCallers(module, may_kill);
  std::erase_if(calls, [&](InstId call) { return may_kill[CallView(module, call).callee()] == 0; });
  EmptyInitializers(module);

  Rewriter b(module, &lowering.growth);
  const ValueId killed = calls.empty() ? ValueId() : DeclareKilled(b);
  for (const InstId kill : kills) {
    b.AtEnd(module[kill].block);
    module.Remove(kill);
    b.Emit(Op::kDiscard, kVoid);
    if (killed) b.Store(killed, b.Bool(true));
    ReturnZero(b);
  }
  for (const InstId call : calls) {
    b.After(call);
    b.If(b.Load(killed), [&] { ReturnZero(b); });
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
