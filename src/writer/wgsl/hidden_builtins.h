// Entry points and overrides are never renamed, so `override max = 2u;` hides the builtin `max`
// from the whole shader. Its author cannot have called that, but a pass may have.
#pragma once

#include <bitset>
#include <memory>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"

namespace loopguard::wgsl_writer {

// By operation.
std::bitset<kOpCount> HiddenBuiltins(const Module& module);

// A copy of the module with another form of each hidden `min`, `max`, `select` and `bitcast`
// of integers. They are all that an entry check or a trip count adds to the author's own builtins.
// Null if there is none. The runner makes the change, with `options`.
absl::StatusOr<std::unique_ptr<Module>> ReplaceHiddenBuiltins(const Module& module,
                                                              const PassOptions& options);

}  // namespace loopguard::wgsl_writer
