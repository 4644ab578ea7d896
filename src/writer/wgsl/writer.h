// Writes a module as WGSL. docs/wgsl-output.md says what the output keeps and how it reads.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"
#include "src/ir/core/allowance.h"
#include "src/writer/wgsl/marks.h"

namespace loopguard {

// For text that is compared with the author's.
struct WgslManner {
  // False keeps the spellings that are right by WGSL's rules, and that some consumer gets wrong.
  bool spells_out = true;
  // False keeps the names that naga may take for its own.
  bool renames = true;
  // If given, it is filled in, and each local has its NumberedName.
  wgsl_writer::Marks* marks = nullptr;
};

// `module` has passed the validator. What WGSL cannot express, such as the SPIR-V dialect or
// `forward_progress`, is refused. `options` are for the passes that prepare it.
absl::StatusOr<std::string> WriteWgsl(const Module& module, Allowance allowance,
                                      const PassOptions& options = {}, WgslManner manner = {});
inline absl::StatusOr<std::string> WriteWgsl(const Module& module) {
  return WriteWgsl(module, Allowance(module));
}

}  // namespace loopguard
