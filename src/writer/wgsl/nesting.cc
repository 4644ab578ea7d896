// Decides which values nest into their users: `a + f()`, in place of `let v = f(); a + v`.
//
// A candidate is a value without a name that is used once, in its own block. Nesting delays it
// until its user, so its user takes it only if no obstacle stands between them. An obstacle is an
// expression or statement whose effect must not change places with the candidate's. In
//
//   %a = load %x
//   %b = call f
//   %c = add %a, %b
//
// the call is an obstacle to the load. But `add` takes its last operand first, which clears the
// way, and the text is `x + f()`. For `add %b, %a` the load is refused, and stays a `let`.
//
// Nothing can be taken from behind an obstacle, so counting is enough: the way is clear if there
// are as many obstacles to a candidate as there were just after it.
#include <algorithm>
#include <cstdint>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/support/inlining.h"
#include "src/wgsl/fragile.h"
#include "src/writer/wgsl/plan.h"

namespace loopguard::wgsl_writer {
namespace {

// Dawn takes 512 levels of operators, and 128 of brackets, of which blocks may use 63.
constexpr uint32_t kMaxDepth = 480;
constexpr uint32_t kBracketDepth = 10;
// Below this, each level is taken for a bracket without a closer look.
constexpr uint32_t kShallow = 80;

// What nesting does with an instruction.
enum class Role : uint8_t { kExpression, kLoad, kAccess, kStore, kIf, kStatement };

constexpr auto kRoles = TableOfOps([](Op op) {
  if (op == Op::kLoad) return Role::kLoad;
  if (op == Op::kAccess) return Role::kAccess;
  if (op == Op::kStore || op == Op::kStoreLane) return Role::kStore;
  if (op == Op::kIf) return Role::kIf;
  const bool is_statement = op == Op::kLet || op == Op::kVar || Has(op, kControl | kTerminator);
  return is_statement ? Role::kStatement : Role::kExpression;
});

constexpr auto kEffects = TableOfOps([](Op op) {
  if (Has(op, kWrites | kConvergent | kControl | kTerminator)) return Effect::kOrdered;
  return Has(op, kReads) ? Effect::kRead : Effect::kNone;
});

// An instruction with the operands that are nested in it.
struct Tree {
  void Absorb(const Notes& operand, uint32_t levels) {
    effect = std::max(effect, operand.effect);
    depth = std::max(depth, operand.depth + levels);
  }

  Effect effect = Effect::kNone;
  uint32_t depth = 0;
};

}  // namespace

// Counts the trees so far that no user has taken.
class Obstacles {
 public:
  // How many of them a tree with a read, or with an ordered effect, cannot change places with.
  uint32_t To(Effect effect) const { return effect == Effect::kRead ? ordered_ : with_effect_; }
  void Add(Effect effect) {
    if (effect != Effect::kNone) ++with_effect_;
    if (effect == Effect::kOrdered) ++ordered_;
  }
  void Remove(Effect effect) {
    if (effect != Effect::kNone) --with_effect_;
    if (effect == Effect::kOrdered) --ordered_;
  }

 private:
  uint32_t with_effect_ = 0;
  uint32_t ordered_ = 0;
};

class Plan::Nester {
 public:
  Nester(Plan& plan, EvaluationOrder& order, BlockId block)
      : plan_(plan),
        module_(plan.module_),
        notes_(plan.survey_.notes),
        order_(order),
        block_(block) {}

  void Run() {
    for (InstId inst = module_[block_].first; inst; inst = module_[inst].next) Visit(inst);
  }

 private:
  [[gnu::always_inline]] void Visit(InstId inst) {
    const Op op = module_.op(inst);
    switch (kRoles[op]) {
      case Role::kExpression: return Offer(inst, TakeOperands(inst, kEffects[op]));
      case Role::kLoad:
        if (IsHandleLoad(inst)) return NestHandle(MemoryView(module_, inst));
        return Offer(inst, TakeOperands(inst, Effect::kRead));
      case Role::kAccess: return NestAccess(AccessView(module_, inst));
      case Role::kStore:
        if (plan_.IsUpdate(inst)) return NestUpdate(MemoryView(module_, inst));
        break;
      case Role::kIf:
        if (NestLogical(inst)) return;
        break;
      case Role::kStatement: break;
    }
    obstacles_.Add(TakeOperands(inst, kEffects[op]).effect);
  }

  bool IsHandleLoad(InstId load) const {
    return !IsScalarOrVector(module_.type_of(load)) && IsHandle(module_.type_info(load));
  }

  // The last operand comes first, since it stands in the way of the others.
  [[gnu::always_inline]] Tree TakeOperands(InstId user, Effect own) {
    Tree tree = {own};
    ForEachOperandOrNone(module_, user, [&](ValueId operand) LOOPGUARD_INLINE_LAMBDA {
      TakeOperand(user, operand, tree);
    });
    return tree;
  }

  [[gnu::always_inline]] void TakeOperand(InstId user, ValueId operand, Tree& tree) {
    if (!Take(operand)) return;
    const Notes& notes = notes_[operand];
    tree.Absorb(notes, notes.depth < kShallow ? kBracketDepth : DepthUnder(user, operand));
  }

  [[gnu::always_inline]] void NestAccess(const AccessView& access) {
    const ValueId base = access.base();
    const Values indices = access.indices();
    if (LeadsToHandle(access.id())) return NestHandlePath(access);
    Tree tree;
    for (size_t at = indices.size(); at-- > 0;) TakeOperand(access.id(), indices[at], tree);
    // In `a[f()]` the call comes before the load, unlike in the IR.
    if (tree.effect == Effect::kOrdered && module_.type_info(base).kind != TypeKind::kPointer) {
      Refuse(base);
    } else if (Take(base)) {
      tree.Absorb(notes_[base], std::min<size_t>(kBracketDepth + 1 + indices.size(), kMaxDepth));
    }
    Offer(access.id(), tree);
  }

  // A texture or a sampler is written as its variable's name, at each use.
  void NestHandle(const MemoryView& load) {
    Refuse(load.pointer());
    if (plan_.uses(load.id()) != 0) notes_[load.id()].flags |= Notes::kNested;
  }

  bool LeadsToHandle(ValueId value) const {
    const Type& type = module_.type_info(value);
    return type.space == AddressSpace::kHandle || IsHandle(type);
  }

  // So is one in an array of them, with its indices named.
  void NestHandlePath(const AccessView& access) {
    for (const ValueId operand : module_.operands(access.id())) Refuse(operand);
    notes_[access.id()].flags |= Notes::kNested;
  }

  bool MayBeFragile(ValueId value) const {
    return notes_[value].effect == Effect::kOrdered && plan_.spells_out();
  }

  // `target op= operand`, whose target the load has taken.
  void NestUpdate(const MemoryView& store) {
    const MemoryView load(module_, BinaryView(module_, store.stored()).lhs());
    if (!Take(store.stored()) || !plan_.IsNested(load.id()) ||
        (MayBeFragile(store.stored()) && order_.IsFragileUpdate(load, store.id()))) {
      // It is a plain assignment after all, so the target has two uses.
      notes_[store.id()].flags &= ~Notes::kUpdate;
      Refuse(store.pointer());
      Refuse(store.lane());
    }
    obstacles_.Add(Effect::kOrdered);
  }

  // False unless `control` can be written as `&&` or `||`.
  bool NestLogical(InstId control) {
    const ShortCircuit logical = AsShortCircuit(module_, control);
    if (!logical) return false;
    if (plan_.NextStatement(module_[logical.block].first) != module_[logical.block].last ||
        (MayBeFragile(logical.right) && order_.IsFragileRightSide(logical.block))) {
      // It becomes a variable. naga panics if one starts from what it then fails to fold.
      if (plan_.IsEarly(logical.left)) Refuse(logical.left);
      return false;
    }
    notes_[control].flags |= Notes::kExpression;
    Tree tree;
    if (plan_.IsNested(logical.right)) {
      tree.Absorb(notes_[logical.right], DepthUnder(logical.rank, Side::kRight, logical.right));
    }
    if (Take(logical.left)) {
      tree.Absorb(notes_[logical.left], DepthUnder(logical.rank, Side::kLeft, logical.left));
    }
    const ValueId result = module_.results(control)[0];
    Offer(result, tree);
    if (plan_.IsNested(result)) notes_[control].flags |= Notes::kNested;
    return true;
  }

  uint32_t DepthUnder(InstId user, ValueId operand) const {
    const Side side = operand == module_.operands(user)[0] ? Side::kLeft : Side::kRight;
    return DepthUnder(OperatorOf(module_.op(user)).rank, side, operand);
  }
  uint32_t DepthUnder(Rank parent, Side side, ValueId operand) const {
    const Rank rank = plan_.RankAsOperand(operand);
    if (IsBinary(parent)) return NeedsParentheses(parent, side, rank) ? kBracketDepth : 1;
    return rank == Rank::kComparison || IsLogical(rank) ? 2 * kBracketDepth : kBracketDepth;
  }

  // Makes a tree a candidate if it can be one. Otherwise it is an obstacle for good.
  [[gnu::always_inline]] void Offer(ValueId value, Tree tree) {
    obstacles_.Add(tree.effect);
    Notes& notes = notes_[value];
    if (!notes.IsCandidateIn(block_) || tree.depth > kMaxDepth) return;
    notes.flags |= Notes::kCandidate | Notes::kNested;
    notes.effect = tree.effect;
    notes.depth = tree.depth;
    notes.obstacles = obstacles_.To(tree.effect);
  }

  // Whether `value` is a candidate whose way is clear. Any other candidate is refused.
  [[gnu::always_inline]] bool Take(ValueId value) {
    const Notes& notes = notes_[value];
    if (!notes.Is(Notes::kCandidate)) return false;
    if (notes.effect == Effect::kNone) return true;
    if (notes.obstacles != obstacles_.To(notes.effect)) {
      Refuse(value);
      return false;
    }
    obstacles_.Remove(notes.effect);
    return true;
  }

  // Leaves a candidate where it stands, as a `let`.
  void Refuse(ValueId value) {
    if (!notes_[value].Is(Notes::kCandidate)) return;
    notes_[value].flags &= ~(Notes::kCandidate | Notes::kNested);
    if (module_.op(value) != Op::kResult) return;
    notes_[InstId(module_[value].aux)].flags &= ~Notes::kNested;
  }

  const Plan& plan_;
  const Module& module_;
  NoteTable& notes_;
  EvaluationOrder& order_;
  BlockId block_;
  Obstacles obstacles_;
};

void Plan::Nest() {
  // Module scope has no `let`, and its expressions have no effects.
  ForEachInst(module_, Module::root(), [&](InstId inst) {
    const Op op = module_.op(inst);
    if (op == Op::kVar || op == Op::kOverride || Has(op, kTerminator)) return;
    survey_.notes[inst].flags |= Notes::kNested;
    if (op == Op::kIf) survey_.notes[module_.results(inst)[0]].flags |= Notes::kNested;
  });
  // Nothing moves between blocks. But an `if` can be an expression only if its block is one, so
  // inner blocks come first.
  EvaluationOrder order(module_);
  for (size_t at = survey_.blocks.size(); at-- > 0;) {
    const BlockId block = survey_.blocks[at];
    if (module_[block].first != module_[block].last) Nester(*this, order, block).Run();
  }
}

}  // namespace loopguard::wgsl_writer
