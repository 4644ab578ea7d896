// Writes a module as WGSL. docs/wgsl-output.md says what the output keeps and how it reads.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"
#include "src/ir/core/allowance.h"

namespace loopguard {

// `module` has passed the validator. What WGSL cannot express, such as the SPIR-V dialect or
// `forward_progress`, is refused. `options` are for the passes that prepare it.
absl::StatusOr<std::string> WriteWgsl(const Module& module, Allowance allowance,
                                      const PassOptions& options = {});
inline absl::StatusOr<std::string> WriteWgsl(const Module& module) {
  return WriteWgsl(module, Allowance(module));
}

}  // namespace loopguard
