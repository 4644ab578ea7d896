// A guard is a new way past its loop, which may lead to code that was `unreachable`.
#pragma once

#include <span>
#include <vector>

#include "loopguard/ir/module.h"

namespace loopguard {

// The zeros that a new exit gives for these results or parameters.
std::vector<ValueId> ZerosFor(Module& module, Values like);

// Makes each `unreachable` that the guards of these loops may lead to leave its function.
void CloseUnreachables(Module& module, std::span<const InstId> guarded);

}  // namespace loopguard
