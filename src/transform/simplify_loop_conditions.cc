// Some targets want a loop's test and step to be plain expressions, and have no place for the
// statements that a short circuit or a call with effects turns into. So
//
//   for (init; test; step) { body }   becomes   init; var go = test;
//                                               while go { body; step; go = test; }
//
// with each `continue` of the body turned into a path to the step.
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/transform/join_jumps.h"
#include "src/transform/loop_conditions.h"
#include "src/transform/open_ends.h"

namespace loopguard::transform {
namespace {

// Emits the condition of the top test, for a trip that starts with `arguments`.
ValueId CopyCondition(Editor& b, const LoopCondition& condition, Values arguments) {
  const Module& module = b.module();
  b.Bind(module.params(condition.loop.body()), arguments);
  for (InstId inst = module[condition.loop.body()].first; inst != condition.test;
       inst = module[inst].next) {
    b.Clone(inst);
  }
  return b.Mapped(IfView(module, condition.test).condition());
}

// Leaves the editor at the open end of the body.
void MoveStepIntoBody(Editor& b, const LoopView& loop) {
  Module& module = b.module();
  const ValueVector params = Copy(module.params(loop.continuing()));
  b.Replace(params, JoinJumps(b, module[loop.body()].first, Op::kContinue, params));
  module.SetParams(loop.continuing(), {});
  b.Move(module[loop.continuing()].first, module[loop.continuing()].last);
}

// The top test must not run after the last trip, so a `break_if` has to come before it.
void MoveBreakIntoBody(Editor& b, const LoopView& loop, const BreakIfView& jump) {
  b.If(jump.condition(), [&] { b.Exit(loop, jump.exit_arguments()); });
  b.module().Replace(jump.id(), Op::kNextIteration, Copy(jump.next_arguments()), loop.id().index);
}

std::string_view ObstacleTo(const Editor& b, const LoopCondition& condition) {
  if (!condition.complex) return "its test and its step are plain already";
  for (const InstId inst : InstsOf(b.module(), condition.loop.body())) {
    if (Holds(b.module(), inst, Op::kContinue)) return b.ObstacleToRearranging(condition.loop);
  }
  return "it never repeats";
}

void Simplify(Editor& b, const LoopCondition& condition) {
  Module& module = b.module();
  const LoopView& loop = condition.loop;
  module.SetPosition(module.position(loop.id()));
  SpellOutOpenEnds(module, loop);
  const InstId last = module[loop.continuing()].last;
  const std::optional<BreakIfView> break_if = As<BreakIfView>(module, last);
  MoveStepIntoBody(b, loop);
  if (!condition.test) {
    if (break_if) module.SetOperand(last, 0, b.Let("done", break_if->condition()));
    b.Continue(loop);
    return;
  }
  if (break_if) MoveBreakIntoBody(b, loop, *break_if);
  const ValueId again = CopyCondition(b, condition, module.operands(last));
  const InstId end = b.Continue(loop);

  b.MoveInitializerOut(loop);
  const ValueId first =
      CopyCondition(b, condition, module.operands(module[loop.initializer()].last));
  const bool stays =
      module.op(module[IfView(module, condition.test).true_block()].last) == Op::kExitIf;
  const ValueId flag = b.Var(stays ? "go" : "done", first);
  b.Before(end);
  b.Store(flag, again);
  while (module[condition.test].prev) module.Remove(module[condition.test].prev);
  b.Before(condition.test);
  module.SetOperand(condition.test, 0, b.Load(flag));
}

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void SimplifyLoopConditions(Module& module, const PassOptions& options) {
  transform::Editor b(module);
  for (const transform::LoopCondition& condition :
       transform::FindLoopConditions(module, options.condition_patterns)) {
    const std::string_view obstacle = transform::ObstacleTo(b, condition);
    if (obstacle.empty()) {
      transform::Simplify(b, condition);
    } else {
      transform::Decline(module, condition.loop.id(), "simplify-loop-conditions", obstacle,
                         options);
    }
  }
  b.Finish();
}

}  // namespace loopguard
