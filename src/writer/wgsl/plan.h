// Decides which instructions nest into the expression that uses them, and which are statements.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"
#include "src/writer/wgsl/names.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {

class Plan {
 public:
  // `module` has been through `Legalize`.
  Plan(const Module& module, const Names& names);

  // Whether it is written where it is used, and not where it stands.
  bool IsNested(InstId inst) const { return Is(inst, kNested); }
  // Saturates at 2. Counts the uses of constants too.
  uint32_t uses(ValueId value) const { return Is(value, kShared) ? 2 : Is(value, kUsed) ? 1 : 0; }
  // Whether some operand is a constant matrix, array or struct.
  bool uses_aggregate_constants() const { return uses_aggregate_constants_; }
  // Whether a store is written as `target op= operand`.
  bool IsUpdate(InstId store) const { return Is(store, kUpdate); }
  // Whether an `if` is written as `&&` or `||`.
  bool IsExpression(InstId control) const { return Is(control, kExpression); }
  bool ContinuingUsesBody(InstId loop) const { return Is(loop, kContinuingUsesBody); }
  // Whether WGSL would refuse a loop because nothing leaves it.
  bool LacksExit(InstId loop) const { return Is(loop, kLacksExit); }
  // Whether WGSL's behaviour analysis gets from the start of a block to its terminator.
  bool IsReached(InstId terminator) const { return Is(terminator, kReached); }
  // How deeply the module's blocks nest.
  uint32_t depth() const { return depth_; }

  // The rule of the expression that a use of `value` is written as.
  Rank RankOf(ValueId value) const {
    return IsNested(value) ? RankOfNested(value) : Rank::kPrimary;
  }
  // The first instruction from `inst` on that is not nested: at the latest, the terminator.
  InstId NextStatement(InstId inst) const {
    while (IsNested(inst)) inst = module_[inst].next;
    return inst;
  }

 private:
  class UseCounter;
  class Nester;

  enum Flags : uint16_t {
    kNested = 1 << 0,
    kCandidate = 1 << 1,  // Its one user may nest it.
    kUpdate = 1 << 2,
    kExpression = 1 << 3,
    kInContinuing = 1 << 4,  // The walk has reached this loop's continuing block.
    kContinuingUsesBody = 1 << 5,
    kLacksExit = 1 << 6,
    kReached = 1 << 7,
    kUsed = 1 << 8,
    kShared = 1 << 9,
    kReadsMemory = 1 << 10,
    kKeepsItsPlace = 1 << 11,
    kEffects = kReadsMemory | kKeepsItsPlace,
  };

  // The effects and the depth cover all that is nested in the instruction.
  struct Facts {
    uint16_t flags = 0;
    uint16_t depth = 0;
    uint32_t time = 0;  // Orders the candidates that have effects.
  };

  Rank RankOfNested(ValueId value) const;
  bool Is(InstId inst, Flags flag) const { return (facts_[inst].flags & flag) != 0; }

  const Module& module_;
  IdMap<InstId, Facts> facts_;
  uint32_t depth_ = 0;
  bool uses_aggregate_constants_ = false;
};

}  // namespace loopguard::wgsl_writer
