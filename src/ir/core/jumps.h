#pragma once

#include <optional>

#include "loopguard/ir/views.h"

namespace loopguard {

// The block parameter or result that takes operand `index` of `jump`. None for the condition of a
// `break_if`, and for an operand that a broken jump has too many.
inline ValueId ReceiverOf(const Module& module, InstId jump, size_t index) {
  const Op op = module.op(jump);
  const std::optional<ControlView> target =
      As<ControlView>(module, JumpView(module, jump).target());
  if (!target) return {};
  Values receivers = target->results();
  if (op == Op::kContinue || op == Op::kNextIteration || op == Op::kBreakIf) {
    const std::optional<LoopView> loop = As<LoopView>(module, target->id());
    if (!loop) return {};
    receivers = module.params(op == Op::kContinue ? loop->continuing() : loop->body());
  }
  if (op == Op::kBreakIf) {
    if (index-- == 0) return {};
    if (index >= receivers.size()) {
      index -= receivers.size();
      receivers = target->results();
    }
  }
  return index < receivers.size() ? receivers[index] : ValueId();
}

}  // namespace loopguard
