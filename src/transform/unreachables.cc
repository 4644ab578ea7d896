#include "src/transform/unreachables.h"

#include <utility>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"

namespace loopguard {
namespace {

class UnreachableCloser : public Visitor {
 public:
  explicit UnreachableCloser(Module& module) : module_(module), marks_(module.inst_bound()) {}

  // `inst` is a guarded loop, or a call that may reach one.
  void MarkGuarded(InstId inst) { marks_[inst].guarded = true; }

  void EnterBlock(BlockId block) {
    if (!module_[block].parent) past_guard_ = false;
    if (IsContinuing(block)) continuings_.push_back(block);
  }
  void LeaveBlock(BlockId block) {
    if (IsContinuing(block)) continuings_.pop_back();
  }
  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    past_guard_ |= marks_[inst].guarded;
    if (Has(op, kJump) && op != Op::kContinue && op != Op::kNextIteration) {
      marks_[JumpView(module_, inst).target()].has_exit = true;
    } else if (op == Op::kUnreachable && past_guard_ && MayBeReached(inst)) {
      Close(inst);
    }
  }

 private:
  struct Marks {
    bool guarded = false;
    bool has_exit = false;
  };

  bool IsContinuing(BlockId block) const {
    const InstId control = module_[block].parent;
    return module_.op(control) == Op::kLoop && block == LoopView(module_, control).continuing();
  }

  bool MayBeReached(InstId unreachable) const {
    const InstId before = module_[unreachable].prev;
    if (before) return !Has(module_.op(before), kControl) || marks_.Get(before).has_exit;
    // Only SPIR-V says of a branch that it is never taken, which the loop's own exit may have
    // ensured.
    return module_.dialect() == Dialect::kSpirv && !IsContinuing(module_[unreachable].block);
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
    marks_[loop.id()].has_exit = true;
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
  IdMap<InstId, Marks> marks_;
  std::vector<BlockId> continuings_;
  bool past_guard_ = false;
};

bool HasUnreachable(const Module& module) {
  for (const BlockId block : IdRange<BlockId>(1, module.block_bound())) {
    if (module.op(module[block].last) == Op::kUnreachable) return true;
  }
  return false;
}

}  // namespace

std::vector<ValueId> ZerosFor(Module& module, Values like) {
  std::vector<ValueId> zeros(like.begin(), like.end());
  for (ValueId& value : zeros) value = module.Zero(module.type_of(value));
  return zeros;
}

void CloseUnreachables(Module& module, std::span<const InstId> guarded) {
  if (guarded.empty() || !HasUnreachable(module)) return;
  // In SPIR-V a call of a function that never returned may be followed by `unreachable` too.
  IdMap<FunctionId, std::vector<InstId>> calls(module.function_bound());
  if (module.dialect() == Dialect::kSpirv) {
    ForEachInst(module, [&](InstId inst) {
      if (module.op(inst) == Op::kCall) calls[CallView(module, inst).callee()].push_back(inst);
    });
  }
  UnreachableCloser closer(module);
  IdMap<FunctionId, uint8_t> affected(module.function_bound());
  for (std::vector<InstId> pending(guarded.begin(), guarded.end()); !pending.empty();) {
    const FunctionId function = module[module[pending.back()].block].function;
    closer.MarkGuarded(pending.back());
    pending.pop_back();
    if (std::exchange(affected[function], 1) != 0) continue;
    pending.insert(pending.end(), calls[function].begin(), calls[function].end());
  }
  for (const FunctionId function : module.functions()) {
    if (affected[function] != 0) Walk(module, module[function].body, closer);
  }
}

}  // namespace loopguard
