#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"

namespace loopguard::cross {

// Refuses a module on which SPIRV-Cross would overflow a 512 KiB stack or run out of memory. It
// recurses along control flow and calls, and spells out constants element by element.
absl::Status CheckLimits(const Module& module);

}  // namespace loopguard::cross
