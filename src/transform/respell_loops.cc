// Dawn adds a 64-bit counter to every loop but a plain one, and no page can turn that off. This
// pass makes a loop that we have proved plain, as respelling.h has chosen. So
//
//   for (var i = a; i < n; i += 4u) { BODY }
//
// becomes
//
//   var i = a;
//   for (var left = select(0u, (n - i - 1u) / 4u + 1u, i < n); left > 0u; left--) { BODY; i += 4u;
//   }
//
// Each variable has the value that it had at the top of each trip, and a loop that would never have
// ended is left there, as by a guard. So the proofs of other loops still hold.
#include <algorithm>
#include <vector>

#include "loopguard/ir/walker.h"
#include "src/ir/core/own_instructions.h"
#include "src/transform/editor.h"
#include "src/transform/respelling.h"
#include "src/transform/unreachables.h"

namespace loopguard::transform {
namespace {

constexpr uint64_t kFewTrips = 64;

std::vector<InstId> OwnJumps(const Module& module, const LoopView& loop, Op kind) {
  std::vector<InstId> jumps;
  ForEachOwnInst(module, loop, [&](InstId inst) {
    if (module.op(inst) == kind) jumps.push_back(inst);
  });
  return jumps;
}

// Removes an exit test, and what stands before it only to compute its condition. A mention of a
// module-scope value stays, since it puts a binding or an override in the interface.
void RemoveTest(Module& module, InstId test, IdMap<ValueId, uint32_t>& uses) {
  const auto is_dead = [&](InstId inst) {
    const Op op = module.op(inst);
    return (Has(op, kPure) || op == Op::kLoad || op == Op::kLoadLane) && uses.Get(inst) == 0 &&
           std::ranges::none_of(module.operands(inst), [&](ValueId operand) {
             return module.DefiningBlock(operand) == Module::root();
           });
  };
  for (InstId inst = test; inst;) {
    const InstId previous = module[inst].prev;
    if (inst == test || is_dead(inst)) {
      for (const ValueId operand : module.operands(inst)) --uses[operand];
      module.Remove(inst);
    }
    inst = previous;
  }
}

// Leaves the continuing block empty.
void PutStepBeforeContinues(Editor& b, const LoopView& loop) {
  Module& module = b.module();
  const InstId end = module[loop.continuing()].last;
  if (const std::optional<BreakIfView> jump = As<BreakIfView>(module, end)) {
    b.Before(end);
    b.If(jump->condition(), [&] { b.Exit(loop); });
    module.Replace(end, Op::kNextIteration, {}, loop.id().index);
  }
  const std::vector<InstId> continues = OwnJumps(module, loop, Op::kContinue);
  for (const InstId jump : continues) {
    b.Before(jump);
    if (jump == continues.back()) return b.Move(module[loop.continuing()].first, end);
    for (const InstId inst : InstsOf(module, loop.continuing())) {
      if (inst != end) b.Clone(inst);
    }
  }
}

// Gives a loop with an empty continuing block the head `var left = start; left > 0; left--`.
void AddHead(Builder& b, const LoopView& loop, std::string_view name, ValueId start) {
  Module& module = b.module();
  const ValueId zero = b.Zero(module.type_of(start));
  const ValueId one = module.Int(module.type_of(start), 1);
  b.Before(module[loop.initializer()].last);
  const ValueId left = b.Var(name, start);
  b.AtStart(loop.body());
  b.If(b.Greater(b.Load(left), zero), [] {}, [&] { b.Exit(loop); });
  b.AtStart(loop.continuing());
  b.Store(left, b.Sub(b.Load(left), one));
}

// Makes the body of `loop` that of a new loop inside it, which it starts until an exit is taken:
//
//   var done = false;
//   loop { for (...) { ... done = true; break; ... }  if done { break; } }
void RunInRounds(Editor& b, const LoopView& loop, ValueId trips_per_round) {
  Module& module = b.module();
  const std::vector<InstId> exits = OwnJumps(module, loop, Op::kExitLoop);
  const std::vector<InstId> continues = OwnJumps(module, loop, Op::kContinue);
  const InstId first = module[loop.body()].first;
  b.Before(first);
  const ValueId done = b.Var("done", b.Bool(false));
  const LoopView round = b.Loop();
  b.In(round.initializer(), [&] { b.NextIteration(round); });
  b.In(round.body(), [&] { b.Move(first); });
  b.In(round.continuing(), [&] { b.NextIteration(round); });
  b.AtEnd(loop.body());
  b.If(b.Load(done), [&] { b.Exit(loop); });
  b.Continue(loop);
  for (const InstId jump : continues) module.Replace(jump, Op::kContinue, {}, round.id().index);
  for (const InstId jump : exits) {
    b.Before(jump);
    b.Store(done, b.Bool(true));
    module.Replace(jump, Op::kExitLoop, {}, round.id().index);
  }
  AddHead(b, round, "left", trips_per_round);
}

// The first value of `left`, at the end of the initializer.
ValueId EmitStart(Builder& b, const Respelling& plan, const PassOptions& options) {
  Module& module = b.module();
  b.Before(module[plan.loop.initializer()].last);
  if (plan.counted) {
    const ValueId bound = EmitBound(module, plan.loop, *plan.counted);
    return EmitTripCount(b, *plan.counted, plan.counted->counter, bound);
  }
  const ValueId start = module.Int(plan.type, plan.start);
  if (!plan.ends) return start;
  // A loop that would never end is skipped, unless its cap is so low that it soon ends anyway.
  const ValueId ends = EmitAtEntry(module, plan.loop, *plan.ends);
  if (!options.entry_checks || plan.start <= kFewTrips || module.IsConstant(ends)) return start;
  return b.Select(b.Zero(plan.type), start, ends);
}

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void RespellLoops(Module& module, const PassOptions& options) {
  using transform::Respelling;
  AnalysisOptions wanted = options.analysis;
  wanted.describe = wanted.describe_values = true;
  std::vector<Respelling> plans;
  {
    const LoopAnalysis analysis(module, wanted);
    if (options.on_verdicts) options.on_verdicts(module, analysis);
    plans = transform::PlanRespellings(module, analysis);
  }
  std::vector<UnprovenLoop> gaining_exits;
  for (const Respelling& plan : plans) {
    if (plan.changes()) gaining_exits.push_back({plan.loop, std::nullopt});
    if (plan.form != Respelling::Form::kGuarded) continue;
    transform::Decline(module, plan.loop.id(), "respell-loops", plan.reason, options);
  }
  if (gaining_exits.empty()) return;

  const std::vector<FunctionId> affected = PrepareUnreachables(module, gaining_exits);
  IdMap<ValueId, uint32_t> uses(module.inst_bound());
  ForEachInst(module, [&](InstId inst) {
    for (const ValueId operand : module.operands(inst)) ++uses[operand];
  });
  transform::Editor b(module);
  // Outer loops come first, so that `uses` is true of each loop's own values when its turn comes.
  for (const Respelling& plan : plans) {
    if (!plan.changes()) continue;
    module.SetPosition(module.position(plan.loop.id()));
    const ValueId start = transform::EmitStart(b, plan, options);
    if (plan.test) transform::RemoveTest(module, plan.test, uses);
    transform::PutStepBeforeContinues(b, plan.loop);
    module.SetPosition(module.position(plan.loop.id()));
    const bool has_rounds = plan.form == Respelling::Form::kRounds;
    if (has_rounds) transform::RunInRounds(b, plan.loop, module.Int(plan.type, plan.start));
    transform::AddHead(b, plan.loop, has_rounds ? "rounds" : "left", start);
  }
  b.Finish();
  CloseUnreachables(module, affected);
}

}  // namespace loopguard
