// Where undefined values may flow. It ignores the order of execution, so it is coarse, and serves
// for the values that the lifter does not follow exactly.
#pragma once

#include <cstdint>

#include "src/analysis/outline.h"

namespace loopguard::analysis {

// False for a WGSL module without an `undef`.
bool MayHaveUndefined(const Module& module);

// Not 0 for each value that may be computed from an undefined one, and each variable that may hold
// one. What comes from something that we do not model counts as undefined, unless it is known not
// to be.
IdMap<ValueId, uint8_t> FindUndefined(const Outline& outline, bool open_module);

}  // namespace loopguard::analysis
