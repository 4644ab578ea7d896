// A guard is a new way past its loop, so an `unreachable` after the loop may stop being true.
#pragma once

#include <span>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/module.h"

namespace loopguard {

// Comes before the guards of `loops` are added. Returns the functions in which they may lead to an
// `unreachable`.
std::vector<FunctionId> PrepareUnreachables(Module& module, std::span<const UnprovenLoop> loops);

// Comes after them. Makes each `unreachable` that can now be reached return, since the proofs of
// the loops around it did not expect it to fall out. Where nothing may return, it does fall out.
void CloseUnreachables(Module& module, std::span<const FunctionId> functions);

}  // namespace loopguard
