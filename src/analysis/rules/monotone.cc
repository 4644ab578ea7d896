// The rule for counters that move one way and never wrap, and so run out of values.
#include <algorithm>

#include "src/analysis/induction/paths.h"
#include "src/analysis/induction/recurrence.h"
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

Move MoveOf(Engine& engine, const Proof::Entry& entry, ContextId path) {
  const TermId next = engine.lifter.Next(entry.phi);
  const TermId low = entry.rises ? entry.phi : next;
  const TermId high = entry.rises ? next : entry.phi;
  if (!engine.facts.Ordered(low, high, {entry.is_signed, false}, path)) return Move::kAny;
  return engine.facts.Ordered(low, high, {entry.is_signed, true}, path) ? Move::kAdvances
                                                                        : Move::kMayStall;
}

// Finds a lexicographic ranking. A counter that never goes back can advance only so often, so in an
// endless run the paths that advance it would stop being taken, and the rest must then do.
std::optional<Proof> Rank(LoopQuery& query, Paths::Detail detail) {
  Paths paths(query, detail);
  Proof proof;
  const auto advance_any = [&] {
    for (const TermId counter : query.counters()) {
      const Term& term = query.engine().terms[counter];
      const auto is_it = [&](const Proof::Entry& entry) { return entry.phi == counter; };
      if (term.is_float || std::any_of(proof.counters.begin(), proof.counters.end(), is_it))
        continue;
      for (const bool is_signed : {term.is_signed, !term.is_signed}) {
        for (const bool rises : {true, false}) {
          const Proof::Entry entry = {counter, rises, is_signed};
          const auto move = [&](ContextId path) { return MoveOf(query.engine(), entry, path); };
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
  if (proof.counters.empty()) return Proof::NeverRepeats();
  return proof;
}

// Looks for two counters that start in order and that each trip keeps so, as the ends of a search
// do.
bool FindOrderedPair(LoopQuery& query) {
  Engine& engine = query.engine();
  const std::span counters = query.counters().first(std::min(query.counters().size(), kMaxPaired));
  for (const TermId low : counters) {
    for (const TermId high : counters) {
      const Term& a = engine.terms[low];
      const Term& b = engine.terms[high];
      if (low == high || a.is_float || b.is_float || a.width != b.width || a.width == 1) continue;

      const Fact in_order = {engine.terms.Less(high, low, a.is_signed), false};
      const auto holds = [&](TermId (Lifter::*at)(TermId), ContextId context) {
        const TermId first = (engine.lifter.*at)(low);
        return engine.facts.Ordered(first, (engine.lifter.*at)(high), {a.is_signed}, context);
      };
      if (holds(&Lifter::Entry, query.entry()) &&
          holds(&Lifter::Next, engine.contexts.Induce(query.back(), query.id(), in_order))) {
        query.Strengthen(in_order);
        return true;
      }
    }
  }
  return false;
}

// The common case, which needs no ranges: `i < b` leaves room for `i + 1`,
// whatever b is, and `b < i` for `i - 1`.
std::optional<Proof> ProveUnitStep(LoopQuery& query) {
  Engine& engine = query.engine();
  if (query.tests().empty()) return std::nullopt;
  const Fact fact = query.FactOf(query.tests().front());
  const Term& test = engine.terms[fact.term];
  if (!test.Is(Op::kLess) || !fact.holds) return std::nullopt;
  for (const bool rises : {true, false}) {
    const TermId counter = rises ? test.a() : test.b();
    if (!query.IsPhi(counter) || !engine.lifter.IsWellDefined(counter)) continue;
    if (engine.terms.WithoutAddend(engine.lifter.Next(counter), rises ? 1 : -1) != counter)
      continue;
    return Proof{{{counter, rises, test.is_signed}}};
  }
  return std::nullopt;
}

std::optional<Proof> ProveByRanking(LoopQuery& query) {
  for (const Paths::Detail detail : {Paths::Detail::kCoarse, Paths::Detail::kFine}) {
    if (std::optional<Proof> proof = Rank(query, detail)) return proof;
  }
  return FindOrderedPair(query) ? Rank(query, Paths::Detail::kFine) : std::nullopt;
}

// No two trips start with the same values of these counters, so there are at most as many trips as
// there are ways to choose them.
std::optional<uint64_t> CountValues(LoopQuery& query, const Proof& proof) {
  Engine& engine = query.engine();
  absl::uint128 count = 1;
  for (const auto& [phi, rises, is_signed] : proof.counters) {
    const Range range = engine.facts.RangeOf(phi, query.endless());
    if (range.empty()) return 0;
    Wide stride = 1;
    if (const TermId step = Recurrences(query).StepOf(phi); step && proof.counters.size() == 1) {
      const uint64_t bits = engine.terms.constant(step).value_or(rises ? 1 : UINT64_MAX);
      stride = std::max<uint64_t>(Wrap(range.width(), rises ? bits : 0 - bits), 1);
    }
    count *= absl::uint128(((range.high(is_signed) - range.low(is_signed)) / stride) + 1);
    if (count > UINT64_MAX) return std::nullopt;
  }
  return absl::Uint128Low64(count);
}

}  // namespace

std::optional<Proof> ProveMonotone(LoopQuery& query, Attempt attempt) {
  std::optional<Proof> proof =
      attempt == Attempt::kQuick ? ProveUnitStep(query) : ProveByRanking(query);
  if (proof && !proof->counters.empty()) {
    proof->find_max_repeats = [&query](const Proof& found) { return CountValues(query, found); };
  }
  return proof;
}

}  // namespace loopguard::analysis
