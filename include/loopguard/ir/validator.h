// Checks that a module is well formed. Analyses, passes and writers rely on what it checks, and
// docs/ir.md lists its rules.
#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"

namespace loopguard {

// What the code that is about to read a module can cope with. By default, all that is valid.
struct Capabilities {
  bool spirv_dialect = true;  // Modules in Dialect::kSpirv.
  bool foreign_ops = true;    // Unknown operations, and those of SPIR-V that the IR only carries.
  bool overrides = true;      // Uses of overrides, which `substitute-overrides` removes.
};

// Returns kInvalidArgument for the first rule that is broken. The message names the rule and shows
// the instruction in the printed IR. Time is linear in the size of the module.
absl::Status Validate(const Module& module, Capabilities capabilities = {});

// The same, and sets `culprit` to the instruction at fault, or to none if there is no such one.
absl::Status Validate(const Module& module, Capabilities capabilities, InstId& culprit);

}  // namespace loopguard
