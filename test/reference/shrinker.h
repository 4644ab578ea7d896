// Cuts a failing program down to a small one that still fails.
#pragma once

#include <functional>

#include "loopguard/ir/module.h"

namespace loopguard::reference {

// `module` is valid and `fails`; so is and does the result, from which no single instruction can be
// taken or simplified. Functions and module-scope declarations stay.
Module Shrink(Module module, const std::function<bool(const Module&)>& fails);

}  // namespace loopguard::reference
