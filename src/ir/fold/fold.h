// Evaluates operations on constants, as WGSL does for constant and override expressions.
#pragma once

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"

namespace loopguard {

// The constant of `type` that `op` gives. `op` has the trait kConst, or is `access` or `let`; the
// operands are constants, abstract ones included, of the types that the overload takes. `convert`
// also makes any abstract constant concrete. What WGSL calls an error, such as an overflow or a
// division by zero, is an error here, with a message that has no position.
absl::StatusOr<ValueId> Fold(Module& module, Op op, TypeId type, Values operands, uint32_t aux = 0);

}  // namespace loopguard
