// Spreads a property of functions up the call graph.
#pragma once

#include "loopguard/ir/module.h"

namespace loopguard {

// Marks each function that calls a marked one, directly or through others.
void MarkCallers(const Module& module, IdMap<FunctionId, uint8_t>& marked);

}  // namespace loopguard
