#pragma once

#include "loopguard/ir/views.h"

namespace loopguard {

// The block parameter or result that takes operand `index` of `jump`. None for the condition of a
// `break_if`, and for an operand that a broken jump has too many.
inline ValueId ReceiverOf(const Module& module, InstId jump, size_t index) {
  const Op op = module.op(jump);
  const LoopView target(module, JumpView(module, jump).target());
  Values receivers = target.results();
  if (op == Op::kContinue || op == Op::kNextIteration || op == Op::kBreakIf) {
    if (target.op() != Op::kLoop) return {};
    receivers = module.params(op == Op::kContinue ? target.continuing() : target.body());
  }
  if (op == Op::kBreakIf) {
    if (index-- == 0) return {};
    if (index >= receivers.size()) {
      index -= receivers.size();
      receivers = target.results();
    }
  }
  return index < receivers.size() ? receivers[index] : ValueId();
}

}  // namespace loopguard
