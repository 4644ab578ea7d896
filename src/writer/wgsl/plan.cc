#include "src/writer/wgsl/plan.h"

#include <algorithm>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard::wgsl_writer {
namespace {

// How a statement can end, by WGSL's behaviour analysis.
enum Behaviours : uint8_t {
  kNext = 1 << 0,
  kBreaksLoop = 1 << 1,
  kBreaksSwitch = 1 << 2,
  kContinues = 1 << 3,
  kReturns = 1 << 4,
};

// `unreachable` is written as nothing, since a `return` in its place could cost uniformity.
uint8_t BehavioursOf(Op terminator) {
  switch (terminator) {
    case Op::kExitLoop: return kBreaksLoop;
    case Op::kExitSwitch: return kBreaksSwitch;
    case Op::kContinue: return kContinues;
    case Op::kBreakIf: return kNext | kBreaksLoop;
    case Op::kReturn: return kReturns;
    default: return kNext;
  }
}

uint8_t Sequence(uint8_t first, uint8_t second) {
  return (first & kNext) != 0 ? (first & ~kNext) | second : first;
}

// Dawn takes 512 levels of operators, and 128 of brackets, of which blocks may use 63.
constexpr uint32_t kMaxDepth = 480;
constexpr uint32_t kBracketDepth = 10;
// Below this, each level is taken for a bracket without a closer look.
constexpr uint32_t kShallow = 80;

// The load in `store p, (op (load p), operand)`, or none.
InstId LoadUpdatedBy(const Module& module, InstId id) {
  const MemoryView store(module, id);
  const Rank rank = OperatorOf(module.op(store.stored())).rank;
  if (!IsBinary(rank) || rank == Rank::kComparison) return {};
  const MemoryView load(module, BinaryView(module, store.stored()).lhs());
  const bool matches = load.op() == (store.lane() ? Op::kLoadLane : Op::kLoad) &&
                       load.pointer() == store.pointer() && load.lane() == store.lane() &&
                       module[load.id()].block == module[id].block;
  return matches ? load.id() : InstId();
}

}  // namespace

// Counts uses, and finds the behaviours of blocks.
class Plan::UseCounter : public Visitor {
 public:
  explicit UseCounter(Plan& plan) : plan_(plan), module_(plan.module_) {}

  void EnterBlock(BlockId block) {
    const InstId parent = module_[block].parent;
    if (module_.op(parent) == Op::kLoop && block == LoopView(module_, parent).continuing()) {
      plan_.facts_[parent].flags |= kInContinuing;
    }
    behaviours_.push_back(kNext);
  }

  [[gnu::always_inline]] void Visit(InstId inst) {
    const Inst& record = module_[inst];
    Values operands = module_.operands(inst);
    if ((record.op == Op::kStore || record.op == Op::kStoreLane) && LoadUpdatedBy(module_, inst)) {
      plan_.facts_[inst].flags |= kUpdate;
      operands = operands.last(1);  // The target is written once, for the load.
    }
    for (const ValueId operand : operands) Use(operand, record.block);
    if (Has(record.op, kControl)) plan_.depth_ = std::max(plan_.depth_, ++depth_);
  }

  void LeaveBlock(BlockId block) {
    const InstId last = module_[block].last;
    if (block != Module::root() && (behaviours_.back() & kNext) != 0) {
      plan_.facts_[last].flags |= kReached;
    }
    behaviours_.back() = Sequence(behaviours_.back(), BehavioursOf(module_.op(last)));
    if (!module_[block].parent) behaviours_.pop_back();
  }

  void LeaveControl(InstId control) {
    --depth_;
    const size_t first = behaviours_.size() - module_.blocks(control).size();
    const uint8_t whole = Combine(control, std::span(behaviours_).subspan(first));
    behaviours_.resize(first);
    behaviours_.back() = Sequence(behaviours_.back(), whole);
  }

 private:
  [[gnu::always_inline]] void Use(ValueId value, BlockId block) {
    const Inst& record = module_[value];
    uint16_t& flags = plan_.facts_[value].flags;
    flags |= (flags & kUsed) != 0 ? kShared : kUsed;
    if (record.block == block) return;
    if (record.op == Op::kConstant) {
      if (!IsScalarOrVector(record.type)) plan_.uses_aggregate_constants_ = true;
      return;
    }
    const BlockId home = module_.DefiningBlock(value);
    if (home == block) return;
    flags |= kShared;  // Nothing moves into a branch or a loop.
    const InstId owner = module_[home].parent;
    if (plan_.Is(owner, kInContinuing) && home == LoopView(module_, owner).body()) {
      plan_.facts_[owner].flags |= kContinuingUsesBody;
    }
  }

  uint8_t Combine(InstId control, std::span<const uint8_t> blocks) {
    if (module_.op(control) == Op::kLoop) return CombineLoop(control, blocks);
    if (IsCompoundStatement(module_, control)) return blocks[0];
    uint8_t all = 0;
    for (const uint8_t block : blocks) all |= block;
    const bool caught = module_.op(control) == Op::kSwitch && (all & kBreaksSwitch) != 0;
    return caught ? (all & ~kBreaksSwitch) | kNext : all;
  }

  uint8_t CombineLoop(InstId loop, std::span<const uint8_t> blocks) {
    const bool continues = (blocks[1] & (kNext | kContinues)) != 0;
    uint8_t exits = (blocks[1] | (continues ? blocks[2] : 0)) & (kBreaksLoop | kReturns);
    if (exits == 0) {
      plan_.facts_[loop].flags |= kLacksExit;
      exits = kBreaksLoop;
    }
    return Sequence(blocks[0], (exits & kReturns) | ((exits & kBreaksLoop) != 0 ? kNext : 0));
  }

  Plan& plan_;
  const Module& module_;
  std::vector<uint8_t> behaviours_;  // Of the open blocks so far, and of their earlier siblings.
  uint32_t depth_ = 0;
};

// Nesting a value delays it until its user, and that keeps the order of evaluation if a pure value
// passes anything, a read passes only reads, and any other passes nothing. A value that no user
// takes is a `let` where it stands, so what precedes it can then pass it no more.
class Plan::Nester : public Visitor {
 public:
  Nester(Plan& plan, const Names& names)
      : plan_(plan), names_(names), module_(plan.module_), facts_(plan.facts_) {}

  [[gnu::always_inline]] void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (Has(op, kControl)) {
      outer_.push_back({settled_, clock_});
      settled_ = clock_;
    } else if (op == Op::kLoad && IsHandle(module_.type_info(inst))) {
      if (plan_.Is(inst, kUsed)) facts_[inst].flags |= kNested;  // It is the variable's name.
    } else if (plan_.IsUpdate(inst)) {
      NestUpdate(inst);
    } else {
      NestOperands(inst, op);
      Place(inst, op != Op::kLet && op != Op::kVar);
    }
  }

  void LeaveControl(InstId control) {
    const Entry entry = outer_.back();
    outer_.pop_back();
    settled_ = entry.settled;
    for (std::vector<ValueId>* stack : {&waiting_, &fixed_}) {
      while (!stack->empty() && facts_[stack->back()].time > entry.clock) stack->pop_back();
    }
    const ShortCircuit logical = AsShortCircuit(module_, control);
    if (logical &&
        plan_.NextStatement(module_[logical.block].first) == module_[logical.block].last) {
      NestShortCircuit(control, logical);
    } else {
      NestOperands(control, module_.op(control));
      Place(control, false);
    }
  }

 private:
  // The state before a control instruction, whose condition is evaluated before all its blocks.
  struct Entry {
    uint32_t settled;
    uint32_t clock;
  };

  [[gnu::always_inline]] void NestOperands(InstId inst, Op op) {
    const Values operands = module_.operands(inst);
    Facts user = facts_[inst];
    for (size_t at = operands.size(); at-- > 0;) {
      const ValueId operand = operands[at];
      if (!plan_.Is(operand, kCandidate)) continue;
      const bool is_base = op == Op::kAccess && at == 0;
      // In `a[f()]` the call comes before the load.
      const bool overtaken = is_base && (user.flags & kKeepsItsPlace) != 0 &&
                             module_.type_info(operand).kind != TypeKind::kPointer;
      if (overtaken || !Take(operand)) {
        Settle(operand);
      } else if (is_base || facts_[operand].depth < kShallow) {
        Absorb(user, operand, kBracketDepth + (is_base ? operands.size() : 0));
      } else {
        const Side side = at == 0 ? Side::kLeft : Side::kRight;
        Absorb(user, operand, DepthUnder(OperatorOf(op).rank, side, operand));
      }
    }
    if (Has(op, kReads)) user.flags |= kReadsMemory;
    if (Has(op, kWrites | kConvergent | kControl | kTerminator)) user.flags |= kKeepsItsPlace;
    facts_[inst] = user;
  }

  void NestUpdate(InstId id) {
    const MemoryView store(module_, id);
    const bool taken = plan_.Is(store.stored(), kCandidate) && Take(store.stored());
    if (!taken || !plan_.IsNested(BinaryView(module_, store.stored()).lhs())) {
      // The target is written twice after all.
      facts_[id].flags &= ~kUpdate;
      for (const ValueId part : {store.pointer(), store.lane()}) {
        if (!part) continue;
        facts_[part].flags |= kShared;
        if (plan_.Is(part, kCandidate)) SetNested(part, false);
      }
    }
    settled_ = clock_;
  }

  void NestShortCircuit(InstId control, const ShortCircuit& logical) {
    const ValueId result = module_.results(control)[0];
    facts_[control].flags |= kExpression;
    if (plan_.IsNested(logical.right)) {
      Absorb(facts_[result], logical.right, DepthUnder(logical.rank, Side::kRight, logical.right));
    }
    if (plan_.Is(logical.left, kCandidate)) {
      if (Take(logical.left)) {
        Absorb(facts_[result], logical.left, DepthUnder(logical.rank, Side::kLeft, logical.left));
      } else {
        Settle(logical.left);
      }
    }
    Place(result, true);
  }

  uint32_t DepthUnder(Rank parent, Side side, ValueId operand) const {
    const Rank rank = plan_.RankOf(operand);
    if (IsBinary(parent)) return NeedsParentheses(parent, side, rank) ? kBracketDepth : 1;
    return rank == Rank::kComparison || IsLogical(rank) ? 2 * kBracketDepth : kBracketDepth;
  }

  void Absorb(Facts& user, ValueId operand, size_t depth) {
    user.flags |= facts_[operand].flags & kEffects;
    user.depth =
        std::max<size_t>(user.depth, facts_[operand].depth + std::min<size_t>(depth, kMaxDepth));
  }

  // Nests a candidate into the current instruction, if the order of evaluation allows.
  [[gnu::always_inline]] bool Take(ValueId value) {
    const Facts& facts = facts_[value];
    if ((facts.flags & kEffects) != 0) {
      if (facts.time <= settled_) return false;
      const bool moves_alone = (facts.flags & kKeepsItsPlace) == 0;
      if (moves_alone ? LatestFixed() > facts.time : Latest() != value) return false;
    }
    SetNested(value, true);
    return true;
  }

  void SetNested(ValueId value, bool nested) {
    const auto set = [&](Facts& facts) {
      facts.flags = nested ? facts.flags | kNested : facts.flags & ~kNested;
    };
    set(facts_[value]);
    if (module_.op(value) == Op::kResult) set(facts_[InstId(module_[value].aux)]);
  }

  void Settle(ValueId value) { settled_ = std::max(settled_, facts_[value].time); }

  // Makes a finished expression a candidate, or else a statement.
  [[gnu::always_inline]] void Place(ValueId value, bool may_nest) {
    Facts& facts = facts_[value];
    const bool fixed = (facts.flags & kKeepsItsPlace) != 0;
    if (may_nest && (facts.flags & (kUsed | kShared)) == kUsed && facts.depth <= kMaxDepth &&
        !names_.IsNamed(value)) {
      facts.flags |= kCandidate;
      if ((facts.flags & kEffects) == 0) return;
      facts.time = ++clock_;
      if (fixed) fixed_.push_back(value);
      // Only what follows a candidate that keeps its place can be in its way.
      if (!fixed_.empty()) waiting_.push_back(value);
    } else if (fixed) {
      settled_ = clock_;
    } else if ((facts.flags & kEffects) != 0) {
      settled_ = std::max(settled_, LatestFixed());
    }
  }

  // The last candidate with effects that no user has taken.
  ValueId Latest() { return LastIn(waiting_); }
  // The time of the last such candidate that keeps its place, or 0.
  uint32_t LatestFixed() { return facts_[LastIn(fixed_)].time; }
  ValueId LastIn(std::vector<ValueId>& stack) const {
    while (!stack.empty() && plan_.IsNested(stack.back())) stack.pop_back();
    return stack.empty() ? ValueId() : stack.back();
  }

  Plan& plan_;
  const Names& names_;
  const Module& module_;
  IdMap<InstId, Facts>& facts_;
  uint32_t clock_ = 0;
  uint32_t settled_ = 0;  // Candidates up to this time can move no more.
  std::vector<Entry> outer_;
  std::vector<ValueId> waiting_;
  std::vector<ValueId> fixed_;
};

Plan::Plan(const Module& module, const Names& names)
    : module_(module), facts_(module.inst_bound()) {
  UseCounter counter(*this);
  Nester nester(*this, names);
  for (const FunctionId function : IdRange<FunctionId>(0, module.function_bound())) {
    Walk(module, function ? module[function].body : Module::root(), counter);
  }
  // Module scope has no `let`, and its expressions have no effects.
  ForEachInst(module, Module::root(), [&](InstId inst) {
    const Op op = module.op(inst);
    if (op == Op::kVar || op == Op::kOverride || Has(op, kTerminator)) return;
    facts_[inst].flags |= kNested;
    if (op == Op::kIf) facts_[module.results(inst)[0]].flags |= kNested;
  });
  for (const FunctionId function : module.functions()) {
    Walk(module, module[function].body, nester);
  }
}

Rank Plan::RankOfNested(ValueId value) const {
  const Inst& record = module_[value];
  if (record.op == Op::kResult) return AsShortCircuit(module_, InstId(record.aux)).rank;
  if (record.op != Op::kLoad) return OperatorOf(record.op).rank;
  const ValueId pointer = MemoryView(module_, value).pointer();
  const Op source = module_.op(pointer);
  const bool is_reference = source == Op::kVar || (source == Op::kAccess && IsNested(pointer));
  return is_reference ? Rank::kPrimary : Rank::kUnary;
}

}  // namespace loopguard::wgsl_writer
