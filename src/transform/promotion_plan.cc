#include "src/transform/promotion_plan.h"

#include <algorithm>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard::transform {
namespace {

// Writing a part rebuilds each composite around it, so they have to be small.
constexpr uint32_t kMaxParts = 16;
constexpr uint32_t kMaxPathLength = 8;
// In operands of jumps, and of rebuilt composites. Every jump may take every variable, which alone
// would be quadratic.
constexpr uint64_t kOperandBudget = 4096;
constexpr uint64_t kOperandBudgetPerInst = 16;
constexpr uint64_t kMaxOperandBudget = 262'144;

class PromotionPlanner : public Visitor {
 public:
  explicit PromotionPlanner(const Module& module)
      : module_(module),
        variable_of_(module.inst_bound()),
        notes_(module.inst_bound()),
        budget_(std::min(kOperandBudget + (kOperandBudgetPerInst * module.inst_bound()),
                         kMaxOperandBudget)) {}

  PromotionPlan Plan() {
    for (const FunctionId function : module_.functions()) {
      ForEachInst(module_, module_[function].body, [&](InstId inst) { Survey(inst); });
    }
    for (const FunctionId function : module_.functions()) {
      Walk(module_, module_[function].body, *this);
    }
    const auto stays = [&](ValueId variable) { return notes_[variable].stays; };
    for (const ValueId id : IdRange<ValueId>(1, module_.inst_bound())) {
      if (stays(variable_of_[id])) variable_of_[id] = {};
    }
    for (auto& [control, merge] : merges_) {
      std::erase_if(merge.variables, stays);
      std::erase_if(merge.body_variables, stays);
      merge.continues_early = notes_[control].continues_early;
    }
    return {std::move(variable_of_), std::move(merges_)};
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    notes_[inst].time = ++clock_;
    if (op == Op::kVar && notes_[inst].written) NoteDeclaration(inst);
    if (op == Op::kStore || op == Op::kStoreLane) NoteStore(inst);
  }

 private:
  struct Notes {
    uint32_t time = 0;  // When the walk came to it, or for a variable to its latest store.
    // Of a variable or a pointer into one.
    bool stays = false;
    bool written = false;
    uint8_t path_length = 0;
    uint8_t parts_around = 0;  // Of all the composites on its path.
    // Of a control instruction.
    bool exited = false;
    bool exits_early = false;
    bool repeats = false;
    bool continues_early = false;
    uint32_t jumps = 0;
  };

  // --- The first walk finds what escapes, and counts jumps.

  void Survey(InstId inst) {
    const Op op = module_.op(inst);
    convergent_ |= Has(op, kConvergent);
    if (Has(op, kJump)) SurveyJump(inst);
    if (op == Op::kVar && CanBeValue(VarView(module_, inst).stored_type()))
      variable_of_[inst] = inst;
    const Values operands = module_.operands(inst);
    for (size_t at = 0; at < operands.size(); ++at) {
      const ValueId variable = variable_of_[operands[at]];
      if (variable && (at != 0 || !Follow(inst, operands[at]))) notes_[variable].stays = true;
    }
  }

  void SurveyJump(InstId jump) {
    const InstId target = JumpView(module_, jump).target();
    const bool nested = module_.Parent(jump) != target;
    const InstId before = module_[jump].prev;
    Notes& notes = notes_[target];
    ++notes.jumps;
    if (module_.op(jump) == Op::kContinue) {
      notes.continues_early |= nested;
      notes.repeats |= !Has(module_.op(before), kControl) || notes_[before].exited;
    } else if (module_.op(jump) != Op::kNextIteration) {
      notes.exited = true;
      notes.exits_early |= nested;
    }
  }

  bool CanBeValue(TypeId type) const {
    const Types& types = module_.types();
    if (!types.layout(type).constructible) return false;
    while (types[type].kind == TypeKind::kArray) type = types[type].element;
    // WGSL cannot spell a builtin's result type, and so cannot declare a variable to hold one.
    return types[type].kind != TypeKind::kStruct || !types.structure(type).name.starts_with("__");
  }

  // Whether `inst` only reads, writes or narrows `pointer`, at a place that is known.
  bool Follow(InstId inst, ValueId pointer) {
    const Op op = module_.op(inst);
    const bool stores = op == Op::kStore || op == Op::kStoreLane;
    const bool narrows = op == Op::kAccess || op == Op::kLet;
    if (!stores && !narrows && op != Op::kLoad && op != Op::kLoadLane) return false;
    const Values indices = PathIndices(module_, inst);
    const size_t length = notes_[pointer].path_length + std::max<size_t>(indices.size(), narrows);
    if (length > kMaxPathLength) return false;
    TypeId type = module_.type_info(pointer).element;
    uint32_t rebuilt = notes_[pointer].parts_around;
    for (const ValueId index : indices) {
      const uint32_t parts = module_.types()[type].count;
      if (parts > kMaxParts || !module_.IsConstant(index) || module_.bits(index) >= parts)
        return false;
      rebuilt += parts;
      type = module_.types().Part(type, module_.bits(index));
    }
    if (stores && !Spend(variable_of_[pointer], rebuilt)) return false;
    notes_[variable_of_[pointer]].written |= stores;
    if (narrows) {
      variable_of_[inst] = variable_of_[pointer];
      notes_[inst].path_length = length;
      notes_[inst].parts_around = rebuilt;
    }
    return true;
  }

  // --- The second finds the merges.

  void NoteDeclaration(ValueId variable) {
    const BlockId block = module_[variable].block;
    const std::optional<LoopView> loop = As<LoopView>(module_, module_[block].parent);
    if (!loop || block == loop->continuing() || !Charge(variable, loop->id())) return;
    Merge& merge = merges_[loop->id()];
    (block == loop->body() ? merge.body_variables : merge.variables).push_back(variable);
  }

  // The control instructions that began before the variable's last store or declaration have
  // been seen to already.
  void NoteStore(InstId store) {
    const ValueId variable = variable_of_[MemoryView(module_, store).pointer()];
    if (!variable) return;
    for (InstId inner = store; notes_[module_.Parent(inner)].time > notes_[variable].time;
         inner = module_.Parent(inner)) {
      const InstId control = module_.Parent(inner);
      if (MayLoseUniformity(control, module_[inner].block)) notes_[variable].stays = true;
      if (!Charge(variable, control)) return;
      merges_[control].variables.push_back(variable);
    }
    notes_[variable].time = clock_;
  }

  // WGSL gives a result its value at each exit, and so makes it no more uniform than the exits. A
  // store in a repeating part is no more uniform than they are either, but any other store may be.
  bool MayLoseUniformity(InstId control, BlockId written_in) const {
    if (!convergent_ || module_.dialect() != Dialect::kWgsl) return false;
    const Notes& notes = notes_[control];
    if (module_.op(control) != Op::kLoop) return notes.exits_early;
    return !notes.repeats || written_in == LoopView(module_, control).initializer();
  }

  bool Charge(ValueId variable, InstId control) {
    return Spend(variable, notes_[control].jumps + module_.blocks(control).size());
  }

  bool Spend(ValueId variable, uint64_t cost) {
    notes_[variable].stays |= cost > budget_;
    if (notes_[variable].stays) return false;
    budget_ -= cost;
    return true;
  }

  const Module& module_;
  IdMap<ValueId, ValueId> variable_of_;
  IdMap<InstId, Notes> notes_;
  absl::flat_hash_map<InstId, Merge> merges_;
  uint64_t budget_;
  uint32_t clock_ = 0;
  bool convergent_ = false;  // Whether uniformity matters anywhere in the module.
};

}  // namespace

Values PathIndices(const Module& module, InstId inst) {
  const Op op = module.op(inst);
  if (op == Op::kAccess) return AccessView(module, inst).indices();
  return op == Op::kLoadLane || op == Op::kStoreLane ? module.operands(inst).subspan(1, 1)
                                                     : Values();
}

PromotionPlan PlanPromotion(const Module& module) { return PromotionPlanner(module).Plan(); }

}  // namespace loopguard::transform
