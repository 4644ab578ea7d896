#include "src/analysis/induction/loop_query.h"

#include <algorithm>
#include <utility>

#include "src/analysis/induction/recurrence.h"

namespace loopguard::analysis {

LoopQuery::LoopQuery(Engine& engine, LoopId id)
    : engine_(engine), id_(id), loop_(engine.outline[id]) {
  if (!loop_.back_edge.inst) return;
  for (TestId test = loop_.back_edge.tests; test != loop_.entry_tests;
       test = engine.outline[test].parent) {
    tests_.push_back(test);
  }
  std::reverse(tests_.begin(), tests_.end());
}

Fact LoopQuery::FactOf(TestId test) const {
  const Test& record = engine_.outline[test];
  const TermId condition = engine_.lifter.Condition(record);
  const Term& term = engine_.terms[condition];
  return term.Is(Op::kNot) ? Fact{term.a(), !record.holds} : Fact{condition, record.holds};
}

ContextId LoopQuery::back() {
  if (!back_) {
    back_ = engine_.contexts.WithSecondOperands(Contexts::At(loop_.back_edge.tests), entry());
    // The loop's first tests must not drop out of sight behind many early exits.
    for (size_t n = 0; tests_.size() > kNearTests && n < kNearTests / 4; ++n) {
      back_ = engine_.contexts.Assume(*back_, FactOf(tests_[n]));
    }
  }
  return *back_;
}

ContextId LoopQuery::endless() {
  if (endless_) return *endless_;
  endless_ = back();
  Terms& terms = engine_.terms;
  engine_.contexts.AnyFact(back(), entry(), [&](Fact fact) {
    const Term& term = terms[fact.term];
    if (fact.edge != 0) return false;
    TermId next;
    if (IsPhi(fact.term)) {
      next = engine_.lifter.Next(fact.term);
    } else if (term.Is(Op::kEqual) && IsPhi(term.a()) && terms.constant(term.b())) {
      const TermId flag = engine_.lifter.Next(term.a());
      const bool is_flag = terms.constant(flag) || Contexts::Chooses(terms[flag]);
      if (is_flag) next = terms.Make(Op::kEqual, flag, term.b());
    }
    if (next && engine_.lifter.IsWellDefined(fact.term)) {
      endless_ = engine_.contexts.Assume(*endless_, {next, fact.holds});
      looks_ahead_ = true;
    }
    return false;
  });
  return *endless_;
}

const absl::InlinedVector<Fact, 4>& LoopQuery::comparisons() {
  if (comparisons_) return *comparisons_;
  comparisons_.emplace();
  engine_.contexts.AnyFact(endless(), entry(), [&](Fact fact) {
    if (fact.edge == 0 && IsComparison(engine_.terms[fact.term].op)) comparisons_->push_back(fact);
    return comparisons_->size() == kMaxComparisons;
  });
  return *comparisons_;
}

std::span<const TermId> LoopQuery::counters() {
  Survey();
  return counters_;
}

std::span<const TermId> LoopQuery::unknowns() {
  Survey();
  return unknowns_;
}

std::span<const TermId> LoopQuery::equalities() {
  Survey();
  return equalities_;
}

// Searches breadth first from the tests on the way to each exit, so the nearest counter comes
// first.
void LoopQuery::Survey() {
  if (std::exchange(is_surveyed_, true)) return;
  const Outline& outline = engine_.outline;
  absl::InlinedVector<TermId, kMaxSurveyed> seen;
  const auto reach = [&](TermId term) {
    if (term && !IsInvariant(term) && seen.size() < kMaxSurveyed &&
        engine_.budget.Spend(kLook * (1 + (std::ssize(seen) / 16))) &&
        std::find(seen.begin(), seen.end(), term) == seen.end()) {
      seen.push_back(term);
    }
  };
  const auto reach_tests = [&](TestId test, TestId until) {
    for (size_t n = 0; n < kNearTests && test != until; ++n, test = outline[test].parent) {
      if (!engine_.budget.exhausted()) reach(FactOf(test).term);
    }
  };
  for (const Fact fact : comparisons()) reach(fact.term);
  for (size_t n = 0; const Site& exit : exits()) {
    if (n++ == kMaxExits) break;
    reach_tests(exit.tests, loop_.entry_tests);
  }
  for (size_t n = 0; n < seen.size() && !engine_.budget.exhausted(); ++n) {  // It grows.
    const TermId id = seen[n];
    const Term& term = engine_.terms[id];
    if (IsPhi(id)) {
      const bool is_well_defined = engine_.lifter.IsWellDefined(id);
      if (!is_well_defined) unknowns_.push_back(id);
      if (is_well_defined && counters_.size() < kMaxCounters) counters_.push_back(id);
      reach(engine_.lifter.Next(id));
    } else if (term.kind == Term::Kind::kMerge) {
      for (const MergeInput& input : engine_.terms.inputs(id)) {
        reach(input.term);
        reach_tests(input.tests, outline[term.block].join.before);
      }
    } else if (term.a()) {
      if (term.Is(Op::kEqual) && equalities_.size() < kMaxCounters) equalities_.push_back(id);
      for (const TermId operand : term.operands) reach(operand);
    } else {
      unknowns_.push_back(id);
      for (const TermId variable : engine_.lifter.VariablesBehind(id)) reach(variable);
    }
  }
}

std::optional<EndTest> LoopQuery::EndTestOf(Fact comparison) {
  for (const auto& [other, end] : end_tests_) {
    if (other == comparison) return end;
  }
  if (engine_.budget.exhausted()) return std::nullopt;
  return end_tests_.emplace_back(comparison, Recurrences(*this).EndTestOf(comparison)).second;
}

bool LoopQuery::Excludes(TermId counter, uint64_t bits) {
  const TermId value = engine_.terms.Constant(engine_.terms[counter].width, bits);
  const Fact is_there = {engine_.terms.Make(Op::kEqual, counter, value), true};
  return engine_.facts.IsImpossible(engine_.contexts.Assume(endless(), is_there), entry());
}

TestId LoopQuery::SoleTest() const {
  const Outline& outline = engine_.outline;
  if (loop_.exits.count != 1 || loop_.nested_return ||
      (engine_.effects.behaviors(id_) & kMayTerminate) != 0) {
    return {};
  }
  // The exit is taken only if the test goes one way, and the back edge only if it goes the other.
  TestId test = exits().front().tests;
  for (size_t n = 0; n < kNearTests && test != loop_.entry_tests;
       ++n, test = outline[test].parent) {
    for (const TestId met : tests_) {
      const Test& other = outline[met];
      if (other.branch == outline[test].branch && other.equals == outline[test].equals &&
          other.holds != outline[test].holds) {
        return met;
      }
    }
  }
  return {};
}

}  // namespace loopguard::analysis
