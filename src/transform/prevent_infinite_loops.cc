// Shader compilers assume that every loop ends, and delete bounds checks on that belief. This pass
// makes it true. A conditional loop is skipped when it would never end, which changes no program
// that had a meaning. Any other loop without a proof gets a counter that ends it after 2^64 trips.
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/transform/loops_to_guard.h"
#include "src/transform/open_ends.h"
#include "src/transform/unreachables.h"

namespace loopguard {
namespace {

// The counter counts down, because counting up has hung Intel's drivers.
void AddCounter(Module& module, const LoopView& loop, uint64_t start) {
  Builder b(module);
  const TypeId pair = VectorOf(kU32, 2);
  const ValueId low = b.U32(0);
  const ValueId high = b.U32(1);
  const ValueId one = high;

  b.AtStart(loop.initializer());
  const ValueId words[] = {b.U32(static_cast<uint32_t>(start)),
                           b.U32(static_cast<uint32_t>(start >> 32))};
  const ValueId counter = b.Var("loop_budget", module.Composite(pair, words));

  b.AtStart(loop.body());  // No `continue` can skip the top of the body.
  const ValueId zero = b.Zero(pair);
  const ValueId spent = b.Apply(Op::kAll, {b.Equal(b.Load(counter), zero)});
  b.If(spent, [&] { b.Exit(loop, ZerosFor(module, loop.results())); });

  b.AtStart(loop.continuing());
  const ValueId lowered = b.Named("loop_low", b.Sub(b.LoadLane(counter, low), one));
  b.StoreLane(counter, low, lowered);
  const ValueId borrow = b.Convert(kU32, b.Equal(lowered, b.U32(UINT32_MAX)));
  b.StoreLane(counter, high, b.Sub(b.LoadLane(counter, high), borrow));
}

// The initializer runs either way, and the test reads what it leaves. The test depends only on what
// the loop's own test does, so control flow in the loop is as uniform as it was.
void AddEntryCheck(Module& module, const LoopView& loop, const EntryExpression& test) {
  const ValueId ends = EmitAtEntry(module, loop, test);
  Builder b(module);
  b.Before(loop.id());
  for (const InstId inst : InstsOf(module, loop.initializer())) {
    if (Has(module.op(inst), kTerminator)) break;
    module.Remove(inst);
    b.Insert(inst);
  }
  if (module.IsConstant(ends)) return;  // It only needed its bound to be evaluated once.

  // The `if` takes over the loop's results, so that their users stay as they are.
  const IfView check = b.If(ends);
  const std::vector<ValueId> results(loop.results().begin(), loop.results().end());
  module.SetResults(check.id(), results);
  module.SetResults(loop.id(), {});
  for (const ValueId result : results) module.AddResult(loop.id(), module.type_of(result));
  module.Remove(loop.id());
  b.AtEnd(check.true_block());
  b.Insert(loop.id());
  b.Exit(check, loop.results());
  b.AtEnd(check.false_block());
  b.Exit(check, ZerosFor(module, results));
}

}  // namespace

void PreventInfiniteLoops(Module& module, const PassOptions& options) {
  const std::vector<UnprovenLoop> unproven = LoopsToGuard(module, options);
  if (unproven.empty()) return;

  // A vector that grows is held twice for a moment. So it grows once, while it is still small.
  constexpr size_t kManyLoops = 4096;
  constexpr size_t kRecordsPerGuard = 40;  // With room for lowering it.
  if (unproven.size() > kManyLoops) {
    module.Reserve(module.inst_bound() + (kRecordsPerGuard * unproven.size()));
  }

  const EntryCheckPolicy checks(module, options);
  const std::vector<FunctionId> affected = PrepareUnreachables(module, unproven);
  for (const auto& [loop, test] : unproven) {
    module.SetPosition(module.position(loop.id()));
    if (test && checks.Allows(loop)) {
      AddEntryCheck(module, loop, *test);
    } else {
      AddCounter(module, loop, options.counter_start);
    }
  }
  module.SetPosition({});
  CloseUnreachables(module, affected);
}

}  // namespace loopguard
