#include "src/transform/loop_conditions.h"

#include <algorithm>

#include "loopguard/ir/walker.h"
#include "src/transform/callers.h"
#include "src/transform/join_jumps.h"

namespace loopguard::transform {
namespace {

// Whether each function, or one that it calls, does more than write its own variables.
IdMap<FunctionId, uint8_t> FindFunctionsWithEffects(const Module& module) {
  IdMap<FunctionId, uint8_t> effects(module.function_bound());
  IdMap<ValueId, uint8_t> local(module.inst_bound());
  for (const FunctionId function : module.functions()) {
    ForEachInst(module, module[function].body, [&](InstId inst) {
      const Op op = module.op(inst);
      if (op == Op::kVar) local[inst] = 1;
      if (op == Op::kAccess || op == Op::kLet) local[inst] = local[AccessView(module, inst).base()];
      if (op == Op::kCall) return;
      const bool stores = op == Op::kStore || op == Op::kStoreLane;
      if (stores && local[MemoryView(module, inst).pointer()]) return;
      if (Has(op, kWrites) && op != Op::kPhony) effects[function] = 1;
    });
  }
  MarkCallers(module, effects);
  return effects;
}

class ConditionFinder : public Visitor {
 public:
  ConditionFinder(const Module& module, const ConditionPatterns& patterns)
      : module_(module),
        patterns_(patterns),
        effects_(FindFunctionsWithEffects(module)),
        time_(module.inst_bound()),
        last_use_(module.inst_bound()) {}

  std::vector<LoopCondition> TakeConditions() { return std::move(conditions_); }

  void Visit(InstId inst) {
    time_[inst] = ++clock_;
    for (const ValueId operand : module_.operands(inst)) last_use_[operand] = clock_;
  }

  void LeaveControl(InstId control) {
    if (module_.op(control) != Op::kLoop) return;
    const LoopView loop(module_, control);
    const InstId test = FindTest(loop);
    const bool complex = (test && HoldsPattern(module_[loop.body()].first, test)) ||
                         HoldsPattern(module_[loop.continuing()].first, {});
    conditions_.push_back({loop, test, complex});
  }

 private:
  bool IsLone(BlockId block, Op terminator) const {
    return module_.op(module_[block].first) == terminator;
  }

  bool IsExitTest(InstId inst) const {
    const std::optional<IfView> branch = As<IfView>(module_, inst);
    if (!branch || !branch->results().empty()) return false;
    const BlockId yes = branch->true_block();
    const BlockId no = branch->false_block();
    return (IsLone(yes, Op::kExitIf) && IsLone(no, Op::kExitLoop)) ||
           (IsLone(yes, Op::kExitLoop) && IsLone(no, Op::kExitIf));
  }

  bool IsExpression(InstId top) const {
    bool expression = true;
    ForEachOutsideLoops(module_, top, [&](InstId inst, bool) {
      const Op op = module_.op(inst);
      const bool yields = op == Op::kIf ? !module_.results(inst).empty()
                                        : module_.type_of(inst) != kVoid && op != Op::kVar;
      expression &= (yields || op == Op::kExitIf) && op != Op::kSpirvUnknown && op != Op::kUnknown;
    });
    return expression;
  }

  InstId FindTest(const LoopView& loop) const {
    uint32_t last_use = 0;
    for (const InstId inst : InstsOf(module_, loop.body())) {
      if (IsExitTest(inst)) return last_use <= time_[inst] ? inst : InstId();
      if (!IsExpression(inst)) break;
      last_use = std::max(last_use, last_use_[inst]);
      if (module_.op(inst) != Op::kIf) continue;
      for (const ValueId result : module_.results(inst)) {
        last_use = std::max(last_use, last_use_[result]);
      }
    }
    return {};
  }

  bool HoldsPattern(InstId first, InstId end) const {
    bool found = false;
    for (; first != end; first = module_[first].next) {
      ForEachOutsideLoops(module_, first, [&](InstId inst, bool) { found |= IsPattern(inst); });
    }
    return found;
  }

  bool IsPattern(InstId inst) const {
    return (patterns_.short_circuits && IsShortCircuit(inst)) ||
           (patterns_.calls_with_effects && IsCallWithEffects(inst)) ||
           (patterns_.array_values && HasArrayValue(inst)) ||
           (patterns_.dynamic_vector_indices && IndexesVectorDynamically(inst));
  }

  bool IsShortCircuit(InstId inst) const {
    if (module_.op(inst) != Op::kIf) return false;
    const IfView branch(module_, inst);
    return branch.results().size() == 1 && module_.type_of(branch.results()[0]) == kBool &&
           (IsLone(branch.true_block(), Op::kExitIf) || IsLone(branch.false_block(), Op::kExitIf));
  }

  bool IsCallWithEffects(InstId inst) const {
    const Op op = module_.op(inst);
    if (op == Op::kCall) return effects_[CallView(module_, inst).callee()];
    return Has(op, kBuiltin | kForeign | kNamed) && Has(op, kWrites);
  }

  bool HasArrayValue(InstId inst) const {
    // A jump only hands an array on.
    if (Has(module_.op(inst), kJump)) return false;
    const auto is_array = [&](ValueId value) {
      return module_.type_info(value).kind == TypeKind::kArray;
    };
    const Values operands = module_.operands(inst);
    return is_array(inst) || std::any_of(operands.begin(), operands.end(), is_array);
  }

  bool IndexesVectorDynamically(InstId inst) const {
    if (const std::optional<MemoryView> memory = As<MemoryView>(module_, inst)) {
      return memory->lane() && !module_.IsConstant(memory->lane());
    }
    if (module_.op(inst) != Op::kAccess) return false;
    const AccessView access(module_, inst);
    const Type& base = module_.type_info(access.base());
    TypeId type = base.kind == TypeKind::kPointer ? base.element : module_.type_of(access.base());
    for (const ValueId index : access.indices()) {
      const bool constant = module_.IsConstant(index);
      if (IsVector(type) && !constant) return true;
      type = module_.types().Part(type, constant ? module_.bits(index) : 0);
    }
    return false;
  }

  const Module& module_;
  const ConditionPatterns& patterns_;
  const IdMap<FunctionId, uint8_t> effects_;
  uint32_t clock_ = 0;
  IdMap<InstId, uint32_t> time_;
  IdMap<ValueId, uint32_t> last_use_;
  std::vector<LoopCondition> conditions_;
};

}  // namespace

std::vector<LoopCondition> FindLoopConditions(const Module& module,
                                              const ConditionPatterns& patterns) {
  ConditionFinder finder(module, patterns);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, finder);
  return finder.TakeConditions();
}

}  // namespace loopguard::transform
