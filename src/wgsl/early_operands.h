// WGSL evaluates an operation on constants and overrides before the shader runs, and checks some
// such operands of other operations, such as a divisor. Either can fail. An instruction in a
// function has its run-time meaning, unless its flags say that the author wrote it that way.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard {

inline bool IsLiteral(const Module& module, ValueId value) {
  return module.op(value) == Op::kConstant || module.op(value) == Op::kUndef;
}

// The instruction that gives `value`, which for a result is its control instruction.
inline InstId ProducerOf(const Module& module, ValueId value) {
  return module.op(value) == Op::kResult ? InstId(module[value].aux) : value;
}

// Whether `value` is a constant or an override expression.
inline bool IsEarly(const Module& module, ValueId value) {
  const InstId inst = ProducerOf(module, value);
  return module[module[inst].block].function ? (module[inst].flags & kOverrideExpression) != 0
                                             : module.op(inst) != Op::kVar;
}

// Whether `value` is an override, or an expression of one.
inline bool IsOverrideValue(const Module& module, ValueId value) {
  return !IsLiteral(module, value) && IsEarly(module, value);
}

// Whether WGSL checks some operands of `op` early, even if others have run-time values.
constexpr bool ChecksEarly(Op op) {
  switch (op) {
    case Op::kAccess:
    case Op::kLoadLane:
    case Op::kStoreLane:
    case Op::kDiv:
    case Op::kMod:
    case Op::kShiftLeft:
    case Op::kShiftRight:
    case Op::kClamp:
    case Op::kSmoothstep:
    case Op::kExtractBits:
    case Op::kInsertBits:
    case Op::kLdexp:
    case Op::kSubgroupShuffle:
    case Op::kSubgroupShuffleDown:
    case Op::kSubgroupShuffleUp:
    case Op::kSubgroupShuffleXor:
    case Op::kBufferView:
    case Op::kBufferArrayView: return true;
    default: return false;
  }
}

// Whether an early operand of an instruction in a function has to go through a `let` in WGSL.
bool MustDelay(const Module& module, InstId inst, uint32_t operand);

bool HasOverrides(const Module& module);

// Sets the flags that keep the functions of a module that was just read from WGSL as they were.
void FlagOverrideExpressions(Module& module);
// Clears the flag of each override expression that has been given a run-time operand.
void UnflagLateExpressions(Module& module);

}  // namespace loopguard
