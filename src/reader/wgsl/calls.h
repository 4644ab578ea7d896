// Calls of functions and builtins, and operators, which are overloaded as builtins are. The
// arguments are values, and are converted in place.
#pragma once

#include <cstdint>
#include <span>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// Replaces `callee` by the result.
bool Call(Context& c, Operand& callee, std::span<Operand> arguments);

// A unary or binary operator at `offset`, other than && and ||. Replaces the first argument by the
// result.
bool ApplyOperator(Context& c, TokenKind token, std::span<Operand> arguments, uint32_t offset);

}  // namespace loopguard::wgsl
