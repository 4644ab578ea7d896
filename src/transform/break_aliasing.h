#pragma once

#include "loopguard/ir/module.h"

namespace loopguard {

// Whether `value` is an `x + 0` such as break-aliasing makes. It has to stay where it is.
bool IsAliasBreak(const Module& module, ValueId value);

}  // namespace loopguard
