#include "src/analysis/results/verdict.h"

#include <algorithm>
#include <utility>

#include "src/analysis/induction/recurrence.h"
#include "src/analysis/results/hint.h"

namespace loopguard::analysis {
namespace {

using Kind = Term::Kind;

Ranking RankingOf(const Engine& engine, const Proof& proof) {
  Ranking ranking = {.rule = *proof.rule, .skips_first_trip = static_cast<bool>(proof.later)};
  for (const Proof::Entry& entry : proof.counters) {
    ranking.counters.push_back({CounterOf(engine, engine.terms[entry.phi]), entry.rises,
                                static_cast<bool>(entry.distance)});
  }
  return ranking;
}

// What a leaf that the exits depend on has to do with the loop's having no proof, if anything.
std::optional<Unknown> Blame(LoopQuery& query, TermId leaf) {
  const Engine& engine = query.engine();
  const Term& term = engine.terms[leaf];
  if (term.kind == Kind::kUndefined || query.IsPhi(leaf))
    return Unknown{Obstacle::kUndefined, query.loop().inst};
  if (IsRelaxed(engine.module, term.write ? term.write : term.value)) {
    return Unknown{Obstacle::kRelaxedPrecision, term.write ? term.write : term.value};
  }
  if (term.kind == Kind::kClobbered) {
    if (!term.write) return Unknown{Obstacle::kBudget, query.loop().inst};
    return Unknown{Obstacle::kCounterWritten, term.write, CounterOf(engine, term)};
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

// Names the likeliest obstacle of a loop with no hint. Nothing here has to be sound.
Unknown Diagnose(LoopQuery& query) {
  Engine& engine = query.engine();
  const LoopOutline& loop = query.loop();
  if (loop.exits.count == 0 && !loop.nested_return) return {Obstacle::kNoExit, loop.inst};
  std::optional<Unknown> blamed;
  for (const TermId leaf : query.unknowns()) {
    const std::optional<Unknown> one = Blame(query, leaf);
    if (one && one->obstacle != Obstacle::kSharedMemory) return *one;
    if (!blamed) blamed = one;
  }
  const InstId exit = loop.exits.count == 0 ? loop.inst : query.exits().front().inst;
  if (query.counters().empty()) return blamed.value_or(Unknown{Obstacle::kNoCounter, exit});

  const TermId phi = query.counters()[0];
  const Counter counter = CounterOf(engine, engine.terms[phi]);
  const Term& next = engine.terms[engine.facts.Resolve(engine.lifter.Next(phi), query.back())];
  if (next.hazards == kTooWide) return {Obstacle::kRelaxedPrecision, next.value, counter};
  if (query.tests().empty()) return {Obstacle::kTestSkipped, exit, counter};
  const InstId branch = engine.outline[query.tests()[0]].branch;
  if (engine.terms[phi].is_float) return {Obstacle::kFloatMayStall, branch, counter};
  if (Recurrences(query).StepOf(phi)) {
    for (const Fact fact : query.comparisons()) {
      if (!engine.lifter.IsWellDefined(fact.term)) return {Obstacle::kUndefined, branch, counter};
    }
    if (blamed) return *blamed;
  } else if (blamed && engine.lifter.Next(phi) == engine.lifter.Peek(blamed->culprit, 0)) {
    return *blamed;
  }
  return {Obstacle::kNoProgress, branch, counter};
}

// Whether an entry check would do, if the loop had no other way out.
bool HasSecondExit(LoopQuery& query) {
  if (query.EndsOnlyBySoleTest()) return false;
  const EntryValues values(query);
  return std::any_of(query.comparisons().begin(), query.comparisons().end(),
                     [&](Fact fact) { return FindEntryCheck(query, fact, values).has_value(); });
}

Unknown WithCulprit(LoopQuery& query, Unknown mended) {
  const LoopOutline& loop = query.loop();
  const bool wraps =
      mended.obstacle == Obstacle::kMayWrap || mended.obstacle == Obstacle::kBoundMoves;
  if (wraps && HasSecondExit(query)) {
    mended.obstacle = Obstacle::kSecondExit;
    mended.culprit = loop.exits.count > 1 ? query.exits().back().inst : InstId();
  } else if (query.tests().size() == 1) {
    mended.culprit = query.engine().outline[query.tests()[0]].branch;
  }
  if (!mended.culprit) mended.culprit = loop.inst;
  return mended;
}

Finite JudgeByProof(LoopQuery& query, const Proof& proof, bool counts_trips) {
  Engine& engine = query.engine();
  Finite finite = {RankingOf(engine, proof)};
  if (!counts_trips) return finite;
  CountTrips(query, proof, finite);
  // Any counter advances on a trip that cannot happen, which is not the reason to give.
  if (proof.rule == Rule::kMonotone && !finite.trips &&
      engine.facts.IsImpossible(query.endless(), query.entry())) {
    finite = {};
    CountTrips(query, Proof::NeverRepeats(), finite);
  }
  return finite;
}

// A comparison that is to fail does so before its counter comes to a value for the second time.
// With several, any one may be the first to fail.
std::optional<uint64_t> MostRepeats(const Engine& engine, const EntryCheck& check) {
  uint32_t width = engine.terms[check.end.counter].width;
  if (check.stays.size() == 1 && check.end.rule == Rule::kOrbit) return width;
  for (const Fact fact : check.stays) {
    const Term& test = engine.terms[fact.term];
    if (test.a()) width = std::max<uint32_t>(width, engine.terms[test.a()].width);
  }
  return width <= 32 ? std::optional(AllOnes(width)) : std::nullopt;
}

Verdict JudgeByCheck(LoopQuery& query, EntryCheck check, Hint hint) {
  const Engine& engine = query.engine();
  const Counter counter = CounterOf(engine, engine.terms[check.end.counter]);
  if (check.CanHold()) {
    return Conditional{{check.end.rule, {{counter}}},
                       std::move(*check.test),
                       std::move(hint),
                       MostRepeats(engine, check)};
  }
  const InstId branch = engine.outline[query.SoleTest()].branch;
  return Unknown{Obstacle::kNeverEnds, branch, counter, std::move(hint)};
}

}  // namespace

Verdict Judge(LoopQuery& query, Finding finding, bool counts_trips) {
  if (finding.proof) return JudgeByProof(query, *finding.proof, counts_trips);
  if (finding.is_cut_short && !(finding.check && finding.check->test)) {
    return Unknown{Obstacle::kBudget, query.loop().inst};
  }
  const bool is_spent = finding.is_cut_short || query.engine().budget.exhausted();
  std::optional<Unknown> mended = is_spent ? std::nullopt : FindHint(query);
  if (finding.check && finding.check->test) {
    return JudgeByCheck(query, std::move(*finding.check),
                        mended ? std::move(mended->hint) : Hint());
  }
  const Unknown unknown = mended ? WithCulprit(query, *std::move(mended)) : Diagnose(query);
  return query.engine().budget.exhausted() ? Unknown{Obstacle::kBudget, query.loop().inst}
                                           : unknown;
}

}  // namespace loopguard::analysis
