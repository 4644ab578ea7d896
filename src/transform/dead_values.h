#pragma once

#include "loopguard/ir/module.h"

namespace loopguard::transform {

// Removes the block parameters, results, pure instructions and loads that nothing needs, cycles of
// them included. It spares ids below `first_id`, so that a pass tidies only after itself; and any
// mention of a module-scope value, since that puts a binding or an override in the interface.
void RemoveDeadValues(Module& module, uint32_t first_id);

}  // namespace loopguard::transform
