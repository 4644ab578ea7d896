#include "src/analysis/results/decide.h"

#include <algorithm>
#include <deque>

#include "src/analysis/induction/entry_values.h"
#include "src/analysis/induction/recurrence.h"
#include "src/analysis/results/shares.h"

namespace loopguard::analysis {
namespace {

// Whether the loop has one test, of a stride against a fixed bound, and a step that is constant or
// may be zero. Its end test is exact, and the other rules would hardly prove what that did not,
// unless the loop is never entered.
bool IsPlainStride(LoopQuery& query) {
  const TestId sole = query.SoleTest();
  const std::optional<EndTest> end = sole ? query.EndTestOf(query.FactOf(sole)) : std::nullopt;
  if (!end || !end->moving) return false;
  const Range step = query.engine().facts.RangeOf(end->moving->value.step, query.back());
  return step.constant() || step.Contains(0);
}

std::optional<Proof> TryRules(LoopQuery& query, Attempt attempt) {
  for (const RuleRow& row : kRules) {
    if (query.engine().budget.exhausted()) break;
    if (std::optional<Proof> proof = row.prove(query, attempt)) {
      proof->rule = proof->rule.value_or(row.rule);
      return proof;
    }
  }
  return std::nullopt;
}

std::optional<Proof> Prove(LoopQuery& query) {
  if (!query.loop().back_edge.inst) return Proof::NeverRepeats();
  if (std::optional<Proof> proof = TryRules(query, Attempt::kQuick)) return proof;
  if (IsPlainStride(query)) return ProveNeverRepeats(query, Attempt::kThorough);
  if (std::optional<Proof> proof = TryRules(query, Attempt::kThorough)) return proof;
  if (query.engine().budget.exhausted() || !query.Relate()) return std::nullopt;
  const std::optional<Proof> proof = TryRules(query, Attempt::kQuick);
  return proof ? proof : TryRules(query, Attempt::kThorough);
}

std::optional<EntryCheck> CheckSoleTest(LoopQuery& query) {
  if (query.engine().budget.exhausted() || !query.EndsOnlyBySoleTest()) return std::nullopt;
  const TestId sole = query.SoleTest();
  const Fact fact = query.FactOf(sole);
  // Either question lifts the values that may be moved.
  if (!query.EndTestOf(fact) && query.counters().empty()) return std::nullopt;
  return FindEntryCheck(query, fact, EntryValues(query, {&sole, 1}));
}

// Whether no exit can be taken while all these facts hold.
bool KeepInLoop(LoopQuery& query, std::span<const Fact> facts) {
  Engine& engine = query.engine();
  for (const Site& exit : query.exits()) {
    ContextId leaves = Contexts::At(exit.tests);
    for (const Fact fact : facts) leaves = engine.contexts.Assume(leaves, fact);
    if (!engine.facts.IsImpossible(leaves, query.entry())) return false;
  }
  return true;
}

// Each fact of the back edge has to hold for the loop to go on. If those that are fixed or have an
// end test are also enough for that, it ends exactly when one of them fails.
std::optional<EntryCheck> CheckAllTests(LoopQuery& query) {
  Engine& engine = query.engine();
  if (engine.budget.exhausted() || !query.EndsOnlyByExits() ||
      query.loop().exits.count > kMaxExits || query.tests().size() > kNearTests) {
    return std::nullopt;
  }
  absl::InlinedVector<Fact, 8> facts;
  engine.contexts.AnyFact(query.back(), query.entry(), [&](Fact fact) {
    if (fact.edge == 0) facts.push_back(fact);
    return facts.size() == kMaxComparisons;
  });
  const auto is_integer = [&](TermId counter) { return !engine.terms[counter].is_float; };
  if (std::ranges::none_of(query.counters(), is_integer)) return std::nullopt;

  const EntryValues values(query, query.tests());
  Recurrences recurrences(query, &values);
  std::optional<EndTest> first;
  absl::InlinedVector<Fact, 2> stays;
  ContextId staying = query.entry();
  TermId ends = engine.terms.Bool(false);
  for (const Fact fact : facts) {
    if (engine.contexts.States(staying, fact)) continue;
    TermId fails;
    if (const std::optional<EndTest> end = recurrences.EndTestOf(fact)) {
      if (!first) first = end;
      fails = end->ends;
    } else if (recurrences.IsFixed(fact.term) && values.Express(fact.term, kBool)) {
      fails = fact.holds ? engine.terms.Not(fact.term) : fact.term;
    } else {
      continue;
    }
    stays.push_back(fact);
    staying = engine.contexts.Assume(staying, fact);
    ends = engine.terms.Make(Op::kOr, ends, fails);
  }
  if (!first || !KeepInLoop(query, stays)) return std::nullopt;
  const EntryCheck check = {*first, values.Express(ends, kBool, recurrences.to_move()), stays};
  return check.CanHold() ? std::optional(check) : std::nullopt;
}

}  // namespace

Finding Decide(LoopQuery& query) {
  Finding finding = {Prove(query)};
  if (finding.proof) {
    query.engine().structure.finite[query.id()] = true;
  } else {
    finding.check = CheckSoleTest(query);
    if (!finding.check) finding.check = CheckAllTests(query);
  }
  finding.is_cut_short = query.engine().budget.exhausted();
  return finding;
}

void DecideLoops(Structure& structure, absl::FunctionRef<void(LoopQuery&, Finding&)> visit,
                 absl::FunctionRef<bool(LoopId)> wanted) {
  struct Decided {
    Decided(Engine& engine, LoopId loop) : query(engine, loop) {}
    LoopQuery query;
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
      spent += shares.Grant(*next, [&] { one.finding = Decide(one.query); }) + kWorkToHoldLoop;
    }
    for (auto& [query, finding] : round) visit(query, finding);
  }
}

std::optional<EntryCheck> FindEntryCheck(LoopQuery& query, Fact comparison,
                                         const EntryValues& values) {
  if (const std::optional<EndTest> end = query.EndTestOf(comparison)) {
    return EntryCheck{*end, values.Express(end->ends, kBool), {comparison}};
  }
  Recurrences recurrences(query, &values);
  const std::optional<EndTest> end = recurrences.EndTestOf(comparison);
  if (!end) return std::nullopt;
  return EntryCheck{*end, values.Express(end->ends, kBool, recurrences.to_move()), {comparison}};
}

}  // namespace loopguard::analysis
