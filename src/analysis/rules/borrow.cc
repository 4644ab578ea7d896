// The rule for our own guard. (high, low) is one number that falls by one on each trip, and no trip
// goes on from zero. The monotone rule covers this too, but it may run out of budget.
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {

std::optional<Proof> ProveBorrow(LoopQuery& query, Attempt attempt) {
  if (attempt != Attempt::kQuick) return std::nullopt;
  Engine& engine = query.engine();
  Terms& terms = engine.terms;
  for (const TestId test : query.tests()) {
    if (engine.budget.exhausted()) break;
    const Fact fact = query.FactOf(test);
    const Term& both = terms[fact.term];
    if (fact.holds || !both.Is(Op::kAnd)) continue;
    const auto zero_tested = [&](TermId id) {
      const Term& equal = terms[id];
      const bool matches = equal.Is(Op::kEqual) && terms.constant(equal.b()) == 0 &&
                           query.IsPhi(equal.a()) && engine.lifter.IsWellDefined(equal.a());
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
      Proof proof = {{{high}, {low}}};
      const auto start = [&](TermId word) { return terms.constant(engine.lifter.Entry(word)); };
      if (start(high) && start(low) && terms[low].width + terms[high].width <= 64) {
        proof.max_repeats = (*start(high) << terms[low].width) | *start(low);
      }
      return proof;
    }
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
