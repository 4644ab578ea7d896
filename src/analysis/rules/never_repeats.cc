// The rule for a loop whose back edge cannot be reached, as in `while x < 0u`.
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {

std::optional<Proof> ProveNeverRepeats(LoopQuery& query, Attempt attempt) {
  if (attempt == Attempt::kQuick) return std::nullopt;
  Engine& engine = query.engine();
  // A loop that is never entered does not repeat either. An enclosing `a || b` says nothing of
  // either part, so it has to be held against the loop's own facts, and not they against it.
  const auto is_refuted = [&](Fact fact) {
    return Contexts::Chooses(engine.terms[fact.term]) &&
           engine.facts.Refutes(fact, query.endless());
  };
  const bool never_repeats = engine.facts.IsImpossible(query.endless(), query.entry()) ||
                             engine.contexts.AnyFact(query.entry(), {}, is_refuted) ||
                             engine.facts.AreNeverMet(query.loop().entry_tests);
  return never_repeats ? std::optional(Proof::NeverRepeats()) : std::nullopt;
}

}  // namespace loopguard::analysis
