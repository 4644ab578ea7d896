// The rules for counters that move one way and never wrap, and so run out of values.
#include <algorithm>

#include "src/analysis/paths.h"
#include "src/analysis/trip.h"

namespace loopguard::analysis {
namespace {

constexpr size_t kMaxPaired = 3;

Move MoveOf(Engine& engine, const Proof::Entry& entry, ContextId path) {
  const TermId next = engine.lifter.Next(entry.header);
  const TermId low = entry.rises ? entry.header : next;
  const TermId high = entry.rises ? next : entry.header;
  if (!engine.facts.Ordered(low, high, {entry.is_signed, false}, path)) return Move::kAny;
  return engine.facts.Ordered(low, high, {entry.is_signed, true}, path) ? Move::kAdvances
                                                                        : Move::kMayStall;
}

// Finds a lexicographic ranking. A counter that never goes back can advance only so often, so in an
// endless run the paths that advance it would stop being taken, and the rest must then do.
std::optional<Proof> Rank(Trip& trip, Paths::Detail detail) {
  Paths paths(trip, detail);
  Proof proof = {Rule::kMonotone};
  const auto advance_any = [&] {
    for (const TermId counter : trip.counters()) {
      const Term& term = trip.engine().terms[counter];
      const auto is_it = [&](const Proof::Entry& entry) { return entry.header == counter; };
      if (term.is_float || std::any_of(proof.counters.begin(), proof.counters.end(), is_it))
        continue;
      for (const bool is_signed : {term.is_signed, !term.is_signed}) {
        for (const bool rises : {true, false}) {
          const Proof::Entry entry = {counter, rises, is_signed};
          const auto move = [&](ContextId path) { return MoveOf(trip.engine(), entry, path); };
          if (!paths.DropAdvancing(counter, move)) continue;
          proof.counters.push_back(entry);
          return true;
        }
      }
    }
    return false;
  };
  while (!paths.empty() && advance_any()) {
  }
  if (!paths.AreImpossible()) return std::nullopt;
  if (proof.counters.empty()) return Proof{.max_passes = 0};
  return proof;
}

// Looks for two counters that start in order and that each trip keeps so, as the ends of a search
// do.
bool FindOrderedPair(Trip& trip) {
  Engine& engine = trip.engine();
  const std::span counters = trip.counters().first(std::min(trip.counters().size(), kMaxPaired));
  for (const TermId low : counters) {
    for (const TermId high : counters) {
      const Term& a = engine.terms[low];
      const Term& b = engine.terms[high];
      if (low == high || a.is_float || b.is_float || a.width != b.width || a.width == 1) continue;

      engine.facts.Refuel();
      const Fact in_order = {engine.terms.Less(high, low, a.is_signed), false};
      const auto holds = [&](TermId (Lifter::*at)(TermId), ContextId context) {
        const TermId first = (engine.lifter.*at)(low);
        return engine.facts.Ordered(first, (engine.lifter.*at)(high), {a.is_signed}, context);
      };
      if (holds(&Lifter::Entry, trip.entry()) &&
          holds(&Lifter::Next, engine.contexts.Induce(trip.back(), trip.id(), in_order))) {
        trip.Strengthen(in_order);
        return true;
      }
    }
  }
  return false;
}

}  // namespace

// A common case of ProveMonotone, which needs no ranges: `i < b` leaves room for `i + 1`,
// whatever b is, and `b < i` for `i - 1`.
std::optional<Proof> ProveUnitStep(Trip& trip) {
  Engine& engine = trip.engine();
  if (trip.tests().empty()) return std::nullopt;
  const Fact fact = trip.FactOf(trip.tests().front());
  const Term& test = engine.terms[fact.term];
  if (!test.Is(Op::kLess) || !fact.holds) return std::nullopt;
  for (const bool rises : {true, false}) {
    const TermId counter = rises ? test.a() : test.b();
    if (!trip.IsHeader(counter) || !engine.lifter.IsSteady(counter)) continue;
    if (engine.terms.WithoutAddend(engine.lifter.Next(counter), rises ? 1 : -1) != counter)
      continue;
    return Proof{Rule::kMonotone, {{counter, rises, test.is_signed}}};
  }
  return std::nullopt;
}

std::optional<Proof> ProveMonotone(Trip& trip) {
  for (const Paths::Detail detail : {Paths::Detail::kCoarse, Paths::Detail::kFine}) {
    if (std::optional<Proof> proof = Rank(trip, detail)) return proof;
  }
  return FindOrderedPair(trip) ? Rank(trip, Paths::Detail::kFine) : std::nullopt;
}

// (high, low) is one number that falls by one on each trip, and no trip goes on from zero. This too
// is a case of ProveMonotone, but one that no budget may cut short: it is our own guard.
std::optional<Proof> ProveBorrow(Trip& trip) {
  Engine& engine = trip.engine();
  Terms& terms = engine.terms;
  for (const TestId test : trip.tests()) {
    if (engine.budget.exhausted()) break;
    const Fact fact = trip.FactOf(test);
    const Term& both = terms[fact.term];
    if (fact.holds || !both.Is(Op::kAnd)) continue;
    const auto zero_tested = [&](TermId id) {
      const Term& equal = terms[id];
      const bool matches = equal.Is(Op::kEqual) && terms.constant(equal.b()) == 0 &&
                           trip.IsHeader(equal.a()) && engine.lifter.IsSteady(equal.a());
      return matches ? equal.a() : TermId();
    };
    const TermId first = zero_tested(both.a());
    const TermId second = zero_tested(both.b());
    if (!first || !second) continue;
    for (const auto& [low, high] : {std::pair{first, second}, std::pair{second, first}}) {
      const TermId ones = terms.Constant(terms[low].width, UINT64_MAX);
      const TermId lowered = terms.Make(Op::kAdd, low, ones);
      const TermId none = terms.Constant(terms[high].width, 0);
      const TermId one = terms.Constant(terms[high].width, 1);
      const TermId borrow = terms.Select(none, one, terms.Make(Op::kEqual, lowered, ones));
      if (engine.lifter.Next(low) != lowered) continue;
      if (engine.lifter.Next(high) != terms.Make(Op::kSub, high, borrow)) continue;
      Proof proof = {Rule::kBorrow, {{high}, {low}}};
      const auto start = [&](TermId word) { return terms.constant(engine.lifter.Entry(word)); };
      if (start(high) && start(low) && terms[low].width + terms[high].width <= 64) {
        proof.max_passes = (*start(high) << terms[low].width) | *start(low);
      }
      return proof;
    }
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
