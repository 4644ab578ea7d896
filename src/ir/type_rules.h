// The types that each operator and builtin function takes and gives, as ops.inc declares them.
#pragma once

#include <span>

#include "loopguard/ir/op.h"
#include "loopguard/ir/type.h"

namespace loopguard {

inline constexpr size_t kMaxOverloadOperands = 8;

// Picks the overload of an operator or builtin function by WGSL's rules, and returns its result:
// kVoid if it yields nothing, and none if no overload fits. Each abstract type in `operands` is
// replaced by its parameter's type, which stays abstract only if `keep_abstract` allows: that is
// for operands that are all constant. Not for operations whose result type is given, such as
// `bitcast`.
TypeId ResolveOverload(Types& types, Op op, std::span<TypeId> operands, bool keep_abstract = false);

}  // namespace loopguard
