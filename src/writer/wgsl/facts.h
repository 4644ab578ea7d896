// The writer's record for each value and instruction. The survey starts it, and the plan ends it.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard::wgsl_writer {

struct Facts {
  enum Flags : uint16_t {
    // From the survey.
    kEarly = 1 << 0,   // Part of an override expression.
    kUpdate = 1 << 1,  // A store of the form `target op= operand`. The plan may take this back.
    // From the behaviour analysis.
    kLacksExit = 1 << 2,
    kReached = 1 << 3,
    // From nesting.
    kCandidate = 1 << 4,
    kNested = 1 << 5,      // For a candidate, unless its user then refuses it.
    kExpression = 1 << 6,  // An `if` that is written as `&&` or `||`.
    kReadsMemory = 1 << 7,
    kKeepsItsPlace = 1 << 8,
    kTaken = 1 << 9,
    kEffects = kReadsMemory | kKeepsItsPlace,
  };
  static constexpr uint32_t kAnyTime = UINT32_MAX;

  // Whether it has any of `wanted`.
  bool Is(uint32_t wanted) const { return (flags & wanted) != 0; }
  // Whether it has no name, and one use, which is in `block`.
  bool IsCandidateIn(BlockId block) const { return uses == 1 && user == block; }

  uint32_t uses = 0;
  BlockId user = {};  // Where one of them is. None if the value has a name.
  uint16_t flags = 0;
  uint16_t depth = 0;        // Like the effects, it covers all that is nested in a candidate.
  uint32_t time = kAnyTime;  // Orders a block's candidates that have effects.
};
static_assert(sizeof(Facts) == 16);

using FactTable = IdMap<InstId, Facts>;

// Calls `visit` on each operand, from the last, and with none for each that falls short of two.
// Nearly all instructions have at most two, and a loop over those would cost more than its body.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachOperandOrNone(const Module& module, InstId inst,
                                                        const Visit& visit) {
  static_assert(Inst::kInlineOperands == 2);
  const Inst& record = module[inst];
  if (record.inline_count <= Inst::kInlineOperands) [[likely]] {
    visit(record.slots[1]);
    visit(record.slots[0]);
  } else {
    const Values operands = module.operands(inst);
    for (size_t at = operands.size(); at-- > 0;) visit(operands[at]);
  }
}

}  // namespace loopguard::wgsl_writer
