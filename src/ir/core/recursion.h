// Finds a cycle in a module's calls.
#pragma once

#include <span>

#include "loopguard/ir/module.h"

namespace loopguard {

// One of `calls` that leads back to its own function, or none. The calls are well formed, and in
// the order of the functions that hold them.
InstId FindRecursiveCall(const Module& module, std::span<const InstId> calls);

}  // namespace loopguard
