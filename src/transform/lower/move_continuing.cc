// SPIRV-Cross puts a continuing block in the head of a `for`, where only expressions may stand, or
// else prints it again at each `continue`, which multiplies in nested loops. So all but a plain
// step moves to the end of the body, and each `continue` is led there, once it has left its
// `switch`.
#include <vector>

#include "src/transform/hoist_continues.h"
#include "src/transform/join_jumps.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"
#include "src/transform/open_ends.h"

namespace loopguard::spirv {
namespace {

struct LoopLister : Visitor {
  explicit LoopLister(const Module& code) : module(code) {}
  void LeaveControl(InstId control) {
    if (module.op(control) == Op::kLoop) inner_first.push_back(control);
  }

  const Module& module;
  std::vector<InstId> inner_first;
};

// Those of `kind` in the body, and in no loop within it.
size_t CountInBody(const Module& module, const LoopView& loop, Op kind) {
  size_t count = 0;
  for (const InstId top : InstsOf(module, loop.body())) {
    transform::ForEachOutsideLoops(module, top, [&](InstId inst, bool /*in_switch*/) {
      count += module.op(inst) == kind ? 1 : 0;
    });
  }
  return count;
}

// A compiler may drop what follows a discard, as glslang does, and its consumer may then run on. So
// the step has to stand where the end of the discard's block leads.
bool MayDiscardSkipStep(const Module& module, const LoopView& loop) {
  const size_t at_end = module.op(module[loop.body()].last) == Op::kContinue ? 1 : 0;
  return CountInBody(module, loop, Op::kDiscard) != 0 &&
         CountInBody(module, loop, Op::kContinue) != at_end;
}

// Returns the values for the next trip.
transform::ValueVector MoveToBody(transform::Editor& b, const LoopView& loop) {
  Module& module = b.module();
  const transform::ValueVector params = transform::Copy(module.params(loop.continuing()));
  b.Replace(params, transform::JoinJumps(b, module[loop.body()].first, Op::kContinue, params));
  const Block continuing = module[loop.continuing()];
  b.Move(continuing.first, continuing.last);
  if (!Has(module.op(continuing.last), kJump)) {
    b.Move(continuing.last);
    return transform::Copy(module.params(loop.body()));
  }
  transform::ValueVector next = transform::Copy(module.operands(continuing.last));
  if (const std::optional<BreakIfView> test = As<BreakIfView>(module, continuing.last)) {
    next = transform::Copy(test->next_arguments());
    const transform::ValueVector results = transform::Copy(test->exit_arguments());
    b.If(test->condition(), [&] { b.Exit(loop, results); });
  }
  b.Continue(loop);
  return next;
}

void EmptyContinuing(transform::Editor& b, const LoopView& loop) {
  Module& module = b.module();
  transform::ValueVector next = transform::Copy(module.params(loop.body()));
  if (CountInBody(module, loop, Op::kContinue) != 0) next = MoveToBody(b, loop);
  for (const InstId inst : InstsOf(module, loop.continuing())) module.Remove(inst);
  module.SetParams(loop.continuing(), {});
  b.AtEnd(loop.continuing());
  b.NextIteration(loop, next);
}

}  // namespace

absl::Status HoistContinues(Module& module, Lowering& /*lowering*/) {
  for (const FunctionId function : module.functions()) transform::HoistContinues(module, function);
  return absl::OkStatus();
}

absl::Status MoveContinuing(Module& module, Lowering& lowering) {
  LoopLister loops(module);
  for (const FunctionId function : module.functions()) {
    SpellOutOpenEnds(module, module[function].body);
    Walk(module, module[function].body, loops);
  }
  transform::Editor editor(module);
  for (const InstId inst : loops.inner_first) {
    if (lowering.growth.exhausted()) break;
    const LoopView loop(module, inst);
    if (!HasPlainStep(module, loop) || MayDiscardSkipStep(module, loop))
      EmptyContinuing(editor, loop);
  }
  editor.Finish();
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
