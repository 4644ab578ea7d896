// What the parts of constant evaluation share.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"

namespace loopguard::fold {

// One operation on constants.
struct Call {
  // A lane of a scalar or vector operand. A scalar is the same in every lane.
  ValueId Lane(size_t operand, uint32_t lane) const {
    const ValueId value = operands[operand];
    return IsScalar(module.type_of(value)) ? value : module.part(value, lane);
  }
  // The constant of a scalar or vector type with these lanes.
  ValueId Gather(TypeId whole, const std::array<ValueId, 4>& lanes) const {
    return IsScalar(whole) ? lanes[0] : module.Composite(whole, {lanes.data(), LanesOf(whole)});
  }
  // An error that shows the operation with its operands, and then says `problem`.
  absl::Status Error(std::string_view problem) const;
  absl::Status Unrepresentable(TypeId scalar) const;

  Module& module;
  Op op;
  TypeId type;
  Values operands;  // They do not lie in the module, so they stay while it grows.
};

constexpr bool IsFloat(TypeId scalar) {
  return scalar == kF32 || scalar == kAbstractFloat || scalar == kF16 || scalar == kF64;
}

// The operators and builtins whose first operand holds integers or bools, and those for floats.
absl::StatusOr<ValueId> FoldIntegers(const Call& call);
absl::StatusOr<ValueId> FoldFloats(const Call& call, TypeId scalar);

}  // namespace loopguard::fold
