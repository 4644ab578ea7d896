// Calls of functions and builtins. The arguments are values, and are converted in place.
#pragma once

#include <span>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// Replaces `callee` by the result.
bool Call(Context& c, Operand& callee, std::span<Operand> arguments);

// Converts the arguments to the best overload's parameters, and returns its result. Returns none,
// with no error, if there is no such overload.
TypeId Overload(Context& c, Op op, std::span<Operand> arguments);

}  // namespace loopguard::wgsl
