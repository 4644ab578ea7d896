// Where it can, this moves what follows `if c { jump }` into the other branch. Where it cannot, it
// wraps the code in a loop that runs once, and makes the jumps leave that.
#include "src/transform/join_jumps.h"

#include <optional>

namespace loopguard::transform {
namespace {

// How many levels of `if` one join may add, which also bounds its recursion.
constexpr uint32_t kMaxSinks = 8;

class Joiner {
 public:
  Joiner(Editor& editor, Op kind, Values receivers)
      : b_(editor), module_(editor.module()), kind_(kind), receivers_(Copy(receivers)) {}

  // Returns nothing, and changes nothing, if there is no jump to join.
  std::optional<ValueVector> Join(InstId inst, uint32_t sinks) {
    while (inst && !Holds(module_, inst, kind_)) inst = module_[inst].next;
    if (!inst) return std::nullopt;
    if (module_.op(inst) != kind_) {
      return sinks < kMaxSinks && CanSinkInto(inst) ? Sink({module_, inst}, sinks) : Wrap(inst);
    }
    ValueVector values = Copy(module_.operands(inst));
    b_.AtEnd(module_[inst].block);
    module_.Remove(inst);
    return values;
  }

  ValueVector Wrap(InstId first) {
    const BlockId block = module_[first].block;
    std::vector<std::pair<InstId, bool>> joined;
    std::vector<InstId> exits;
    for (InstId top = first; top; top = module_[top].next) {
      ForEachOutsideLoops(module_, top, [&](InstId inst, bool in_switch) {
        if (module_.op(inst) == kind_) joined.emplace_back(inst, in_switch);
        if (module_.op(inst) == Op::kExitLoop && kind_ != Op::kExitLoop) exits.push_back(inst);
      });
    }
    module_.SetPosition(module_.position(first));
    b_.Before(first);
    const LoopView once = b_.Loop();
    b_.AtEnd(once.initializer());
    b_.NextIteration(once);
    b_.AtEnd(once.body());
    b_.Move(first);
    ValueVector values = b_.AddResults(once.id(), receivers_);
    b_.AtEnd(block);
    if (!exits.empty()) ForwardExits(once, exits);
    RetargetJoined(once, joined);
    b_.AtEnd(block);
    return values;
  }

 private:
  bool FallsThrough(BlockId arm) const {
    const InstId last = module_[arm].last;
    return module_.op(last) == Op::kExitIf &&
           JumpView(module_, last).target() == module_[arm].parent;
  }

  bool CanSinkInto(InstId inst) const {
    const std::optional<IfView> branch = As<IfView>(module_, inst);
    if (!branch || !branch->results().empty() || b_.HasFilter(inst)) return false;
    // What follows needs exactly one place to go, unless it is a lone terminator, which is copied.
    const bool lone = !module_[module_[inst].next].next;
    return (lone || FallsThrough(branch->true_block()) != FallsThrough(branch->false_block())) &&
           ExitsOnlyAtEnds(module_, *branch);
  }

  ValueVector Sink(const IfView& branch, uint32_t sinks) {
    const InstId rest = module_[branch.id()].next;
    const bool lone = !module_[rest].next;
    for (const BlockId arm : branch.blocks()) {
      if (!FallsThrough(arm)) continue;
      module_.Remove(module_[arm].last);
      b_.AtEnd(arm);
      if (lone) {
        b_.Emit(module_.op(rest), kVoid, module_.operands(rest), module_[rest].aux);
      } else {
        b_.Move(rest);
      }
    }
    if (lone) module_.Remove(rest);
    for (const BlockId arm : branch.blocks()) {
      if (const auto values = Join(module_[arm].first, sinks + 1)) b_.Exit(branch, *values);
    }
    b_.AtEnd(module_[branch.id()].block);
    return b_.AddResults(branch.id(), receivers_);
  }

  // Adds zeros to `values`, for the results of `once` that it has none for, up to `count`.
  void Pad(ValueVector& values, const LoopView& once, size_t count) {
    while (values.size() < count) {
      values.push_back(module_.Zero(module_.type_of(once.results()[values.size()])));
    }
  }

  // An exit of the outer loop leaves `once` with a flag set, and a test after `once` takes it on.
  void ForwardExits(const LoopView& once, std::span<const InstId> exits) {
    const LoopView outer(module_, JumpView(module_, exits[0]).target());
    const ValueId leaves = b_.Named("leaves", module_.AddResult(once.id(), kBool));
    const ValueVector results = b_.AddResults(once.id(), outer.results());
    b_.If(leaves, [&] { b_.Exit(outer, results); });
    for (const InstId exit : exits) {
      ValueVector values;
      Pad(values, once, receivers_.size());
      values.push_back(module_.Bool(true));
      for (const ValueId value : module_.operands(exit)) values.push_back(value);
      module_.Replace(exit, Op::kExitLoop, values, once.id().index);
    }
  }

  // In WGSL only `continue` crosses a `switch`, so such jumps leave through the continuing block.
  void RetargetJoined(const LoopView& once, std::span<const std::pair<InstId, bool>> joined) {
    bool continued = false;
    for (const auto& [jump, in_switch] : joined) {
      const bool continues = in_switch && module_.dialect() == Dialect::kWgsl;
      continued |= continues;
      ValueVector values = Copy(module_.operands(jump));
      if (!continues) Pad(values, once, once.results().size());
      module_.Replace(jump, continues ? Op::kContinue : Op::kExitLoop, values, once.id().index);
    }
    b_.AtEnd(once.continuing());
    if (continued) {
      ValueVector values = b_.AddParams(once.continuing(), receivers_);
      Pad(values, once, once.results().size());
      b_.BreakIf(once, module_.Bool(true), {}, values);
    } else {
      b_.NextIteration(once);
    }
  }

  Editor& b_;
  Module& module_;
  Op kind_;
  ValueVector receivers_;
};

}  // namespace

bool Holds(const Module& module, InstId inst, Op kind) {
  bool found = false;
  ForEachOutsideLoops(module, inst,
                      [&](InstId nested, bool) { found |= module.op(nested) == kind; });
  return found;
}

bool ExitsOnlyAtEnds(const Module& module, const IfView& branch) {
  bool only = true;
  ForEachOutsideLoops(module, branch.id(), [&](InstId inst, bool) {
    only &= module.op(inst) != Op::kExitIf || JumpView(module, inst).target() != branch.id() ||
            module.Parent(inst) == branch.id();
  });
  return only;
}

ValueVector JoinJumps(Editor& editor, InstId first, Op kind, Values receivers) {
  Joiner joiner(editor, kind, receivers);
  std::optional<ValueVector> values = joiner.Join(first, 0);
  // With no such jump the end is never reached, but what the caller puts there needs its values.
  return values ? *std::move(values)
                : joiner.Wrap(editor.module()[editor.module()[first].block].last);
}

}  // namespace loopguard::transform
