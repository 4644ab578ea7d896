// Where SPIR-V's undefined values may flow. It ignores the order of execution, so it is coarse, and
// serves for the values that the lifter does not follow exactly.
#pragma once

#include <cstdint>

#include "src/analysis/outline.h"

namespace loopguard::analysis {

// Not 0 for each value that may be computed from an undefined one, and each variable that may hold
// one.
IdMap<ValueId, uint8_t> FindUndefined(const Outline& outline);

}  // namespace loopguard::analysis
