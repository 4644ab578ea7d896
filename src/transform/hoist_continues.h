// Takes each `continue` out of its `switch`. FXC refuses one there. SPIRV-Cross and naga print a
// switch of one case as a `do` loop, which may catch it, and Mesa loses one in two switches.
#pragma once

#include <optional>

#include "loopguard/ir/views.h"

namespace loopguard::transform {

// Turns each into a flag and an exit from the `switch`, which a `continue` under that flag follows.
void HoistContinues(Module& module, FunctionId function);

// The `if` of which `jump` is an arm, if it leaves an outer `if`. SPIR-V can say that only while
// both arms are bare jumps, so what `jump` needs has to stand before the `if`.
std::optional<IfView> BareIfOf(const Module& module, InstId jump);

}  // namespace loopguard::transform
