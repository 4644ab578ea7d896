// Answers questions about terms in a context: what range one has, and how two are ordered. Every
// answer is safe: when the fuel runs out, it is that nothing is known.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "src/analysis/facts/contexts.h"
#include "src/analysis/ranges/float_range.h"

namespace loopguard::analysis {

// Which of `<` and `<=`, on signed or on unsigned numbers.
struct Order {
  Order Strict(bool value = true) const { return {is_signed, value}; }
  Order Weak() const { return {is_signed, false}; }

  bool is_signed = false;
  bool strict = false;
};

class Facts {
 public:
  Facts(const Outline& outline, const Guarantees& guarantees, Terms& terms, Lifter& lifter,
        Contexts& contexts, Arena& arena, Budget& budget)
      : outline_(outline),
        guarantees_(guarantees),
        terms_(terms),
        lifter_(lifter),
        contexts_(contexts),
        budget_(budget),
        ranges_(arena, 64),
        trends_(arena),
        never_met_(arena) {}

  // Of an integer or a bool.
  Range RangeOf(TermId term, ContextId context);
  bool Holds(TermId condition, ContextId context);
  bool Refutes(Fact fact, ContextId context) {
    return fact.edge == 0 && !RangeOf(fact.term, context).Contains(fact.holds ? 1 : 0);
  }
  // Whether a fact that `context` adds to `since` cannot be so.
  bool IsImpossible(ContextId context, ContextId since);
  // Whether one of these tests cannot go its way after those before it.
  bool AreNeverMet(TestId tests);
  // The term without the choices that the context has made, and the hazards that it rules out.
  TermId Resolve(TermId term, ContextId context) {
    for (uint32_t n = 0; n < kMaxStepDepth; ++n) {
      const TermId simpler = Simplify(term, context);
      if (simpler == term) break;
      term = simpler;
    }
    return term;
  }
  // Whether a < b, or a <= b.
  bool Ordered(TermId a, TermId b, Order order, ContextId context);
  std::optional<FloatRange> FloatRangeOf(TermId id, ContextId context);

 private:
  // A term that is at least, or at most, another.
  struct Bound {
    TermId term;
    bool strict;
  };
  struct Bounds {
    absl::InlinedVector<Bound, 2> lower;
    absl::InlinedVector<Bound, 2> upper;
  };

  // How one term may stand to another, by the tests that compare just these two.
  struct Stated {
    // That it is less, or else at most the other.
    bool Implies(bool strict) const { return !may_be_greater && !(strict && may_equal); }

    bool may_be_less = true;
    bool may_equal = true;
    bool may_be_greater = true;
  };

  // A comparison that has a term on one side, alone or as a first operand.
  struct Mention {
    // The last are those that work only on an interval that the others have narrowed.
    enum Turn : uint8_t { kWithConstant, kWithTerm, kLast };

    Fact fact;
    TermId side;
    TermId other;
    Turn turn;
  };
  using Mentions = absl::InlinedVector<Mention, 8>;
  enum class Trend : uint8_t { kNone, kUp, kDown };

  // facts.cc
  template <typename Evaluate>
  Range Remember(const IdKey& key, uint32_t width, const Evaluate& compute);
  bool MayHoldOnFirstTrip(const Test& test);
  // One step of Resolve.
  TermId Simplify(TermId id, ContextId context) {
    const Term& term = terms_[id];
    const bool may_simplify = term.kind == Term::Kind::kPartial ||
                              term.kind == Term::Kind::kMerge || term.Is(Op::kSelect);
    return may_simplify ? Settle(id, context) : id;
  }
  // What a choice or a partial operation comes to, or else `id`.
  TermId Settle(TermId id, ContextId context);
  Range Compute(TermId id, ContextId context);
  Range OfOperation(TermId id, ContextId context);
  Range OfComparison(const Term& term, ContextId context);
  Range OfPhi(TermId phi, ContextId context);
  Range Induct(TermId phi, ContextId base);
  Range InductWithin(TermId phi, const Range& entry, ContextId base);
  Range OfInput(TermId id);
  bool IsDefined(const Term& partial, ContextId context);

  // builtin_ranges.cc
  Range OfBuiltin(const Term& term) const;

  // refine.cc
  void FindMentions(TermId id, ContextId context, Range& range, Mentions& mentions);
  void Refine(TermId id, Range& range, const Mentions& mentions, Mention::Turn turn,
              ContextId context) {
    for (const Mention& mention : mentions) {
      if (mention.turn == turn && !range.empty()) range = Narrow(id, range, mention, context);
    }
  }
  Range Satisfying(const Range& side, const Mention& mention, ContextId context);
  Range Narrow(TermId id, const Range& range, const Mention& mention, ContextId context);

  // order.cc
  Stated StatedOf(TermId a, TermId b, bool is_signed, ContextId context);
  bool StepsIntoRoom(TermId a, TermId b, bool is_signed, ContextId context);
  bool HasRoomBetween(TermId p, TermId q, bool is_signed, ContextId context);
  std::optional<bool> ByRanges(TermId a, TermId b, Order order, ContextId context);
  bool ByBounds(TermId a, TermId b, Order order, ContextId context);
  bool ByCases(TermId a, TermId b, Order order, ContextId context);
  Bounds BoundsOf(TermId id, bool is_signed, ContextId context);
  void BoundSum(const Term& sum, bool is_signed, ContextId context, Bounds& bounds);
  void BoundInGap(const Term& sum, bool is_signed, ContextId context, Bounds& bounds);
  void BoundQuotient(const Term& term, bool is_signed, ContextId context, Bounds& bounds);
  void BoundAverage(const Term& term, bool is_signed, ContextId context, Bounds& bounds);
  void BoundBitwise(const Term& term, ContextId context, Bounds& bounds);
  void BoundPhi(TermId phi, bool is_signed, Bounds& bounds);
  bool IsOneBitOf(TermId bit, TermId whole, ContextId context);

  // progress.cc
  bool HasMoved(TermId phi, bool rises, bool is_signed, ContextId context);
  bool ByCall(TermId a, TermId b, Order order, ContextId context);
  bool MovesOn(const Passage& passage, bool rises, Order order, ContextId context);

  // float_facts.cc
  std::optional<FloatRange> OfFloatOperation(const Term& term, ContextId context);
  Range FromFloats(const Term& term, ContextId context);

  const Outline& outline_;
  const Guarantees& guarantees_;
  Terms& terms_;
  Lifter& lifter_;
  Contexts& contexts_;
  Budget& budget_;
  Memo<IdKey, std::optional<Range>> ranges_;
  SparseTable<TermId, std::array<std::optional<Trend>, 2>> trends_;  // By phi and sign.
  SparseTable<TestId, std::optional<bool>> never_met_;
  absl::InlinedVector<TermId, 4> inducting_;  // The phis whose ranges are being proven.
};

}  // namespace loopguard::analysis
