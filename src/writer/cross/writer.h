// MSL and HLSL, printed by SPIRV-Cross. docs/back-ends.md says what the output needs of its user.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/formats.h"
#include "loopguard/ir/module.h"
#include "src/ir/core/allowance.h"

namespace loopguard {

// Each takes a module that its target's passes have prepared, and fills `resources`. No
// exception leaves them.
absl::StatusOr<std::string> WriteMsl(const Module& module, Allowance allowance,
                                     const WriteOptions& options, std::vector<Resource>& resources);
absl::StatusOr<std::string> WriteHlsl(const Module& module, Allowance allowance,
                                      const WriteOptions& options,
                                      std::vector<Resource>& resources);

}  // namespace loopguard
