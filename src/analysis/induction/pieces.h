// Finds how a step that divides moves its counter, however it is spelled.
#pragma once

#include "src/analysis/induction/paths.h"

namespace loopguard::analysis {

// Ranges forget that the two `w` of `w - w / 2` are one. But that matters little while `w` is known
// to lie in a short piece of its range: from 100 to 140, the result is at most 90. So this cuts the
// range into pieces, each of which the step leaves behind. A halving needs about two for each bit.
Move MoveByPieces(LoopQuery& query, TermId counter, bool rises, bool is_signed, ContextId path);

}  // namespace loopguard::analysis
