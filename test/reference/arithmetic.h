// What each operation does to scalars. It is written from the WGSL and SPIR-V specifications, and
// shares nothing with the constant folder or the analysis, which it is there to check.
#pragma once

#include <array>
#include <cstdint>

#include "loopguard/ir/module.h"
#include "test/reference/adversary.h"
#include "test/reference/scalar.h"

namespace loopguard::reference {

struct Operation {
  Op op = Op::kNone;
  Scalar type = {};    // Of the first operand.
  Scalar result = {};  // Read by `convert` only.
  Dialect dialect = Dialect::kWgsl;
  uint8_t flags = 0;  // InstFlags.
};

using Operands = std::array<uint64_t, 4>;

// Whether `Evaluate` knows `op` for this type.
bool CanEvaluate(Op op, Scalar type);

uint64_t Evaluate(const Operation& operation, const Operands& operands, Adversary& adversary);

}  // namespace loopguard::reference
