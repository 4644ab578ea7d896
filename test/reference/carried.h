// Gives the interpreter the meaning of SPIR-V instructions that the IR only carries.
#pragma once

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"

namespace loopguard::reference {

// True for a carried instruction, and for `subgroupShuffle`, which has the same model as SPIR-V's.
bool NeedsSpelling(Op op);

// The module with each of those spelled in operations that the interpreter knows. All other values
// keep their ids. An opcode that is not known here is an error that names it.
absl::StatusOr<Module> SpellOutCarried(Module module);

}  // namespace loopguard::reference
