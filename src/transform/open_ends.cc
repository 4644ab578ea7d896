#include "src/transform/open_ends.h"

#include "absl/container/flat_hash_set.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"

namespace loopguard {
namespace {

bool IsKillOrUnreachable(Op op) { return op == Op::kTerminate || op == Op::kUnreachable; }

// The terminator by which control leaves `block` when it runs off the end.
Op OwnWayOut(const Module& module, BlockId block) {
  const InstId control = module[block].parent;
  if (!control) return Op::kReturn;
  if (module.op(control) == Op::kIf) return Op::kExitIf;
  if (module.op(control) == Op::kSwitch) return Op::kExitSwitch;
  return block == LoopView(module, control).body() ? Op::kContinue : Op::kNextIteration;
}

// Whether `block` is the arm that an `if` on a constant does not take.
bool IsDeadArm(const Module& module, BlockId block) {
  const std::optional<IfView> branch = As<IfView>(module, module[block].parent);
  return branch && module.IsConstant(branch->condition()) &&
         (module.bits(branch->condition()) != 0) != (block == branch->true_block());
}

// Whether `kill` is all that its `if` holds. Falling out is then the same as taking the other arm.
bool IsAloneInIf(const Module& module, InstId kill) {
  const std::optional<IfView> branch = As<IfView>(module, module.Parent(kill));
  if (!branch || !branch->results().empty() || module[kill].prev) return false;
  const bool in_true = module[kill].block == branch->true_block();
  const InstId other = module[in_true ? branch->false_block() : branch->true_block()].first;
  return module.op(other) == Op::kExitIf && JumpView(module, other).target() == branch->id();
}

// Follows the jumps, and the ways out of open ends, to learn what control can arrive at.
class OpenEndFinder : public Visitor {
 public:
  OpenEndFinder(const Module& module, BlockId top, absl::FunctionRef<void(OpenEnd)> visit)
      : module_(module), visit_(visit), entered_({top}) {}

  void EnterBlock(BlockId block) {
    reached_ = entered_.erase(block) != 0;
    if (BarsReturn(block)) ++bars_;
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (!reached_ || !Has(op, kControl)) return;
    for (const BlockId block : module_.blocks(inst)) {
      if (op != Op::kLoop || block == LoopView(module_, inst).initializer()) entered_.insert(block);
    }
  }

  void LeaveBlock(BlockId block) {
    const InstId last = module_[block].last;
    if (reached_ && (module_.op(last) != Op::kUnreachable || !IsDeadArm(module_, block))) {
      if (IsKillOrUnreachable(module_.op(last))) visit_({last, bars_ == 0});
      FollowEndOf(block);
    }
    if (BarsReturn(block)) --bars_;
  }

  void LeaveControl(InstId control) { reached_ = exited_.erase(control) != 0; }

 private:
  bool BarsReturn(BlockId block) const { return OwnWayOut(module_, block) == Op::kNextIteration; }

  void FollowEndOf(BlockId block) {
    const InstId last = module_[block].last;
    const bool is_open = IsKillOrUnreachable(module_.op(last));
    const Op op = is_open ? OwnWayOut(module_, block) : module_.op(last);
    if (op == Op::kReturn) return;
    const InstId target = is_open ? module_[block].parent : JumpView(module_, last).target();
    if (op == Op::kContinue) {
      entered_.insert(LoopView(module_, target).continuing());
    } else if (op == Op::kNextIteration) {
      const LoopView loop(module_, target);
      if (block == loop.initializer()) entered_.insert(loop.body());
    } else {
      exited_.insert(target);
    }
  }

  const Module& module_;
  absl::FunctionRef<void(OpenEnd)> visit_;
  // What an edge leads to, and the walk has yet to come to.
  absl::flat_hash_set<BlockId> entered_;
  absl::flat_hash_set<InstId> exited_;
  bool reached_ = false;
  uint32_t bars_ = 0;  // How many initializers and continuing blocks the walk is in.
};

}  // namespace

std::vector<ValueId> ZerosFor(Module& module, Values like) {
  std::vector<ValueId> zeros(like.begin(), like.end());
  for (ValueId& value : zeros) value = module.Zero(module.type_of(value));
  return zeros;
}

void ForEachOpenEnd(const Module& module, BlockId top, absl::FunctionRef<void(OpenEnd)> visit) {
  OpenEndFinder finder(module, top, visit);
  Walk(module, top, finder);
}

bool HasOpenEnd(const Module& module, BlockId top) {
  bool found = false;
  ForEachOpenEnd(module, top, [&](OpenEnd) { found = true; });
  return found;
}

void ReturnZero(Builder& b) {
  const TypeId type = b.module()[b.module()[b.block()].function].return_type;
  type == kVoid ? b.Return() : b.Return(b.Zero(type));
}

void FallOut(Module& module, InstId end) {
  const bool kills = module.op(end) == Op::kTerminate;
  if (kills && IsAloneInIf(module, end)) return;
  const BlockId block = module[end].block;
  const InstId control = module[block].parent;
  Builder b(module);
  b.AtEnd(block);
  module.Remove(end);
  if (kills) b.If(b.Bool(true), [&] { b.Insert(end); });
  switch (OwnWayOut(module, block)) {
    case Op::kReturn: ReturnZero(b); break;
    case Op::kContinue: {
      const LoopView loop(module, control);
      b.Continue(loop, ZerosFor(module, module.params(loop.continuing())));
      break;
    }
    case Op::kNextIteration: {
      const LoopView loop(module, control);
      b.NextIteration(loop, ZerosFor(module, module.params(loop.body())));
      break;
    }
    default: b.Exit({module, control}, ZerosFor(module, module.results(control)));
  }
}

void SpellOutOpenEnds(Module& module, BlockId top) {
  ForEachOpenEnd(module, top, [&](OpenEnd end) { FallOut(module, end.inst); });
}

void SpellOutOpenEnds(Module& module, const LoopView& loop) {
  SpellOutOpenEnds(module, loop.body());
  SpellOutOpenEnds(module, loop.continuing());
}

}  // namespace loopguard
