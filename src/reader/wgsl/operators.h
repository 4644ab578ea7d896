// Operators other than && and ||, which are overloaded as builtins are. Each function takes the
// operator's offset, converts its operands in place, and replaces the first by the result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

bool ApplyUnary(Context& c, TokenKind token, Operand& operand, uint32_t offset);

// A source has room for far fewer than 2^24 types.
inline uint64_t OverloadKey(TokenKind token, TypeId left, TypeId right) {
  return static_cast<uint64_t>(token) | uint64_t{left.index} << 8 | uint64_t{right.index} << 32;
}

inline OperatorOverload& CachedOverload(Context& c, uint64_t key) {
  return c.operators[(key * 0x9e3779b97f4a7c15 >> 58) % c.operators.size()];
}

// The operands have the types of the parameters.
LOOPGUARD_INLINE void EmitBinary(Context& c, const OperatorOverload& overload, Operand& left,
                                 const Operand& right) {
  left.value = c.code.Emit(overload.op, overload.result, {left.value, right.value});
  left.type = overload.result;
  left.phase = std::max(left.phase, right.phase);
}

bool ApplyAnyBinary(Context& c, TokenKind token, std::span<Operand, 2> operands, uint32_t offset);

// The same. Operands that are not constant are never abstract, so they need no conversion.
LOOPGUARD_INLINE bool ApplyBinary(Context& c, TokenKind token, std::span<Operand, 2> operands,
                                  uint32_t offset) {
  const uint64_t key = OverloadKey(token, operands[0].type, operands[1].type);
  const OperatorOverload& overload = CachedOverload(c, key);
  if (operands[0].is_constant() || operands[1].is_constant() || overload.key != key) {
    return ApplyAnyBinary(c, token, operands, offset);
  }
  EmitBinary(c, overload, operands[0], operands[1]);
  return true;
}

}  // namespace loopguard::wgsl
