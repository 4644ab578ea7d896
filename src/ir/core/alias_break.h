#pragma once

#include <bit>

#include "loopguard/ir/views.h"

namespace loopguard {

// Whether `value` is an `x + 0` such as break-aliasing makes. No pass may fold or move it.
inline bool IsAliasBreak(const Module& module, ValueId value) {
  if (module.op(value) != Op::kAdd) return false;
  ValueId zero = BinaryView(module, value).rhs();
  while (module.IsConstant(zero) && module.operands(zero).size() == 1) zero = module.part(zero, 0);
  if (!module.IsConstant(zero) || !IsScalar(module.type_of(zero))) return false;
  const bool is_float = module.type_info(zero).kind == TypeKind::kFloat;
  return module.bits(zero) == (is_float ? std::bit_cast<uint64_t>(-0.0) : 0);
}

}  // namespace loopguard
