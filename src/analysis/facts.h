// Answers questions about terms in a context: what range one has, and how two are ordered. Each
// answer costs fuel, and without fuel the answer is that nothing is known.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "src/analysis/contexts.h"

namespace loopguard::analysis {

struct Order {
  Order Strict(bool value = true) const { return {is_signed, value}; }
  Order Weak() const { return {is_signed, false}; }

  bool is_signed = false;
  bool strict = false;
};

// A float that is finite, however it was rounded or reassociated.
struct FloatRange {
  double low;
  double high;
  double scale;       // No partial sum is larger, in whatever order the parts are added.
  double spread = 1;  // No partial product but 0 is larger, or smaller than its reciprocal.
};

struct FloatFormat {
  // A double is taken for no better than a float.
  explicit FloatFormat(uint32_t width);
  // The distance between floats of this magnitude.
  double Spacing(double magnitude) const;

  int fraction_bits;
  double smallest_normal;
  double largest;
};

class Facts {
 public:
  Facts(const Outline& outline, Terms& terms, Lifter& lifter, Contexts& contexts, Arena& arena,
        Budget& budget)
      : outline_(outline),
        terms_(terms),
        lifter_(lifter),
        contexts_(contexts),
        budget_(budget),
        ranges_(arena, 64),
        trends_(arena),
        never_passed_(arena) {}

  void Refuel() { fuel_ = kFuel; }
  bool out_of_fuel() const { return fuel_ == 0 || budget_.exhausted(); }

  // One unit of fuel and one level of recursion, for as long as it lives. False if there is none.
  class Effort {
   public:
    explicit Effort(Facts& facts)
        : facts_(facts),
          granted_(facts.fuel_ > 0 && facts.depth_ < kDepth && facts.budget_.Spend(kStep)) {
      if (facts_.fuel_ > 0) --facts_.fuel_;
      ++facts_.depth_;
    }
    Effort(const Effort&) = delete;
    ~Effort() { --facts_.depth_; }
    explicit operator bool() const { return granted_; }

   private:
    Facts& facts_;
    bool granted_;
  };

  // Of an integer or a bool.
  Range RangeOf(TermId term, ContextId context);
  bool Holds(TermId condition, ContextId context);
  bool Refutes(Fact fact, ContextId context) {
    return fact.edge == 0 && !RangeOf(fact.term, context).Contains(fact.holds ? 1 : 0);
  }
  // Whether a fact that `context` adds to `since` cannot be so.
  bool IsImpossible(ContextId context, ContextId since);
  // Whether one of these tests cannot go its way after those before it. Each has fuel of its own.
  bool AreNeverPassed(TestId tests);
  // The term without the choices that the context has made, and the checks that it passes.
  TermId Resolve(TermId term, ContextId context) {
    for (uint32_t n = 0; n < kDepth; ++n) {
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
  static constexpr uint32_t kFuel = 2000;
  static constexpr uint32_t kDepth = 48;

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
  Range Remember(const Question& question, uint32_t width, const Evaluate& compute);
  bool MayPassOnFirstTrip(const Test& test);
  // One step of Resolve.
  TermId Simplify(TermId id, ContextId context) {
    const Term& term = terms_[id];
    const bool may_simplify = term.kind == Term::Kind::kChecked ||
                              term.kind == Term::Kind::kMerge || term.Is(Op::kSelect);
    return may_simplify ? Settle(id, context) : id;
  }
  // What a choice or a checked operation comes to, or else `id`.
  [[gnu::noinline]] TermId Settle(TermId id, ContextId context);
  Range Compute(TermId id, ContextId context);
  Range OfOperation(TermId id, ContextId context);
  Range OfComparison(const Term& term, ContextId context);
  Range OfHeader(TermId header, ContextId context);
  Range Induct(TermId header, ContextId base);
  Range OfInput(TermId id);
  Range OfBuiltin(const Term& term) const;
  bool IsDefined(const Term& checked, ContextId context);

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
  void BoundHeader(TermId header, bool is_signed, Bounds& bounds);
  bool IsOneBitOf(TermId bit, TermId whole, ContextId context);

  // float_range.cc
  std::optional<FloatRange> OfFloatOperation(const Term& term, ContextId context);
  Range FromFloats(const Term& term, ContextId context);

  const Outline& outline_;
  Terms& terms_;
  Lifter& lifter_;
  Contexts& contexts_;
  Budget& budget_;
  uint32_t fuel_ = kFuel;
  uint32_t depth_ = 0;
  Memo<Question, std::optional<Range>> ranges_;
  SparseTable<TermId, std::array<std::optional<Trend>, 2>> trends_;  // By header and sign.
  SparseTable<TestId, std::optional<bool>> never_passed_;
  absl::InlinedVector<TermId, 4> inducting_;  // The headers whose ranges are being proven.
};

}  // namespace loopguard::analysis
