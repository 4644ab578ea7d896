// Rewrites what fragile.h and remedies.h in src/wgsl find, so that the text means the same to naga.
#pragma once

#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"
#include "src/wgsl/fragile.h"

namespace loopguard::wgsl_writer {

// A copy with the remedy of each fragile operation. Null if the consumer or the module needs none.
absl::StatusOr<std::unique_ptr<Module>> SpellOutOperations(const Module& module,
                                                           const PassOptions& options);

// Has each of these uses load its value from a variable.
void HandOverLateUses(Module& module, std::span<const LateUse> uses);

}  // namespace loopguard::wgsl_writer
