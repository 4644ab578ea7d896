// Ranges of terms: from their operands, from the tests met, and by induction over trips.
#include "src/analysis/facts/facts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "src/analysis/ranges/hazards.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

// Marks the question of what an induction proved of a phi, before a context's facts refine it.
constexpr uint32_t kInducted = 1;

}  // namespace

// `compute` narrows an answer that starts as any value. A question that leads back to this one is
// told the answer as it stands.
template <typename Evaluate>
Range Facts::Remember(const IdKey& key, uint32_t width, const Evaluate& compute) {
  if (!budget_.Spend(2 * kLook)) return Range(width);
  std::optional<Range>& known = ranges_[key];
  if (known) return *known;
  const Effort effort(budget_);
  if (!effort) return Range(width);
  compute(known.emplace(width));
  return budget_.out_of_fuel() ? *std::exchange(known, std::nullopt) : *known;
}

Range Facts::RangeOf(TermId term, ContextId context) {
  const uint32_t width = terms_[term].width;
  if (const auto bits = terms_.constant(term)) return Range::Constant(width, *bits);
  return Remember({term.index, context.index}, width, [&](Range& range) {
    if (!context || !lifter_.IsWellDefined(term)) {
      range = Compute(term, context);
      return;
    }
    Mentions mentions;
    FindMentions(term, context, range, mentions);
    // Constants come first: they are cheap, and a question that leads back here then sees them.
    Refine(term, range, mentions, Mention::kWithConstant, context);
    range = range.Meet(Compute(term, context));
    Refine(term, range, mentions, Mention::kWithTerm, context);
    Refine(term, range, mentions, Mention::kLast, context);
  });
}

bool Facts::Holds(TermId condition, ContextId context) {
  if (contexts_.States(context, {condition, true})) return true;
  const bool negated = terms_[condition].Is(Op::kNot);
  const Term& test = terms_[negated ? terms_[condition].a() : condition];
  if (!test.Is(Op::kLess)) return !RangeOf(condition, context).Contains(0);
  return negated ? Ordered(test.b(), test.a(), {test.is_signed, false}, context)
                 : Ordered(test.a(), test.b(), {test.is_signed, true}, context);
}

bool Facts::IsImpossible(ContextId context, ContextId since) {
  return contexts_.AnyFact(context, since, [&](Fact fact) { return Refutes(fact, context); });
}

// Whether the test compares a counter, and may go its way with the counter's start. That spares an
// induction for each enclosing loop.
bool Facts::MayHoldOnFirstTrip(const Test& test) {
  const Term& comparison = terms_[lifter_.Condition(test)];
  if (!comparison.Is(Op::kLess)) return false;
  const auto start = [&](TermId side) {
    return terms_[side].kind == Kind::kPhi ? lifter_.Entry(side) : side;
  };
  const TermId a = start(comparison.a());
  const TermId b = start(comparison.b());
  if (a == comparison.a() && b == comparison.b()) return false;
  const Order opposite = {comparison.is_signed, !test.holds};
  return !Ordered(test.holds ? b : a, test.holds ? a : b, opposite, Contexts::At(test.parent));
}

bool Facts::AreNeverMet(TestId tests) {
  absl::InlinedVector<TestId, 16> unasked;
  for (; tests && !never_met_.Get(tests); tests = outline_[tests].parent) {
    if (!budget_.Spend(kLook)) return false;
    unasked.push_back(tests);
  }
  bool never = never_met_.Get(tests).value_or(false);
  for (; !unasked.empty(); unasked.pop_back()) {
    const TestId test = unasked.back();
    never = never || (!MayHoldOnFirstTrip(outline_[test]) &&
                      IsImpossible(Contexts::At(test), Contexts::At(outline_[test].parent)));
    if (budget_.exhausted()) break;
    never_met_[test] = never;
  }
  return never;
}

TermId Facts::Settle(TermId id, ContextId context) {
  const Term& term = terms_[id];
  if (term.kind == Kind::kPartial) return IsDefined(term, context) ? terms_.WhereDefined(term) : id;
  const TermId chosen = contexts_.Chosen(id, context);
  return chosen ? chosen : id;
}

bool Facts::IsDefined(const Term& partial, ContextId context) {
  if (partial.hazards == kCrossedClamp) {
    return Ordered(partial.b(), partial.operands[2], {partial.is_signed}, context);
  }
  const Range a = RangeOf(partial.a(), context);
  const Range b = partial.b() ? RangeOf(partial.b(), context) : a;
  return HazardsWith(partial.hazards, partial.op, partial.is_signed, a, b) == 0;
}

Range Facts::Compute(TermId id, ContextId context) {
  const Term& term = terms_[id];
  if (const TermId simpler = Simplify(id, context); simpler != id) return RangeOf(simpler, context);
  if (term.kind == Kind::kMerge || term.Is(Op::kSelect)) {
    Range all = Range::Empty(term.width);
    // The last is often what a variable held before, of which nothing may be known.
    const Alternatives ways = contexts_.AlternativesOf(id);
    for (size_t n = ways.size(); n-- > 0;) {
      const auto& [input, choice] = ways[n];
      const ContextId chosen = contexts_.Assume(context, choice);
      const Range one = RangeOf(input, chosen);
      // Asking whether a case can happen is dear, so only a constant's is asked.
      if (!one.constant() || !IsImpossible(chosen, context)) all = all.Join(one);
      if (all.IsFull()) break;
    }
    return all;
  }
  switch (term.kind) {
    case Kind::kOperation: return OfOperation(id, context);
    case Kind::kFloat: return FromFloats(term, context);
    case Kind::kPhi: return OfPhi(id, context);
    case Kind::kValue:
    case Kind::kMemory:
    case Kind::kInitial: return context ? RangeOf(id, {}) : OfInput(id);
    default: return Range(term.width);
  }
}

Range Facts::OfOperation(TermId id, ContextId context) {
  const Term& term = terms_[id];
  if (IsComparison(term.op)) return OfComparison(term, context);
  const Range a = RangeOf(term.a(), context);
  const Range b = term.b() ? RangeOf(term.b(), context) : Range::Constant(a.width(), 0);
  Range range = Transfer(terms_.OperationOf(term), a, b);
  if (term.op == Op::kAnd &&
      (IsOneBitOf(id, term.a(), context) || IsOneBitOf(id, term.b(), context))) {
    return range.Without(0);
  }
  if (term.op == Op::kOr && terms_.Negates(term.b(), term.a())) {
    // x | -x has every bit from x's lowest upwards.
    return range.Meet(Range::Bits(term.width, 0, a.ones() | (0 - a.ones())));
  }
  if ((term.op != Op::kAdd && term.op != Op::kSub) || terms_.constant(term.b())) return range;
  // Intervals forget that the operands are related.
  for (const bool is_signed : {false, true}) {
    const Stated stated =
        term.op == Op::kSub ? StatedOf(term.b(), term.a(), is_signed, context) : Stated();
    if (stated.Implies(/*strict=*/false)) {
      int least = stated.may_equal ? 0 : 1;
      if (HasRoomBetween(term.b(), term.a(), is_signed, context)) least = 2;
      range = range.Clamp(false, least, a.high(is_signed) - b.low(is_signed));
    }
    Bounds bounds;
    BoundInGap(term, is_signed, context, bounds);
    if (bounds.lower.empty()) continue;
    const auto [lower, above] = bounds.lower[0];
    const auto [upper, below] = bounds.upper[0];
    const Wide least = RangeOf(lower, context).low(is_signed) + (above ? 1 : 0);
    const Wide most = RangeOf(upper, context).high(is_signed) - (below ? 1 : 0);
    range = range.Clamp(is_signed, least, most);
  }
  return range;
}

Range Facts::OfComparison(const Term& term, ContextId context) {
  Range range(1);
  if (term.op == Op::kLess) {
    if (Ordered(term.a(), term.b(), {term.is_signed, true}, context)) range = range.Without(0);
    if (Ordered(term.b(), term.a(), {term.is_signed, false}, context)) range = range.Without(1);
    return range;
  }
  const Range a = RangeOf(term.a(), context);
  return Transfer(terms_.OperationOf(term), a, RangeOf(term.b(), context));
}

// A phi's range has to hold on every trip, so none of the asker's facts may go into it, except
// the hypotheses of an induction over the same trips.
Range Facts::OfPhi(TermId phi, ContextId context) {
  const uint32_t width = terms_[phi].width;
  if (inducting_.size() == kMaxNestedInductions ||
      std::find(inducting_.begin(), inducting_.end(), phi) != inducting_.end()) {
    return Range(width);
  }
  const LoopId loop = outline_[terms_[phi].block].loop;
  ContextId base = contexts_.InductionOver(loop, context);
  if (!base) base = Contexts::At(outline_[loop].back_edge.tests);
  return Remember({phi.index, base.index, kInducted}, width, [&](Range& range) {
    inducting_.push_back(phi);
    range = Induct(phi, base);
    inducting_.pop_back();
  });
}

Range Facts::Induct(TermId phi, ContextId base) {
  const Term& term = terms_[phi];
  const LoopId loop = outline_[term.block].loop;
  const Range entry = RangeOf(lifter_.Entry(phi), Contexts::At(outline_[loop].entry_tests));
  const TermId next = lifter_.Next(phi);
  if (entry.IsFull() || entry.empty() || next == phi) return entry;
  if (!IsRelaxed(outline_.module(), term.value) && (terms_[next].hazards & kTooWide) == 0) {
    return InductWithin(phi, entry, base);
  }
  // At relaxed precision nothing is known of a trip until the phi is guessed to fit 16 bits.
  const Wide low = Lowest(kRelaxedBits, term.is_signed);
  const Wide high = Highest(kRelaxedBits, term.is_signed);
  const auto fits = [&](const Range& range) {
    return HazardsWith(kTooWide, Op::kLet, term.is_signed, range, range) == 0;
  };
  if (term.width > kRelaxedBits && fits(entry)) {
    const ContextId guess =
        contexts_.Induce(contexts_.AssumeWithin(base, phi, term.is_signed, low, high), loop, {});
    const Range range = InductWithin(phi, entry, guess);
    if (fits(range)) return range;
  }
  return InductWithin(phi, entry, base);
}

// Guesses that the phi never goes below its start, or never above, and checks that a trip keeps
// it so. What the next value can be without any guess is a range too.
Range Facts::InductWithin(TermId phi, const Range& entry, ContextId base) {
  const Term& term = terms_[phi];
  const LoopId loop = outline_[term.block].loop;
  const TermId next = lifter_.Next(phi);
  Range range(term.width);
  if (const Term& sum = terms_[next]; sum.Is(Op::kAdd) && (sum.a() == phi || sum.b() == phi)) {
    const TermId step = sum.a() == phi ? sum.b() : sum.a();
    const bool is_constant = terms_.constant(step).has_value();
    const uint64_t zeros =
        RangeOf(step, is_constant ? base : contexts_.Induce(base, loop, {})).zeros();
    const uint64_t kept = zeros & ~(zeros + 1);
    range = Range::Bits(term.width, entry.zeros() & kept, entry.ones() & kept);
  }
  const bool is_signed = term.is_signed;
  bool is_hopeless = false;  // Even with a guess, the next value may be anything.
  for (const bool rises : {true, false}) {
    const Wide start = rises ? entry.low(is_signed) : entry.high(is_signed);
    if (start == (rises ? Lowest(term.width, is_signed) : Highest(term.width, is_signed))) continue;
    const TermId limit = terms_.Constant(term.width, Wrap(term.width, start));
    const TermId past =
        rises ? terms_.Less(phi, limit, is_signed) : terms_.Less(limit, phi, is_signed);
    const Range after = RangeOf(next, contexts_.Induce(base, loop, Fact{past, false}));
    if (after.empty() || (rises ? after.low(is_signed) >= start : after.high(is_signed) <= start)) {
      return range.Meet(entry.Join(after));
    }
    is_hopeless |= after.IsFull();
  }
  if (is_hopeless) return range;
  return range.Meet(entry.Join(RangeOf(next, contexts_.Induce(base, loop, {}))));
}

Range Facts::OfInput(TermId id) {
  const Term& term = terms_[id];
  const auto inflows = lifter_.InflowsOf(id);
  if (!inflows) return OfBuiltin(term);
  Range all = Range::Empty(term.width);
  for (const auto& [inflow, tests] : *inflows) {
    all = all.Join(RangeOf(inflow, Contexts::At(tests)));
    if (all.IsFull()) break;
  }
  return all;
}

}  // namespace loopguard::analysis
