// What the survey and the plan note of each value and instruction.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard::wgsl_writer {

// What evaluating an expression does, besides giving a value.
enum class Effect : uint8_t {
  kNone,     // It may change places with anything, as `a + b` of two `let`s may.
  kRead,     // It reads memory, and may change places with another read.
  kOrdered,  // It may change places with neither a read nor its like: a call, a store, a barrier.
};

struct Notes {
  enum Flags : uint8_t {
    // From the survey.
    kEarly = 1 << 0,   // Part of an override expression.
    kUpdate = 1 << 1,  // A store of the form `target op= operand`. The plan may take this back.
    // From the behaviour analysis.
    kLacksExit = 1 << 2,
    kReached = 1 << 3,
    // From nesting.
    kCandidate = 1 << 4,  // A candidate that its user has not refused.
    kNested = 1 << 5,     // The same, or a texture or override expression, which nests at each use.
    kExpression = 1 << 6,  // An `if` that is written as `&&` or `||`.
  };

  bool Is(Flags flag) const { return (flags & flag) != 0; }
  // Whether it has no name, and one use, which is in `block`.
  bool IsCandidateIn(BlockId block) const { return uses == 1 && user == block; }

  uint32_t uses = 0;
  BlockId user = {};  // Where one of them is. None if the value has a name.
  uint8_t flags = 0;
  // Of a candidate, with all that is nested in it. nesting.cc explains these.
  Effect effect = Effect::kNone;
  uint16_t depth = 0;
  uint32_t obstacles = UINT32_MAX;
};
static_assert(sizeof(Notes) == 16);

using NoteTable = IdMap<InstId, Notes>;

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
