// Decides one loop, by trying the rules from the cheapest to the dearest.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "src/analysis/induction/entry_values.h"
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {

struct EntryCheck {
  bool CanHold() const { return test && test->constant() != 0; }

  EndTest end;                          // Of the first comparison that has one.
  std::optional<EntryExpression> test;  // If all that it reads can be had on entry.
  absl::InlinedVector<Fact, 2> stays;   // The loop goes on exactly while all these hold.
};

// What a verdict rests on.
struct Finding {
  bool IsConditional() const { return check && check->CanHold(); }

  std::optional<Proof> proof;
  std::optional<EntryCheck> check = {};  // Of a loop with no proof.
  bool is_cut_short = false;             // By its budget.
};

// Decides one loop, on what is left of the budget.
Finding Decide(LoopQuery& query);

// Decides each loop for which `wanted` holds, and hands it to `visit`. Inner loops come first,
// since the facts after a loop depend on its verdict.
//
// Loops are taken in rounds, each with a new Engine, so that memory does not grow with the work.
// Nearly all modules need one round. All its loops are decided before any is visited: at the edge
// of a budget an answer depends on what was asked before, and a report has to agree with hardening.
void DecideLoops(
    Structure& structure, absl::FunctionRef<void(LoopQuery&, Finding&)> visit,
    absl::FunctionRef<bool(LoopId)> wanted = [](LoopId) { return true; });

// If the comparison has an exact end test, once what can be moved is moved.
std::optional<EntryCheck> FindEntryCheck(LoopQuery& query, Fact comparison,
                                         const EntryValues& values);

}  // namespace loopguard::analysis
