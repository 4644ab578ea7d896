// A variable whose address goes nowhere is only a name for a series of values. With those values in
// its place, data flow is explicit: they meet in block parameters and in results.
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/support/labels.h"
#include "src/transform/editor.h"
#include "src/transform/open_ends.h"
#include "src/transform/promotion_plan.h"

namespace loopguard::transform {
namespace {

class Promoter : public Visitor {
 public:
  explicit Promoter(Module& module)
      : module_(module),
        b_(module),
        plan_(PlanPromotion(module)),
        current_(module.inst_bound()),
        loaded_(module.inst_bound()) {}

  void Finish() { b_.Finish(); }

  void Visit(InstId inst) {
    for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
      const ValueId value = loaded_.Get(module_.operands(inst)[at]);
      if (value) module_.SetOperand(inst, at, value);
    }
    const Op op = module_.op(inst);
    if (Has(op, kControl)) return on_entry_.push_back(ValuesOf(MergeOf(inst).variables));
    if (Has(op, kJump)) return AddArguments(inst);
    const Values operands = module_.operands(inst);
    const ValueId variable =
        plan_.variable_of.Get(op == Op::kVar || operands.empty() ? inst : operands[0]);
    if (!variable) return;
    module_.SetPosition(module_.position(inst));
    b_.Before(inst);
    if (op == Op::kVar) Declare({module_, inst});
    if (op == Op::kLoad || op == Op::kLoadLane) Load(variable, inst);
    if (op == Op::kStore || op == Op::kStoreLane) Store(variable, inst);
    module_.Remove(inst);
  }

  void EnterBlock(BlockId block) {
    const InstId control = module_[block].parent;
    if (!control) return;
    const Merge& merge = MergeOf(control);
    const std::optional<LoopView> loop = As<LoopView>(module_, control);
    if (!loop) {
      for (size_t at = 0; at < merge.variables.size(); ++at) {
        current_[merge.variables[at]] = on_entry_.back()[at];
      }
      return;
    }
    const auto add = [&](TypeId type) { return module_.AddParam(block, type); };
    // Unless it joins, the continuing block sees the values that the body ends with.
    const bool joins = block == loop->continuing() && merge.continues_early;
    if (block == loop->body() || joins) Receive(merge.variables, add);
    if (joins) Receive(merge.body_variables, add);
  }

  void LeaveControl(InstId control) {
    on_entry_.pop_back();
    Receive(MergeOf(control).variables,
            [&](TypeId type) { return module_.AddResult(control, type); });
  }

 private:
  const Merge& MergeOf(InstId control) const {
    const auto found = plan_.merges.find(control);
    return found == plan_.merges.end() ? no_merge_ : found->second;
  }

  TypeId TypeIn(ValueId variable) const { return VarView(module_, variable).stored_type(); }

  ValueVector ValuesOf(Values variables) {
    ValueVector values = Copy(variables);
    // A `continue` may come before a declaration, and then nothing reads its argument.
    for (ValueId& value : values)
      value = current_[value] ? current_[value] : b_.Zero(TypeIn(value));
    return values;
  }

  template <typename Add>
  void Receive(Values variables, const Add& add) {
    for (const ValueId variable : variables) {
      current_[variable] = add(TypeIn(variable));
      module_.SetName(current_[variable], ShortName(module_.name(variable)));
    }
  }

  void AddArguments(InstId jump) {
    const ControlView target(module_, JumpView(module_, jump).target());
    const Merge& merge = MergeOf(target.id());
    const Op op = module_.op(jump);
    if (&merge == &no_merge_ || (op == Op::kContinue && !merge.continues_early)) return;
    ValueVector operands = Copy(module_.operands(jump));
    const auto insert = [&](size_t at, const ValueVector& values) {
      operands.insert(operands.begin() + at, values.begin(), values.end());
    };
    const ValueVector values = ValuesOf(merge.variables);
    if (op == Op::kBreakIf) insert(operands.size() - target.results().size(), values);
    insert(operands.size(), values);
    if (op == Op::kContinue) insert(operands.size(), ValuesOf(merge.body_variables));
    module_.SetOperands(jump, operands);
  }

  void Assign(ValueId variable, ValueId value) {
    current_[variable] = value;
    const bool local = module_[module_.DefiningBlock(value)].function != FunctionId();
    if (local && module_.name(value).empty())
      module_.SetName(value, ShortName(module_.name(variable)));
  }

  void Declare(const VarView& var) {
    Assign(var.id(), var.initializer() ? var.initializer() : b_.Zero(var.stored_type()));
  }

  // The indices that lead from `variable` to what `inst` reads or writes. Accesses, loads and
  // stores all have their pointer first.
  ValueVector PathOf(ValueId variable, InstId inst) const {
    ValueVector path;
    for (; inst != variable; inst = module_.operands(inst)[0]) {
      const Values indices = PathIndices(module_, inst);
      path.insert(path.begin(), indices.begin(), indices.end());
    }
    return path;
  }

  void Load(ValueId variable, InstId load) {
    const ValueVector path = PathOf(variable, load);
    const ValueId whole = current_[variable];
    loaded_[load] = path.empty() ? whole : b_.Part(whole, path);
  }

  void Store(ValueId variable, InstId store) {
    const ValueVector path = PathOf(variable, store);
    ValueVector wholes;
    for (size_t at = 0; at < path.size(); ++at) {
      wholes.push_back(at == 0 ? current_[variable] : b_.Part(wholes.back(), {path[at - 1]}));
    }
    ValueId value = MemoryView(module_, store).stored();
    for (size_t at = path.size(); at-- > 0;) {
      ValueVector parts(module_.type_info(wholes[at]).count);
      for (uint32_t index = 0; index < parts.size(); ++index) {
        parts[index] =
            index == module_.bits(path[at]) ? value : b_.Part(wholes[at], {b_.U32(index)});
      }
      value = b_.Construct(module_.type_of(wholes[at]), parts);
    }
    Assign(variable, value);
  }

  Module& module_;
  Editor b_;
  const PromotionPlan plan_;
  const Merge no_merge_ = {};
  IdMap<ValueId, ValueId> current_;    // By variable.
  IdMap<ValueId, ValueId> loaded_;     // What takes the place of each load.
  std::vector<ValueVector> on_entry_;  // For each open control instruction, its variables' values.
};

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void PromoteVariables(Module& module, const PassOptions& /*options*/) {
  // A variable keeps its value when control falls out of a block, so a jump has to hand it on.
  for (const FunctionId function : module.functions())
    SpellOutOpenEnds(module, module[function].body);
  transform::Promoter promoter(module);
  for (const FunctionId function : module.functions())
    Walk(module, module[function].body, promoter);
  promoter.Finish();
}

}  // namespace loopguard
