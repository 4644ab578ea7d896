#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"

namespace loopguard {

// Writes a valid module that has a SpirvContext, in the byte order that it was read in. A function
// that has not changed since then comes out word for word.
absl::StatusOr<std::vector<uint32_t>> WriteSpirv(const Module& module);

}  // namespace loopguard
