#include "src/analysis/termination.h"

#include <deque>

#include "src/analysis/entry_values.h"
#include "src/analysis/recurrence.h"

namespace loopguard::analysis {
namespace {

std::optional<Proof> ProveNeverRepeats(Trip& trip) {
  Engine& engine = trip.engine();
  // A loop that is never entered does not repeat either. An enclosing `a || b` says nothing of
  // either part, so it has to be held against the loop's own facts, and not they against it.
  const auto is_refuted = [&](Fact fact) {
    return Contexts::Chooses(engine.terms[fact.term]) && engine.facts.Refutes(fact, trip.endless());
  };
  const bool never_repeats = engine.facts.IsImpossible(trip.endless(), trip.entry()) ||
                             engine.contexts.AnyFact(trip.entry(), {}, is_refuted) ||
                             engine.facts.AreNeverPassed(trip.loop().entry_tests);
  return never_repeats ? std::optional(Proof{.max_passes = 0}) : std::nullopt;
}

// Whether the loop has one test, of a stride against a fixed bound, and a step that is constant or
// may be zero. Its end test is exact, and the other rules would hardly prove what that did not,
// unless the loop is never entered.
bool IsPlainStride(Trip& trip) {
  const TestId sole = trip.SoleTest();
  const std::optional<EndTest> end = sole ? trip.EndTestOf(trip.FactOf(sole)) : std::nullopt;
  if (!end || !end->moving) return false;
  const Range step = trip.engine().facts.RangeOf(end->moving->value.step, trip.back());
  return step.constant() || step.Contains(0);
}

std::optional<Proof> TryRules(Trip& trip) {
  if (!trip.loop().back_edge.inst) return Proof{.max_passes = 0};
  const auto first_of = [&](std::initializer_list<std::optional<Proof> (*)(Trip&)> rules) {
    std::optional<Proof> proof;
    for (const auto rule : rules) {
      trip.engine().facts.Refuel();
      proof = rule(trip);
      if (proof || trip.engine().budget.exhausted()) break;
    }
    return proof;
  };
  std::optional<Proof> proof =
      first_of({ProvePlainCount, ProveUnitStep, ProveBorrow, ProveByEndTest});
  if (proof) return proof;
  if (IsPlainStride(trip)) return first_of({ProveNeverRepeats});
  return first_of(
      {ProveFloat, ProveMonotone, ProveDecay, ProveNeverRepeats, ProveWitness, ProveByRunning});
}

std::optional<EntryCheck> CheckSoleTest(Trip& trip) {
  if (trip.engine().budget.exhausted() || !trip.EndsOnlyBySoleTest()) return std::nullopt;
  const TestId sole = trip.SoleTest();
  const Fact fact = trip.FactOf(sole);
  // Either question lifts the values that may be moved.
  if (!trip.EndTestOf(fact) && trip.counters().empty()) return std::nullopt;
  return FindEntryCheck(trip, fact, EntryValues(trip, trip.engine().outline[sole].condition));
}

}  // namespace

Finding Decide(Trip& trip) {
  Finding finding = {TryRules(trip)};
  if (finding.proof) {
    trip.engine().structure.finite[trip.id()] = true;
  } else {
    finding.check = CheckSoleTest(trip);
  }
  finding.is_cut_short = trip.engine().budget.exhausted();
  return finding;
}

void DecideLoops(Structure& structure, absl::FunctionRef<void(Trip&, Finding&)> visit,
                 absl::FunctionRef<bool(LoopId)> wanted) {
  struct Decided {
    Decided(Engine& engine, LoopId loop) : trip(engine, loop) {}
    Trip trip;
    Finding finding;
  };
  Shares shares(structure.outline, structure.budget);
  const List<LoopId>& loops = structure.outline.inner_first();
  for (const LoopId* next = loops.begin(); next != loops.end();) {
    Engine engine(structure);
    std::deque<Decided> round;
    for (Work spent = 0; next != loops.end() && spent < kWorkPerRound; ++next) {
      if (!wanted(*next)) continue;
      Decided& one = round.emplace_back(engine, *next);
      spent += shares.Grant(*next, [&] { one.finding = Decide(one.trip); }) + kWorkToHoldLoop;
    }
    for (auto& [trip, finding] : round) visit(trip, finding);
  }
}

std::optional<EntryCheck> FindEntryCheck(Trip& trip, Fact comparison, const EntryValues& values) {
  if (const std::optional<EndTest> end = trip.EndTestOf(comparison)) {
    return EntryCheck{*end, values.Express(end->ends, kBool)};
  }
  trip.engine().facts.Refuel();
  Recurrences recurrences(trip, &values);
  const std::optional<EndTest> end = recurrences.EndTestOf(comparison);
  if (!end) return std::nullopt;
  return EntryCheck{*end, values.Express(end->ends, kBool, recurrences.to_move())};
}

}  // namespace loopguard::analysis
