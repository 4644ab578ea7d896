// Finds a change to a loop that would give it a proof. Nothing here has to be sound: a wrong hint
// costs the author an edit, and the loop keeps its guard.
#pragma once

#include <optional>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

// The obstacle that the hint removes, and the hint. The culprit is left to the caller.
std::optional<Unknown> FindHint(LoopQuery& query);

}  // namespace loopguard::analysis
