// Decides which values nest into their users.
//
// Nesting a value delays it until its user, and that keeps the order of evaluation if a pure value
// passes anything, a read passes only reads, and any other passes nothing. A value without a name
// that is used once, in its own block, is a candidate, and is nested unless its user refuses it. It
// is then a `let` where it stands, so what precedes it can pass it no more.
//
// NestWithCare applies these rules to any code. NestInOrder comes to the same result, for a
// fraction of the work, where nothing has to pass anything.
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/writer/wgsl/plan.h"

namespace loopguard::wgsl_writer {
namespace {

// Dawn takes 512 levels of operators, and 128 of brackets, of which blocks may use 63.
constexpr uint32_t kMaxDepth = 480;
constexpr uint32_t kBracketDepth = 10;
// Below this, each level is taken for a bracket without a closer look.
constexpr uint32_t kShallow = 80;

// No expression of this many instructions is too deep.
constexpr size_t kSmall = kMaxDepth / (2 * kBracketDepth);

// All but the last yield values that may be nested.
enum class Role : uint8_t { kValue, kLoad, kAccess, kStatement };

constexpr auto kRoles = TableOfOps([](Op op) {
  if (op == Op::kLet || op == Op::kVar || op == Op::kStore || op == Op::kStoreLane ||
      Has(op, kControl | kTerminator)) {
    return Role::kStatement;
  }
  return op == Op::kLoad ? Role::kLoad : op == Op::kAccess ? Role::kAccess : Role::kValue;
});

// An instruction with the operands that are nested in it.
struct Tree {
  void Absorb(const Facts& operand, uint32_t levels) {
    effects |= operand.flags & Facts::kEffects;
    depth = std::max(depth, operand.depth + levels);
  }

  uint32_t effects = 0;
  uint32_t depth = 0;
};

}  // namespace

class Plan::Nester {
 public:
  explicit Nester(Plan& plan) : plan_(plan), module_(plan.module_), facts_(plan.survey_.facts) {}

  // Nothing moves between blocks, so each is a problem of its own. But an `if` can be an expression
  // only if its block is one, so inner blocks come first.
  void Run() {
    const std::vector<BlockId>& blocks = plan_.survey_.blocks;
    for (size_t at = blocks.size(); at-- > 0;) {
      block_ = blocks[at];
      if (module_[block_].first == module_[block_].last) continue;
      for (InstId inst = module_[block_].first; (inst = NestInOrder(inst));) {
        inst = NestWithCare(inst);
      }
      for (; !logical_.empty(); logical_.pop_back()) {
        const InstId control = logical_.back();
        if (plan_.IsNested(module_.results(control)[0])) facts_[control].flags |= Facts::kNested;
      }
    }
  }

 private:
  struct Waiting {
    ValueId value;
    uint32_t earlier_fixed;  // What `latest_fixed_` was before it.
  };

  bool IsHandleLoad(InstId inst) const {
    return module_.op(inst) == Op::kLoad && !IsScalarOrVector(module_.type_of(inst)) &&
           IsHandle(module_.type_info(inst));
  }

  // --- Code as a front end makes it.

  // Takes statements for as long as each is small, and its instructions stand in the order in which
  // WGSL evaluates them, as for a stack machine. Every candidate then nests. Returns the start of
  // the first other statement, or none.
  [[gnu::noinline]] InstId NestInOrder(InstId start) {
    std::array<uint32_t, kSmall + 1> stack;
    uint32_t* top = stack.data();
    *top = UINT32_MAX;  // Unlike any operand, and unlike none.
    size_t room = kSmall;
    const BlockId block = block_;
    Facts* const facts = &facts_[ValueId()];
    for (InstId inst = start; inst; inst = module_[inst].next) {
      const uint32_t* const before = top;
      ForEachOperandOrNone(module_, inst, [&](ValueId operand) {
        if (operand.index == *top) --top;
      });
      const Role role = kRoles[module_.op(inst)];
      if (role != Role::kStatement) {
        if (role == Role::kAccess && top != before && !IsPlainAccess(inst, before - top)) break;
        if (role == Role::kLoad && IsHandleLoad(inst)) [[unlikely]] {
          if (top != before) break;
          PlaceHandle(inst);
          if (top == stack.data()) start = module_[inst].next;
          continue;
        }
        if (facts[inst.index].IsCandidateIn(block)) {
          if (room-- == 0) break;
          facts[inst.index].flags |= Facts::kNested;
          *++top = inst.index;
          continue;
        }
      }
      if (top != stack.data() || !IsPlainStatement(inst, before - top)) break;
      start = module_[inst].next;
      room = kSmall;
    }
    return start;
  }

  // The base of an access adds depth for each index, and may have to wait for them.
  bool IsPlainAccess(InstId id, size_t nested) const {
    const AccessView access(module_, id);
    return !plan_.IsNested(access.base()) ||
           (nested == 1 && access.indices().size() < kBracketDepth);
  }

  // False for a part of `&&` or `||`, and for an update whose load has not taken the whole target.
  bool IsPlainStatement(InstId inst, size_t nested) const {
    const Op op = module_.op(inst);
    if (op == Op::kIf) return module_.results(inst).empty();
    if (op == Op::kExitIf) return module_.operands(inst).empty();
    return !plan_.IsUpdate(inst) || (nested == 1 && IsWholeUpdate(MemoryView(module_, inst)));
  }

  bool IsWholeUpdate(const MemoryView& store) const {
    return plan_.IsNested(store.stored()) &&
           plan_.IsNested(BinaryView(module_, store.stored()).lhs());
  }

  // A texture or a sampler is written as its variable's name, at each use.
  void PlaceHandle(InstId load) {
    if (plan_.uses(load) != 0) facts_[load].flags |= Facts::kNested;
  }

  // --- Any code.

  // Takes instructions until every candidate has met its user, and returns the next.
  [[gnu::noinline]] InstId NestWithCare(InstId inst) {
    settled_ = clock_;
    do {
      const Op op = module_.op(inst);
      if (IsHandleLoad(inst)) {
        const ValueId pointer = MemoryView(module_, inst).pointer();
        if (facts_[pointer].Is(Facts::kCandidate)) Refuse(pointer);
        PlaceHandle(inst);
      } else if (plan_.IsUpdate(inst)) {
        NestUpdate(inst);
      } else if (op != Op::kIf || !NestLogical(inst)) {
        Place(inst, TakeOperands(inst), kRoles[op] != Role::kStatement);
      }
      inst = module_[inst].next;
    } while (open_ != 0);
    return inst;
  }

  // The last operand comes first, since it stands in the way of the others.
  Tree TakeOperands(InstId user) {
    const Op op = module_.op(user);
    const Values operands = module_.operands(user);
    Tree tree;
    for (size_t at = operands.size(); at-- > 0;) {
      const ValueId operand = operands[at];
      const Facts& facts = facts_[operand];
      if (!facts.Is(Facts::kCandidate)) continue;
      const bool is_base = op == Op::kAccess && at == 0;
      // In `a[f()]` the call comes before the load.
      if (is_base && (tree.effects & Facts::kKeepsItsPlace) != 0 &&
          module_.type_info(operand).kind != TypeKind::kPointer) {
        Refuse(operand);
        continue;
      }
      if (!Take(operand)) continue;
      if (is_base) {
        tree.Absorb(facts, std::min<size_t>(kBracketDepth + operands.size(), kMaxDepth));
      } else if (facts.depth < kShallow) {
        tree.Absorb(facts, kBracketDepth);
      } else {
        const Side side = at == 0 ? Side::kLeft : Side::kRight;
        tree.Absorb(facts, DepthUnder(OperatorOf(op).rank, side, operand));
      }
    }
    if (Has(op, kReads)) tree.effects |= Facts::kReadsMemory;
    if (Has(op, kWrites | kConvergent | kControl | kTerminator)) {
      tree.effects |= Facts::kKeepsItsPlace;
    }
    return tree;
  }

  void NestUpdate(InstId id) {
    const MemoryView store(module_, id);
    if (facts_[store.stored()].Is(Facts::kCandidate)) Take(store.stored());
    if (!IsWholeUpdate(store)) {
      // The target is written twice after all.
      facts_[id].flags &= ~Facts::kUpdate;
      for (const ValueId part : {store.pointer(), store.lane()}) {
        if (module_[part].block == block_) facts_[part].flags &= ~Facts::kNested;
      }
    }
    settled_ = clock_;
  }

  // False, and does nothing, unless `control` can be written as `&&` or `||`.
  bool NestLogical(InstId control) {
    const ShortCircuit logical = AsShortCircuit(module_, control);
    if (!logical ||
        plan_.NextStatement(module_[logical.block].first) != module_[logical.block].last) {
      return false;
    }
    facts_[control].flags |= Facts::kExpression;
    logical_.push_back(control);
    Tree tree;
    if (plan_.IsNested(logical.right)) {
      tree.Absorb(facts_[logical.right], DepthUnder(logical.rank, Side::kRight, logical.right));
    }
    if (facts_[logical.left].Is(Facts::kCandidate) && Take(logical.left)) {
      tree.Absorb(facts_[logical.left], DepthUnder(logical.rank, Side::kLeft, logical.left));
    }
    Place(module_.results(control)[0], tree, true);
    return true;
  }

  uint32_t DepthUnder(Rank parent, Side side, ValueId operand) const {
    const Rank rank = plan_.RankAsOperand(operand);
    if (IsBinary(parent)) return NeedsParentheses(parent, side, rank) ? kBracketDepth : 1;
    return rank == Rank::kComparison || IsLogical(rank) ? 2 * kBracketDepth : kBracketDepth;
  }

  // Takes a candidate if the order of evaluation allows, and else refuses it.
  bool Take(ValueId value) {
    Facts& facts = facts_[value];
    const bool fixed = facts.Is(Facts::kKeepsItsPlace);
    if (facts.time <= settled_ || (fixed ? Latest() != value : facts.time < latest_fixed_)) {
      Refuse(value);
      return false;
    }
    --open_;
    facts.flags |= Facts::kTaken;
    if (fixed) latest_fixed_ = waiting_.back().earlier_fixed;
    return true;
  }

  void Refuse(ValueId value) {
    Facts& facts = facts_[value];
    --open_;
    facts.flags &= ~Facts::kNested;
    if (facts.Is(Facts::kEffects)) settled_ = std::max(settled_, facts.time);
  }

  // Makes a finished expression a candidate, or else a statement.
  void Place(ValueId value, Tree tree, bool may_nest) {
    const bool fixed = (tree.effects & Facts::kKeepsItsPlace) != 0;
    if (!may_nest || tree.depth > kMaxDepth || !facts_[value].IsCandidateIn(block_)) {
      if (tree.effects != 0) settled_ = fixed ? clock_ : std::max(settled_, latest_fixed_);
      return;
    }
    Facts& facts = facts_[value];
    ++open_;
    facts.flags |= Facts::kCandidate | Facts::kNested | tree.effects;
    facts.depth = tree.depth;
    if (tree.effects == 0) return;
    facts.time = ++clock_;
    // Only what follows a candidate that keeps its place can be in its way.
    if (latest_fixed_ <= settled_) waiting_.clear();
    if (fixed || !waiting_.empty()) waiting_.push_back({value, latest_fixed_});
    if (fixed) latest_fixed_ = clock_;
  }

  // The last candidate with effects that is not taken, if one that keeps its place waits.
  ValueId Latest() {
    while (facts_[waiting_.back().value].Is(Facts::kTaken)) waiting_.pop_back();
    return waiting_.back().value;
  }

  Plan& plan_;
  const Module& module_;
  FactTable& facts_;
  BlockId block_;
  uint32_t clock_ = 0;
  uint32_t settled_ = 0;       // Candidates up to this time can move no more.
  uint32_t latest_fixed_ = 0;  // The time of the last one that keeps its place and is not taken.
  uint32_t open_ = 0;          // How many candidates have not met their users.
  std::vector<Waiting> waiting_;
  std::vector<InstId> logical_;  // The block's `&&` and `||`, which nest if their results do.
};

void Plan::Nest() {
  // Module scope has no `let`, and its expressions have no effects.
  ForEachInst(module_, Module::root(), [&](InstId inst) {
    const Op op = module_.op(inst);
    if (op == Op::kVar || op == Op::kOverride || Has(op, kTerminator)) return;
    survey_.facts[inst].flags |= Facts::kNested;
    if (op == Op::kIf) survey_.facts[module_.results(inst)[0]].flags |= Facts::kNested;
  });
  Nester(*this).Run();
}

}  // namespace loopguard::wgsl_writer
