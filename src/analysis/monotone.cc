// The rules for counters that move one way and never wrap, and so run out of values.
#include <algorithm>

#include "src/analysis/recurrence.h"
#include "src/analysis/trip.h"

namespace loopguard::analysis {
namespace {

constexpr size_t kMaxPaired = 3;
constexpr size_t kMaxPaths = 32;
constexpr size_t kMaxSplits = 4 * kMaxPaths;

using Paths = std::vector<ContextId>;

// No two trips start with the same values of these counters, so there are at most as many trips as
// there are ways to choose them.
std::optional<uint64_t> CountValues(Trip& trip, const Proof& proof) {
  Engine& engine = trip.engine();
  if (!engine.options.describe) return std::nullopt;
  absl::uint128 count = 1;
  for (const auto& [header, rises, is_signed] : proof.counters) {
    const Range range = engine.facts.RangeOf(header, trip.endless());
    if (range.empty()) return 0;
    Wide stride = 1;
    if (const TermId step = Recurrences(trip).StepOf(header); step && proof.counters.size() == 1) {
      const uint64_t bits = engine.terms.constant(step).value_or(rises ? 1 : UINT64_MAX);
      stride = std::max<uint64_t>(Wrap(range.width(), rises ? bits : 0 - bits), 1);
    }
    count *= absl::uint128(((range.high(is_signed) - range.low(is_signed)) / stride) + 1);
    if (count > UINT64_MAX) return std::nullopt;
  }
  return absl::Uint128Low64(count);
}

// The first merge or select of this trip near the top of a term, which the path has not decided.
TermId OpenChoice(Trip& trip, TermId id, ContextId path, int depth = 3) {
  if (!id || trip.IsInvariant(id)) return {};
  id = trip.engine().facts.Resolve(id, path);
  const Term term = trip.engine().terms[id];
  if (term.kind == Term::Kind::kMerge || term.Is(Op::kSelect)) return id;
  if (depth == 0) return {};
  const TermId first = OpenChoice(trip, term.a(), path, depth - 1);
  return first ? first : OpenChoice(trip, term.b(), path, depth - 1);
}

// The cases of a path by one more choice: of an exit test if `by_tests`, or of a counter's next
// value.
std::optional<Paths> SplitOnce(Trip& trip, ContextId path, bool by_tests) {
  Contexts& contexts = trip.engine().contexts;
  std::optional<Paths> cases;
  const auto split = [&](Fact fact) { return (cases = contexts.Split(fact, path)).has_value(); };
  if (by_tests && contexts.AnyFact(path, trip.entry(), split)) return cases;
  for (const TermId counter : trip.counters()) {
    if (trip.engine().terms[counter].is_float) continue;
    const TermId choice = OpenChoice(trip, trip.engine().lifter.Next(counter), path);
    if (!choice) continue;
    cases.emplace();
    for (const Alternative& one : contexts.AlternativesOf(choice)) {
      cases->push_back(contexts.Assume(path, one.choice));
    }
    break;
  }
  return cases;
}

// Paths that together cover every trip, or nothing if there is no choice to split on.
std::optional<Paths> SplitTrip(Trip& trip, bool by_tests) {
  Paths done;
  Paths open = {trip.endless()};
  size_t splits = 0;
  while (!open.empty()) {
    const ContextId path = open.back();
    open.pop_back();
    const bool has_room = done.size() + open.size() < kMaxPaths && splits < kMaxSplits;
    const std::optional<Paths> cases = has_room ? SplitOnce(trip, path, by_tests) : std::nullopt;
    if (!cases) {
      done.push_back(path);
      continue;
    }
    ++splits;
    for (const ContextId one : *cases) {
      trip.engine().facts.Refuel();
      if (!trip.engine().facts.IsImpossible(one, path)) open.push_back(one);
    }
  }
  return splits == 0 ? std::nullopt : std::optional(done);
}

// If the counter goes back on none of the paths, drops those on which it advances.
bool Advance(Trip& trip, const Proof::Entry& entry, Paths& paths) {
  Facts& facts = trip.engine().facts;
  const TermId next = trip.engine().lifter.Next(entry.header);
  const TermId low = entry.rises ? entry.header : next;
  const TermId high = entry.rises ? next : entry.header;
  Paths stalled;
  for (const ContextId path : paths) {
    if (facts.Ordered(low, high, {entry.is_signed, true}, path)) continue;
    if (paths.size() == 1 || !facts.Ordered(low, high, {entry.is_signed, false}, path))
      return false;
    stalled.push_back(path);
  }
  if (stalled.size() == paths.size()) return false;
  paths = stalled;
  return true;
}

// Finds a lexicographic ranking. A counter that never goes back can advance only so often, so in an
// endless run the paths that advance it would stop being taken, and the rest must then do.
std::optional<Proof> Rank(Trip& trip, Paths paths) {
  Proof proof = {.rule = paths.empty() ? Rule::kNeverRepeats : Rule::kMonotone};
  const auto advance_any = [&] {
    for (const TermId counter : trip.counters()) {
      const Term term = trip.engine().terms[counter];
      if (term.is_float) continue;
      trip.engine().facts.Refuel();
      for (const bool is_signed : {term.is_signed, !term.is_signed}) {
        for (const bool rises : {true, false}) {
          if (!Advance(trip, {counter, rises, is_signed}, paths)) continue;
          proof.counters.push_back({counter, rises, is_signed});
          return true;
        }
      }
    }
    return false;
  };
  while (!paths.empty()) {
    if (!advance_any()) return std::nullopt;
  }
  proof.max_passes = proof.counters.empty() ? 0 : CountValues(trip, proof);
  return proof;
}

// Looks for two counters that start in order and that each trip keeps so, as the ends of a search
// do.
bool FindOrderedPair(Trip& trip) {
  Engine& engine = trip.engine();
  const std::span counters =
      std::span(trip.counters()).first(std::min(trip.counters().size(), kMaxPaired));
  for (const TermId low : counters) {
    for (const TermId high : counters) {
      const Term a = engine.terms[low];
      const Term b = engine.terms[high];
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

// The commonest case of ProveMonotone, which needs no ranges: `i < b` leaves room for `i + 1`,
// whatever b is, and `b < i` for `i - 1`.
std::optional<Proof> ProveUnitStep(Trip& trip) {
  Engine& engine = trip.engine();
  if (trip.tests().empty()) return std::nullopt;
  const Fact fact = trip.FactOf(trip.tests().front());
  const Term test = engine.terms[fact.term];
  if (!test.Is(Op::kLess) || !fact.holds) return std::nullopt;
  for (const bool rises : {true, false}) {
    const TermId counter = rises ? test.a() : test.b();
    if (!trip.IsHeader(counter) || !engine.lifter.IsSteady(counter)) continue;
    if (engine.terms.WithoutAddend(engine.lifter.Next(counter), rises ? 1 : -1) != counter)
      continue;
    Proof proof = {Rule::kMonotone, {{counter, rises, test.is_signed}}};
    proof.max_passes = CountValues(trip, proof);
    return proof;
  }
  return std::nullopt;
}

std::optional<Proof> ProveMonotone(Trip& trip) {
  if (std::optional<Proof> proof = Rank(trip, {trip.endless()})) return proof;
  for (const bool by_tests : {false, true}) {
    const std::optional<Paths> paths = SplitTrip(trip, by_tests);
    if (std::optional<Proof> proof = paths ? Rank(trip, *paths) : std::nullopt) return proof;
  }
  if (!FindOrderedPair(trip)) return std::nullopt;
  return Rank(trip, SplitTrip(trip, false).value_or(Paths{trip.endless()}));
}

// (high, low) is one number that falls by one on each trip, and no trip goes on from zero. This too
// is a case of ProveMonotone, but one that no budget may cut short: it is our own guard.
std::optional<Proof> ProveBorrow(Trip& trip) {
  Engine& engine = trip.engine();
  Terms& terms = engine.terms;
  for (const TestId test : trip.tests()) {
    const Fact fact = trip.FactOf(test);
    const Term both = terms[fact.term];
    if (fact.holds || !both.Is(Op::kAnd)) continue;
    const auto zero_tested = [&](TermId id) {
      const Term equal = terms[id];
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
