// The rules for what owns blocks: functions, and `if`, `switch` and `loop`.
#pragma once

#include "src/ir/validate/state.h"

namespace loopguard::validator {

// Checks the body and parameters of `state.function`, but not its instructions.
bool CheckFunctionBlock(State& state);

bool CheckIf(State& state, InstId control, Values operands);
bool CheckLoop(State& state, InstId control, Values operands);
bool CheckSwitch(State& state, InstId control, Values operands);

// Checks a control instruction, whose operands are in scope, with its blocks, their parameters and
// its results: all that jumps rely on. It does not check the blocks' instructions.
inline bool CheckControl(State& state, InstId control, Op op, Values operands) {
  if (op == Op::kIf) return CheckIf(state, control, operands);
  if (op == Op::kLoop) return CheckLoop(state, control, operands);
  return CheckSwitch(state, control, operands);
}

}  // namespace loopguard::validator
