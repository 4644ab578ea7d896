#include "src/analysis/structure/undefined.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "loopguard/ir/walker.h"

namespace loopguard::analysis {
namespace {

// Whether the host or an earlier stage gives the memory its content.
bool IsSupplied(AddressSpace space) {
  return space == AddressSpace::kUniform || space == AddressSpace::kStorage ||
         space == AddressSpace::kImmediate || space == AddressSpace::kHandle ||
         space == AddressSpace::kIn;
}

// Builds a graph of flows between values. A variable or a pointer parameter stands for its content,
// and the value none for all memory that pointers without a root lead to.
class UndefinedFinder {
 public:
  UndefinedFinder(const Outline& outline, const Guarantees& guarantees)
      : outline_(outline),
        guarantees_(guarantees),
        module_(outline.module()),
        set_until_(module_.inst_bound()) {
    for (const FunctionId id : module_.functions()) {
      const Function& function = module_[id];
      if (!function.exported &&
          (function.stage != Stage::kNone || guarantees.known_call_sites.Ask()))
        continue;
      for (const ValueId param : module_.params(function.body)) pending_.push_back(param);
    }
    for (const RootId root : IdRange<RootId>(1, outline.root_bound())) {
      if (outline[root].escapes) Flow(ValueId(), outline[root].value);
    }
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
  bool IsPointer(ValueId value) const {
    return module_.type_info(value).kind == TypeKind::kPointer;
  }

  void Flow(ValueId from, ValueId to) {
    if (module_.IsConstant(from)) return;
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
  void NoteUse(InstId user, const VarView& var) {
    if (guarantees_.values_are_defined || var.initializer() || IsSupplied(var.space())) return;
    if (outline_.position(user) < set_until_[var.id()]) return;
    if (module_.op(user) == Op::kStore && MemoryView(module_, user).pointer() == var.id()) {
      set_until_[var.id()] = outline_[module_[user].block].end;
    } else {
      pending_.push_back(var.id());
    }
  }

  void VisitJump(const JumpView& jump) {
    const Values results = ControlView(module_, jump.target()).results();
    const std::optional<LoopView> loop = As<LoopView>(module_, jump.target());
    if (const std::optional<BreakIfView> branch = As<BreakIfView>(module_, jump.id())) {
      Flow(branch->next_arguments(), module_.params(loop->body()));
      Flow(branch->exit_arguments(), results);
    } else if (jump.op() == Op::kNextIteration) {
      Flow(jump.arguments(), module_.params(loop->body()));
    } else if (jump.op() == Op::kContinue) {
      Flow(jump.arguments(), module_.params(loop->continuing()));
    } else {
      Flow(jump.arguments(), results);
    }
  }

  void VisitCall(const CallView& call) {
    const Function& callee = module_[call.callee()];
    const Values params = module_.params(callee.body);
    Flow(call.arguments(), params);
    for (size_t n = 0; n < params.size(); ++n) {
      if (IsPointer(params[n])) Flow(params[n], outline_.root(call.arguments()[n]));
    }
    Flow(module_[callee.body].last, call.id());  // The last instruction stands for what it returns.
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (op == Op::kSpirvPure && module_.type_of(inst) == kVoid) return;  // Debug information.
    for (const ValueId operand : module_.operands(inst)) {
      if (module_.op(operand) == Op::kVar) NoteUse(inst, VarView(module_, operand));
      if (IsPointer(operand) && !outline_.root(operand)) pending_.push_back(operand);
    }
    if (Has(op, kJump)) return VisitJump(JumpView(module_, inst));
    if (op == Op::kCall) return VisitCall(CallView(module_, inst));
    if (op == Op::kStore || op == Op::kStoreLane) {
      // A compiler may pass a stored value on to a load, in shared memory too.
      const MemoryView store(module_, inst);
      return Flow(store.stored(), outline_.root(store.pointer()));
    }
    // We follow no constants here, so any hazard may be one that a compiler finds certain.
    if (!guarantees_.values_are_defined && HazardsOf(module_, guarantees_, inst) != 0) {
      pending_.push_back(inst);
    }
    if (Has(op, kForeign) && (module_[inst].flags & kDefined) == 0) pending_.push_back(inst);
    const InstId last = module_[module_[outline_.FunctionOf(inst)].body].last;
    for (const ValueId operand : module_.operands(inst)) {
      Flow(operand, op == Op::kReturn ? last : inst);
      if (Has(op, kWrites) && IsPointer(operand)) Flow(inst, outline_.root(operand));
    }
  }

  const Outline& outline_;
  const Guarantees& guarantees_;
  const Module& module_;
  IdMap<ValueId, Position> set_until_;
  std::vector<std::pair<ValueId, ValueId>> flows_;
  std::vector<ValueId> pending_;  // Undefined, and not yet followed.
};

bool HasUndef(const Module& module) {
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    if (module.op(value) == Op::kUndef) return true;
  }
  return false;
}

// Of one lane of an integer operand.
Range RangeOfLane(const Module& module, ValueId value, uint32_t lane) {
  const uint32_t width = module.types()[ScalarOf(module.type_of(value))].bits;
  if (!module.IsConstant(value)) return Range(width);
  return Range::Constant(
      width, module.bits(IsVector(module.type_of(value)) ? module.part(value, lane) : value));
}

}  // namespace

uint8_t HazardsOf(const Module& module, const Guarantees& guarantees, InstId inst) {
  const TypeId type = module.type_of(inst);
  if (!IsScalarOrVector(type)) return 0;
  const Op op = module.op(inst);
  const Type& scalar = module.types()[ScalarOf(type)];
  if (scalar.kind != TypeKind::kInt && op != Op::kClamp) return 0;
  const uint8_t all = HazardsOf(guarantees, op, scalar.is_signed, scalar.bits, module[inst].flags);
  if (all == 0 || scalar.kind != TypeKind::kInt) return all;

  uint8_t left = 0;
  const Values operands = module.operands(inst);
  for (uint32_t lane = 0; lane < LanesOf(type); ++lane) {
    const Range a = RangeOfLane(module, operands[operands.size() == 3 ? 1 : 0], lane);
    const Range b = RangeOfLane(module, operands.back(), lane);
    left |= HazardsWith(all, op, scalar.is_signed, a, b);
  }
  return left;
}

Undefined::Undefined(const Outline& outline, const Guarantees& guarantees)
    : outline_(outline),
      guarantees_(guarantees),
      any_(!guarantees.values_are_defined || HasUndef(outline.module())) {}

bool Undefined::MayReach(ValueId value) {
  if (!reached_) reached_ = UndefinedFinder(outline_, guarantees_).Spread();
  return outline_.module().op(value) == Op::kUndef || (*reached_)[value] != 0;
}

}  // namespace loopguard::analysis
