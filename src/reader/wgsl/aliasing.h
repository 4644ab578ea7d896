#pragma once

#include <cstdint>
#include <span>

#include "src/reader/wgsl/context.h"

namespace loopguard::wgsl {

// WGSL's alias analysis: a callee may not reach one variable by two names if it writes through
// either. Runs on the finished IR. `order` is from SortByUse.
bool CheckAliasing(Context& c, std::span<const uint32_t> order);

}  // namespace loopguard::wgsl
