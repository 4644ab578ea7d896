// The rules for the last instruction of a block. They are inline for the reason that CheckOperation
// gives.
#pragma once

#include <algorithm>

#include "src/ir/validate/nesting.h"
#include "src/ir/validate/state.h"

namespace loopguard::validator {

// `receivers` are the results or block parameters that a jump gives its arguments to.
inline bool CheckArguments(State& state, Values arguments, Values receivers) {
  if (arguments.size() != receivers.size()) {
    return state.Fail(Rule::kArguments, "the jump carries the wrong number of values");
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (state.TypeOf(arguments[at]) != state.TypeOf(receivers[at])) {
      return state.Fail(Rule::kArguments, "the jump carries a value of the wrong type");
    }
  }
  return true;
}

inline bool CheckReturn(State& state, const Frame& here, Values operands) {
  if (!here.may_return) {
    return state.Fail(Rule::kJump, "`ret` cannot leave an initializer or a continuing block");
  }
  const TypeId type = operands.empty() ? kVoid : state.TypeOf(operands[0]);
  return (operands.size() <= 1 && type == state.module[state.function].return_type) ||
         state.Fail(Rule::kArguments, "`ret` does not carry the function's return type");
}

// For an `exit_if` or `exit_switch`, which leaves a control instruction of `kind`. `frame` is the
// only one that could be its target.
[[gnu::always_inline]] inline bool CheckExit(State& state, const Frame& here, const Frame& frame,
                                             Op kind, const Inst& jump, Values arguments) {
  if (&frame < here.loop_or_switch || frame.control != InstId(jump.aux) || frame.op != kind) {
    return state.Fail(Rule::kJump,
                      "the target does not enclose the exit, or cannot be reached from it");
  }
  return CheckArguments(state, arguments, state[frame.results]);
}

// For an `exit_loop` or `continue`.
inline bool CheckInBodyOfTarget(State& state, const Frame& here, const Inst& jump) {
  const Frame& loop = *here.loop;
  if (loop.op != Op::kLoop || loop.control != InstId(jump.aux)) {
    return state.Fail(Rule::kJump, "the target is not the innermost loop");
  }
  return loop.IsIn(kBody) || state.Fail(Rule::kJump, "only a loop's body may exit or continue it");
}

// For a `next_iteration` or `break_if`.
inline bool CheckMayStartBody(State& state, const Frame& here, const Inst& jump) {
  return (here.op == Op::kLoop && !here.IsIn(kBody) && here.control == InstId(jump.aux)) ||
         state.Fail(Rule::kJump, "only a loop's initializer and continuing block start its body");
}

inline bool CheckBreakIfOperands(State& state, const Frame& loop, Values operands) {
  if (operands.empty() || state.TypeOf(operands[0]) != kBool) {
    return state.Fail(Rule::kOperands, "`break_if` starts with a bool");
  }
  const Values arguments = operands.subspan(1);
  const Values params = state.ListOf(loop.BlockOf(kBody));
  const size_t for_body = std::min(params.size(), arguments.size());
  return CheckArguments(state, arguments.first(for_body), params) &&
         CheckArguments(state, arguments.subspan(for_body), state[loop.results]);
}

// For a terminator in the innermost block, whose operands are in scope.
[[gnu::always_inline]] inline bool CheckTerminator(State& state, Nesting& nesting, InstId id, Op op,
                                                   Values operands) {
  const Inst& inst = state[id];
  const Frame& here = nesting.innermost();
  if (inst.next) return state.Fail(Rule::kTerminator, "a terminator is not the last of its block");
  if (state[here.block].last != id) {
    return state.Fail(Rule::kLinks, "a block does not end where it says");
  }
  if (here.op == Op::kLoop && here.IsIn(kInitializer) && op != Op::kNextIteration) {
    return state.Fail(Rule::kTerminator, "an initializer ends in `next_iteration`");
  }
  switch (op) {
    case Op::kExitIf: {
      const Frame& frame = state.is_wgsl ? here : nesting.FrameOf(state, InstId(inst.aux));
      return CheckExit(state, here, frame, Op::kIf, inst, operands);
    }
    case Op::kExitSwitch:
      return CheckExit(state, here, *here.loop_or_switch, Op::kSwitch, inst, operands);
    case Op::kExitLoop:
      if (!CheckInBodyOfTarget(state, here, inst)) return false;
      if (state.is_wgsl && here.loop_or_switch != here.loop) {
        return state.Fail(Rule::kJump, "`exit_loop` cannot cross a `switch` in WGSL");
      }
      return CheckArguments(state, operands, state[here.loop->results]);
    case Op::kContinue:
      if (!CheckInBodyOfTarget(state, here, inst)) return false;
      nesting.NoteContinue(state);
      return CheckArguments(state, operands, state.ListOf(here.loop->BlockOf(kContinuing)));
    case Op::kNextIteration:
      return CheckMayStartBody(state, here, inst) &&
             CheckArguments(state, operands, state.ListOf(here.BlockOf(kBody)));
    case Op::kBreakIf:
      return CheckMayStartBody(state, here, inst) && CheckBreakIfOperands(state, here, operands);
    case Op::kReturn: return CheckReturn(state, here, operands);
    case Op::kTerminate: return CheckWords(state, inst);
    case Op::kUnreachable:
      return operands.empty() || state.Fail(Rule::kArguments, "`unreachable` carries nothing");
    default: return state.Fail(Rule::kTerminator, "this terminator has no rule");
  }
}

}  // namespace loopguard::validator
