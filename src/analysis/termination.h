// Decides one loop, by trying the rules from the cheapest to the dearest.
#pragma once

#include <optional>

#include "src/analysis/entry_values.h"
#include "src/analysis/trip.h"

namespace loopguard::analysis {

struct EntryCheck {
  bool CanPass() const { return test && test->constant() != 0; }

  EndTest end;
  std::optional<EntryExpression> test;  // If all that it reads can be had on entry.
};

// What a verdict rests on.
struct Finding {
  std::optional<Proof> proof;
  std::optional<EntryCheck> check = {};  // Of a loop with no proof and one exit.
};

// Take loops in the outline's inner-first order, since the facts after a loop depend on its
// verdict. At the edge of a budget an answer also depends on what was asked before. So decide all
// loops before asking anything else, and a report and the hardened code will agree.
Finding Decide(Trip& trip);

// If the comparison has an exact end test, once what can be moved is moved.
std::optional<EntryCheck> FindEntryCheck(Trip& trip, Fact comparison, const EntryValues& values);

}  // namespace loopguard::analysis
