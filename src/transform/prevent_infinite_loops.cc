// Shader compilers assume that every loop ends, and delete bounds checks on that belief. This pass
// makes it true. A conditional loop is skipped when it would never end, which changes no program
// that had a meaning. Any other loop without a proof gets a counter that ends it after 2^64 trips.
#include <algorithm>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/ir/hidden_builtins.h"

namespace loopguard {
namespace {

std::vector<ValueId> ZerosFor(Module& module, Values like) {
  std::vector<ValueId> zeros(like.begin(), like.end());
  for (ValueId& value : zeros) value = module.Zero(module.type_of(value));
  return zeros;
}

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

// A guard is a new way past its loop, which may lead to an `unreachable`. That has to leave
// instead.
class UnreachableCloser : public Visitor {
 public:
  UnreachableCloser(Module& module, const IdMap<InstId, uint8_t>& guarded)
      : module_(module), guarded_(guarded) {}

  void EnterBlock(BlockId block) {
    if (IsContinuing(block)) continuings_.push_back(block);
  }
  void LeaveBlock(BlockId block) {
    if (IsContinuing(block)) continuings_.pop_back();
  }
  void Visit(InstId inst) {
    if (module_.op(inst) != Op::kUnreachable) {
      past_guard_ |= guarded_.Get(inst) != 0;
    } else if (MayBeReached(inst)) {
      Close(inst);
    }
  }

 private:
  bool IsContinuing(BlockId block) const {
    const InstId control = module_[block].parent;
    return module_.op(control) == Op::kLoop && block == LoopView(module_, control).continuing();
  }

  // WGSL has an `unreachable` only where the code before it plainly cannot end, and so only after
  // a control instruction. SPIR-V may have one anywhere, even where a guard in a callee leads.
  bool MayBeReached(InstId inst) const {
    if (IsContinuing(module_[inst].block) && !module_[inst].prev) return false;
    if (module_.dialect() == Dialect::kSpirv) return past_guard_;
    return past_guard_ && Has(module_.op(module_[inst].prev), kControl);
  }

  void Close(InstId unreachable) {
    Builder b(module_);
    const BlockId block = module_[unreachable].block;
    module_.Remove(unreachable);
    b.AtEnd(block);
    if (continuings_.empty()) {
      const TypeId type = module_[module_[block].function].return_type;
      type == kVoid ? b.Return() : b.Return(b.Zero(type));
      return;
    }
    // A continuing block cannot return, so there it goes on, as the analysis takes it to.
    const LoopView loop(module_, module_[block].parent);
    if (block == continuings_.back()) {
      const ValueId always = b.Bool(true);
      const std::vector<ValueId> next = ZerosFor(module_, module_.params(loop.body()));
      b.BreakIf(loop, always, next, ZerosFor(module_, loop.results()));
    } else if (loop.op() == Op::kLoop && block == loop.body()) {
      b.Continue(loop, ZerosFor(module_, module_.params(loop.continuing())));
    } else {
      b.Exit(loop, ZerosFor(module_, loop.results()));
    }
  }

  Module& module_;
  const IdMap<InstId, uint8_t>& guarded_;
  std::vector<BlockId> continuings_;
  bool past_guard_ = false;
};

}  // namespace

void PreventInfiniteLoops(Module& module, const PassOptions& options) {
  const AnalysisOptions verdicts_only = {options.analysis.signed_wrap, options.analysis.open_module,
                                         /*describe=*/false};
  IdMap<InstId, uint8_t> guarded;
  std::vector<FunctionId> functions;
  // Code that left a loop's diagnostic filter might then be refused.
  IdMap<InstId, uint8_t> filtered;
  for (const ScopedFilter& filter : module.scoped_filters()) filtered.Set(filter.control, 1);

  const auto hidden = HiddenBuiltins(module);
  const auto can_be_written = [&](const EntryExpression& test) {
    return std::none_of(
        test.nodes.begin(), test.nodes.end(),
        [&](const EntryExpression::Node& node) { return hidden[static_cast<size_t>(node.op)]; });
  };

  for (const LoopInfo& info : LoopAnalysis(module, verdicts_only).loops()) {
    if (info.IsFinite()) continue;
    module.SetPosition(module.position(info.loop.id()));
    const auto* conditional = std::get_if<Conditional>(&info.verdict);
    if (conditional != nullptr && options.entry_checks && filtered.Get(info.loop.id()) == 0 &&
        can_be_written(conditional->test)) {
      AddEntryCheck(module, info.loop, conditional->test);
    } else {
      AddCounter(module, info.loop, options.counter_start);
    }
    guarded.Set(info.loop.id(), 1);
    if (functions.empty() || functions.back() != info.function) functions.push_back(info.function);
  }
  module.SetPosition({});
  for (const FunctionId function : functions) {
    UnreachableCloser closer(module, guarded);
    Walk(module, module[function].body, closer);
  }
}

}  // namespace loopguard
