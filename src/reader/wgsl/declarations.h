#pragma once

#include "src/reader/wgsl/context.h"

namespace loopguard::wgsl {

// Checks and emits every declaration at module scope, function bodies included.
bool ReadDeclarations(Context& c);

}  // namespace loopguard::wgsl
