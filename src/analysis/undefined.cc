#include "src/analysis/undefined.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "loopguard/ir/walker.h"

namespace loopguard::analysis {
namespace {

class UndefinedFinder {
 public:
  explicit UndefinedFinder(const Outline& outline)
      : outline_(outline), module_(outline.module()), set_until_(module_.inst_bound()) {
    ForEachInst(module_, [&](InstId inst) { Visit(inst); });
  }

  IdMap<ValueId, uint8_t> Spread() {
    std::sort(flows_.begin(), flows_.end());
    IdMap<ValueId, uint8_t> reached(module_.inst_bound());
    while (!pending_.empty()) {
      const ValueId value = pending_.back();
      pending_.pop_back();
      if (std::exchange(reached[value], 1) != 0) continue;
      auto flow = std::lower_bound(flows_.begin(), flows_.end(), std::pair{value, ValueId()});
      for (; flow != flows_.end() && flow->first == value; ++flow) pending_.push_back(flow->second);
    }
    return reached;
  }

 private:
  void Flow(ValueId from, ValueId to) {
    if (!from || !to || module_.IsConstant(from)) return;
    if (module_.op(from) == Op::kUndef) {
      pending_.push_back(to);
    } else {
      flows_.emplace_back(from, to);
    }
  }

  void Flow(Values from, Values to) {
    for (size_t n = 0; n < from.size(); ++n) Flow(from[n], to[n]);
  }

  // A variable without an initializer is defined for the rest of a block that stores all of it.
  void NoteUse(InstId user, ValueId variable) {
    const VarView var(module_, variable);
    if (var.initializer() || var.space() > AddressSpace::kPrivate) return;
    if (outline_.position(user) < set_until_[variable]) return;
    if (module_.op(user) == Op::kStore) {
      set_until_[variable] = outline_[module_[user].block].end;
    } else if (module_.op(user) != Op::kSpirvPure || module_.type_of(user) != kVoid) {
      pending_.push_back(variable);
    }
  }

  void VisitJump(const JumpView& jump) {
    const LoopView target(module_, jump.target());
    if (jump.op() == Op::kBreakIf) {
      Flow(BreakIfView(module_, jump.id()).next_arguments(), module_.params(target.body()));
      Flow(BreakIfView(module_, jump.id()).exit_arguments(), target.results());
    } else if (jump.op() == Op::kNextIteration) {
      Flow(jump.arguments(), module_.params(target.body()));
    } else if (jump.op() == Op::kContinue) {
      Flow(jump.arguments(), module_.params(target.continuing()));
    } else {
      Flow(jump.arguments(), target.results());
    }
  }

  void VisitCall(const CallView& call) {
    const Function& callee = module_[call.callee()];
    const Values params = module_.params(callee.body);
    Flow(call.arguments(), params);
    for (size_t n = 0; n < params.size(); ++n) Flow(params[n], outline_.root(call.arguments()[n]));
    Flow(module_[callee.body].last, call.id());  // The last instruction stands for what it returns.
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    for (const ValueId operand : module_.operands(inst)) {
      if (module_.op(operand) == Op::kVar) NoteUse(inst, operand);
    }
    if (Has(op, kJump)) return VisitJump(JumpView(module_, inst));
    if (op == Op::kCall) return VisitCall(CallView(module_, inst));
    ValueId to = inst;
    if (op == Op::kReturn) to = module_[module_[outline_.FunctionOf(inst)].body].last;
    if (op == Op::kStore || op == Op::kStoreLane) {
      // A load of shared memory is any value already, but just one.
      const ValueId pointer = MemoryView(module_, inst).pointer();
      if (module_.type_info(pointer).space > AddressSpace::kPrivate) return;
      to = outline_.root(pointer);
    }
    for (const ValueId operand : module_.operands(inst)) Flow(operand, to);
  }

  const Outline& outline_;
  const Module& module_;
  IdMap<ValueId, Position> set_until_;
  std::vector<std::pair<ValueId, ValueId>> flows_;
  std::vector<ValueId> pending_;
};

}  // namespace

IdMap<ValueId, uint8_t> FindUndefined(const Outline& outline) {
  return UndefinedFinder(outline).Spread();
}

}  // namespace loopguard::analysis
