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

// The operator at `offset`, other than && and ||. These replace the first operand by the result.
bool ApplyUnary(Context& c, TokenKind token, Operand& operand, uint32_t offset);
bool ApplyBinary(Context& c, TokenKind token, std::span<Operand, 2> operands, uint32_t offset);

}  // namespace loopguard::wgsl
