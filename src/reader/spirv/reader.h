#pragma once

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/source.h"

namespace loopguard {

// Reads a SPIR-V binary of either byte order into a valid module of the SPIR-V dialect. An error
// names the offset, in words, of the instruction at fault. docs/spirv.md says what is lifted.
absl::StatusOr<Module> ReadSpirv(const Source& source);

}  // namespace loopguard
