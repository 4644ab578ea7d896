#pragma once

#include <bitset>

#include "loopguard/ir/module.h"

namespace loopguard {

// The builtin functions, by operation, that WGSL for this module cannot call: an entry point or an
// override has their name, and those are never renamed.
std::bitset<kOpCount> HiddenBuiltins(const Module& module);

}  // namespace loopguard
