// The ways that a trip can take, told apart only as far as a question needs.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

// What a path does to a counter, in the direction that is being tried.
enum class Move : uint8_t { kAdvances, kMayStall, kAny };

class Paths {
 public:
  enum class Detail : uint8_t {
    kCoarse,  // Only by the first few choices in the next value of the counter in question.
    kFine,    // Also by those in the exit tests and the other counters, less what cannot happen.
  };

  // At first the paths cover all of `trips`.
  Paths(LoopQuery& query, ContextId trips, Detail detail)
      : query_(query), detail_(detail), paths_{trips} {}

  bool empty() const { return paths_.empty(); }

  // If the counter goes back on no path and advances on some, drops those and says so. The paths
  // are split first by the choices in its next value. That goes depth first, so finding that a
  // counter will not do costs about one case. If no path can happen, all are dropped for no
  // counter.
  bool DropAdvancing(TermId counter, absl::FunctionRef<Move(ContextId)> move);
  // Whether none that is left can happen.
  bool AreImpossible();

 private:
  struct Refutation {
    TermId counter;
    ContextId path;
  };

  TermId OpenChoice(TermId id, ContextId path, int depth = kMaxChoiceDepth);
  std::optional<Cases> SplitByChoice(TermId term, ContextId path);
  std::optional<Cases> Split(TermId counter, ContextId path);
  bool IsImpossible(ContextId path);

  LoopQuery& query_;
  Detail detail_;
  Cases paths_;
  // The case in which a counter last would not do. In another direction it likely will not either.
  std::optional<Refutation> refuted_;
  absl::InlinedVector<std::pair<ContextId, bool>, 8> examined_;  // And whether it is impossible.
};

}  // namespace loopguard::analysis
