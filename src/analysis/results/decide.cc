#include "src/analysis/results/decide.h"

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
  return TryRules(query, Attempt::kThorough);
}

std::optional<EntryCheck> CheckSoleTest(LoopQuery& query) {
  if (query.engine().budget.exhausted() || !query.EndsOnlyBySoleTest()) return std::nullopt;
  const TestId sole = query.SoleTest();
  const Fact fact = query.FactOf(sole);
  // Either question lifts the values that may be moved.
  if (!query.EndTestOf(fact) && query.counters().empty()) return std::nullopt;
  return FindEntryCheck(query, fact, EntryValues(query, query.engine().outline[sole].condition));
}

}  // namespace

Finding Decide(LoopQuery& query) {
  Finding finding = {Prove(query)};
  if (finding.proof) {
    query.engine().structure.finite[query.id()] = true;
  } else {
    finding.check = CheckSoleTest(query);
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
    return EntryCheck{*end, values.Express(end->ends, kBool)};
  }
  Recurrences recurrences(query, &values);
  const std::optional<EndTest> end = recurrences.EndTestOf(comparison);
  if (!end) return std::nullopt;
  return EntryCheck{*end, values.Express(end->ends, kBool, recurrences.to_move())};
}

}  // namespace loopguard::analysis
