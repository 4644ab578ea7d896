#include "src/analysis/verdict.h"

#include <utility>

#include "src/analysis/recurrence.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

Ranking RankingOf(const Engine& engine, const Proof& proof) {
  Ranking ranking = {proof.rule};
  for (const Proof::Entry& entry : proof.counters) {
    ranking.counters.push_back({CounterOf(engine, engine.terms[entry.header]), entry.rises});
  }
  return ranking;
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
  if (loop.exits.count == 0 && !loop.nested_return) return {Obstacle::kNoExit, loop.inst};
  std::optional<Unknown> blamed;
  for (const TermId leaf : trip.unknowns()) {
    const std::optional<Unknown> one = Blame(trip, leaf);
    if (one && one->obstacle != Obstacle::kSharedMemory) return *one;
    if (!blamed) blamed = one;
  }
  const InstId exit = loop.exits.count == 0 ? loop.inst : trip.exits().front().inst;
  if (trip.counters().empty()) return blamed.value_or(Unknown{Obstacle::kNoCounter, exit});

  const TermId header = trip.counters()[0];
  const Counter counter = CounterOf(engine, engine.terms[header]);
  if (trip.tests().empty()) return {Obstacle::kTestSkipped, exit, counter};
  const InstId branch = engine.outline[trip.tests()[0]].branch;
  if (engine.terms[header].is_float) return {Obstacle::kFloatMayStall, branch, counter};
  if (Recurrences(trip).StepOf(header)) {
    for (const Fact fact : trip.comparisons()) {
      const Term& test = engine.terms[fact.term];
      if (test.a() == header || test.b() == header) return {Obstacle::kBoundMoves, branch, counter};
    }
    if (blamed) return *blamed;
  } else if (blamed && engine.lifter.Next(header) == engine.lifter.Peek(blamed->culprit, 0)) {
    return *blamed;
  }
  return {Obstacle::kNoProgress, branch, counter};
}

// The obstacle of a loop with no sole test, if an entry check would otherwise do.
std::optional<Unknown> BlameSecondExit(Trip& trip) {
  const Engine& engine = trip.engine();
  if (trip.EndsOnlyBySoleTest() || trip.comparisons().empty() || trip.counters().empty())
    return std::nullopt;
  const EntryValues values(trip);
  for (const Fact fact : trip.comparisons()) {
    const std::optional<EntryCheck> check = FindEntryCheck(trip, fact, values);
    if (!check) continue;
    const InstId exit = trip.loop().exits.count > 1 ? trip.exits().back().inst : trip.loop().inst;
    return Unknown{Obstacle::kSecondExit, exit,
                   CounterOf(engine, engine.terms[check->end.counter])};
  }
  return std::nullopt;
}

Finite JudgeByProof(Trip& trip, const Proof& proof) {
  Engine& engine = trip.engine();
  Finite finite = {RankingOf(engine, proof)};
  if (!engine.options.describe) return finite;
  CountTrips(trip, proof, finite);
  // Any counter advances on a trip that cannot happen, which is not the reason to give.
  engine.facts.Refuel();
  if (proof.rule == Rule::kMonotone && !finite.trips &&
      engine.facts.IsImpossible(trip.endless(), trip.entry())) {
    finite = {};
    CountTrips(trip, {.max_passes = 0}, finite);
  }
  return finite;
}

Verdict JudgeByCheck(Trip& trip, EntryCheck check) {
  const Engine& engine = trip.engine();
  const Counter counter = CounterOf(engine, engine.terms[check.end.counter]);
  if (check.CanPass()) return Conditional{{check.end.rule, {{counter}}}, std::move(*check.test)};
  const InstId branch = engine.outline[trip.SoleTest()].branch;
  return Unknown{check.test ? Obstacle::kNeverEnds : Obstacle::kBoundMoves, branch, counter};
}

}  // namespace

Verdict Judge(Trip& trip, Finding finding) {
  if (finding.proof) return JudgeByProof(trip, *finding.proof);
  if (finding.is_cut_short && !(finding.check && finding.check->test)) {
    return Unknown{Obstacle::kBudget, trip.loop().inst};
  }
  if (finding.check) return JudgeByCheck(trip, std::move(*finding.check));
  const std::optional<Unknown> blamed = BlameSecondExit(trip);
  const Unknown unknown = blamed ? *blamed : Diagnose(trip);
  return trip.engine().budget.exhausted() ? Unknown{Obstacle::kBudget, trip.loop().inst} : unknown;
}

}  // namespace loopguard::analysis
