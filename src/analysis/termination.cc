#include "src/analysis/termination.h"

#include <algorithm>

#include "src/analysis/entry_values.h"
#include "src/analysis/recurrence.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

std::optional<Proof> ProveNeverRepeats(Trip& trip) {
  // Up to the root: a loop that is never entered does not repeat either.
  if (!trip.engine().facts.IsImpossible(trip.endless(), {})) return std::nullopt;
  return Proof{.max_passes = 0};
}

// Whether the loop has one test, of a stride against a fixed bound, and a step that is constant or
// may be zero. Its end test is exact, and the other rules would hardly prove what that did not.
bool IsPlainStride(Trip& trip) {
  const TestId sole = trip.SoleTest();
  const auto moving = sole ? Recurrences(trip).Match(trip.FactOf(sole)) : std::nullopt;
  if (!moving) return false;
  const Range step = trip.engine().facts.RangeOf(moving->value.step, trip.back());
  return step.constant() || step.Contains(0);
}

std::optional<Proof> TryRules(Trip& trip) {
  if (!trip.loop().back_edge.inst) return Proof{.max_passes = 0};
  const auto first_of = [&](std::initializer_list<std::optional<Proof> (*)(Trip&)> rules) {
    std::optional<Proof> proof;
    for (const auto rule : rules) {
      trip.engine().facts.Refuel();
      proof = rule(trip);
      if (proof) break;
    }
    return proof;
  };
  std::optional<Proof> proof = first_of({ProveUnitStep, ProveBorrow, ProveByEndTest});
  if (proof || IsPlainStride(trip)) return proof;
  return first_of(
      {ProveFloat, ProveMonotone, ProveDecay, ProveNeverRepeats, ProveWitness, ProveByRunning});
}

Ranking RankingOf(const Engine& engine, const Proof& proof) {
  Ranking ranking = {proof.rule};
  for (const Proof::Entry& entry : proof.counters) {
    ranking.counters.push_back({CounterOf(engine, engine.terms[entry.header]), entry.rises});
  }
  return ranking;
}

std::optional<uint64_t> CountPasses(Trip& trip, Fact fact) {
  trip.engine().facts.Refuel();
  for (const auto count : {CountStridePasses, CountFloatPasses, CountByRunning}) {
    if (const std::optional<uint64_t> passes = count(trip, fact)) return passes;
  }
  return std::nullopt;
}

void CountTrips(Trip& trip, const Proof& proof, Finite& finite) {
  const Engine& engine = trip.engine();
  const BlockId continuing = LoopView(engine.module, trip.loop().inst).continuing();
  const auto in_continuing = [&](InstId inst) {
    return engine.outline.position(inst) > engine.outline[continuing].begin;
  };
  if (!trip.loop().back_edge.inst) {
    finite.max_trips = engine.outline[continuing].join.count == 0 ? 0 : 1;
  } else if (const TestId sole = trip.SoleTest()) {
    const uint64_t last = in_continuing(engine.outline[sole].branch) ? 1 : 0;
    const std::optional<uint64_t> passes = CountPasses(trip, trip.FactOf(sole));
    if (passes && *passes <= UINT64_MAX - last) finite.max_trips = finite.trips = *passes + last;
  }
  if (!finite.max_trips) {
    // A last trip may enter the continuing block and not come out at the back edge.
    const bool may_stop_short =
        engine.outline[continuing].join.common != trip.loop().back_edge.tests ||
        (engine.module.dialect() == Dialect::kSpirv &&
         (engine.effects.behaviors(trip.id()) & kMayReturn) != 0) ||
        (engine.effects.behaviors(trip.id()) & kMayTerminate) != 0;
    const uint64_t more = (may_stop_short ? 1 : 0) + (trip.looks_ahead() ? 1 : 0);
    const auto limit = [&](std::optional<uint64_t> passes) {
      if (!passes || *passes > UINT64_MAX - more) return;
      finite.max_trips = std::min(finite.max_trips.value_or(UINT64_MAX), *passes + more);
    };
    limit(proof.max_passes);
    for (const Fact fact : trip.comparisons()) limit(CountPasses(trip, fact));
  }
  if (finite.max_trips == 0) finite.trips = 0;
}

struct EntryCheck {
  EndTest end;
  std::optional<EntryExpression> test;
};

// For the first comparison that has an exact end test, once what can be moved is moved.
std::optional<EntryCheck> FindEntryCheck(Trip& trip, std::span<const Fact> facts, ValueId test) {
  Engine& engine = trip.engine();
  if (facts.empty() || trip.counters().empty()) return std::nullopt;
  const EntryValues values(
      trip, OwnInstructions(engine.module, LoopView(engine.module, trip.loop().inst)), test);
  for (const Fact fact : facts) {
    engine.facts.Refuel();
    Recurrences recurrences(trip, &values);
    if (const std::optional<EndTest> end = recurrences.EndTestOf(fact)) {
      return EntryCheck{*end, values.Express(end->ends, kBool, recurrences.to_move())};
    }
  }
  return std::nullopt;
}

// What a leaf that the exits depend on has to do with the loop's having no proof, if anything.
std::optional<Unknown> Blame(Trip& trip, TermId leaf) {
  const Engine& engine = trip.engine();
  const Term& term = engine.terms[leaf];
  if (term.kind == Kind::kUndefined || trip.IsHeader(leaf))
    return Unknown{Obstacle::kUndefined, trip.loop().inst};
  if (term.kind == Kind::kClobbered) {
    const InstId write(static_cast<uint32_t>(term.bits));
    if (!write) return Unknown{Obstacle::kBudget, trip.loop().inst};
    return Unknown{Obstacle::kCounterWritten, write, CounterOf(engine, term)};
  }
  const Op op = engine.module.op(term.value);
  if (term.kind != Kind::kValue || !Has(op, kReads) || op == Op::kCall) return std::nullopt;
  const bool loads = op == Op::kLoad || op == Op::kLoadLane;
  const bool is_shared =
      loads ? engine.effects.StorageOf(MemoryView(engine.module, term.value).pointer()) ==
                  Storage::kShared
            : Has(op, kWrites);
  return is_shared ? std::optional(Unknown{Obstacle::kSharedMemory, term.value}) : std::nullopt;
}

// Names the likeliest obstacle. Nothing here has to be sound.
Unknown Diagnose(Trip& trip) {
  Engine& engine = trip.engine();
  const LoopOutline& loop = trip.loop();
  if (loop.exits.empty() && !loop.nested_return) return {Obstacle::kNoExit, loop.inst};
  std::optional<Unknown> blamed;
  for (const TermId leaf : trip.unknowns()) {
    const std::optional<Unknown> one = Blame(trip, leaf);
    if (one && one->obstacle != Obstacle::kSharedMemory) return *one;
    if (!blamed) blamed = one;
  }
  const InstId exit = loop.exits.empty() ? loop.inst : loop.exits[0].inst;
  if (trip.counters().empty()) return blamed.value_or(Unknown{Obstacle::kNoCounter, exit});

  const TermId header = trip.counters()[0];
  const Counter counter = CounterOf(engine, engine.terms[header]);
  if (trip.tests().empty()) return {Obstacle::kTestSkipped, exit, counter};
  const InstId branch = engine.outline[trip.tests()[0]].branch;
  if (engine.terms[header].is_float) return {Obstacle::kFloatMayStall, branch, counter};
  if (Recurrences(trip).StepOf(header)) {
    for (const Fact fact : trip.comparisons()) {
      const Term test = engine.terms[fact.term];
      if (test.a() == header || test.b() == header) return {Obstacle::kBoundMoves, branch, counter};
    }
    if (blamed) return *blamed;
  } else if (blamed && engine.lifter.Next(header) == engine.lifter.Peek(blamed->culprit, 0)) {
    return *blamed;
  }
  return {Obstacle::kNoProgress, branch, counter};
}

Verdict JudgeUnproven(Trip& trip) {
  Engine& engine = trip.engine();
  const TestId sole = trip.SoleTest();
  const Fact only = sole ? trip.FactOf(sole) : Fact();
  const std::optional<EntryCheck> check =
      FindEntryCheck(trip, sole ? std::span(&only, 1) : std::span<const Fact>(trip.comparisons()),
                     engine.outline[sole].condition);
  if (!check) return Diagnose(trip);
  const Counter counter = CounterOf(engine, engine.terms[check->end.counter]);
  if (!sole) {
    const std::vector<Site>& exits = trip.loop().exits;
    return Unknown{Obstacle::kSecondExit, exits.size() > 1 ? exits.back().inst : trip.loop().inst,
                   counter};
  }
  const InstId branch = engine.outline[sole].branch;
  if (!check->test) return Unknown{Obstacle::kBoundMoves, branch, counter};
  if (check->test->constant() == 0) return Unknown{Obstacle::kNeverEnds, branch, counter};
  return Conditional{{check->end.rule, {{counter}}}, *check->test};
}

}  // namespace

std::optional<Proof> Prove(Trip& trip) {
  std::optional<Proof> proof = TryRules(trip);
  if (proof) trip.engine().contexts.SetFinite(trip.id());
  return proof;
}

Verdict Judge(Trip& trip, const std::optional<Proof>& proof) {
  if (!proof) return JudgeUnproven(trip);
  Finite finite = {RankingOf(trip.engine(), *proof)};
  if (trip.engine().options.describe) CountTrips(trip, *proof, finite);
  return finite;
}

}  // namespace loopguard::analysis
