// Says which instructions nest into the expression that uses them, and what WGSL makes of the rest.
#pragma once

#include <cstdint>

#include "loopguard/ir/module.h"
#include "src/writer/wgsl/survey.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {

class Plan {
 public:
  // `module` has been through `Legalize`, and `survey` is of it.
  Plan(const Module& module, Survey survey);

  // Whether it is written where it is used, and not where it stands.
  bool IsNested(InstId inst) const { return Is(inst, Notes::kNested); }
  uint32_t uses(ValueId value) const { return survey_.notes[value].uses; }
  // Whether an instruction is part of an override expression.
  bool IsEarly(InstId inst) const { return Is(inst, Notes::kEarly); }
  // The constant arrays and structs that are operands.
  Values aggregates() const { return survey_.aggregates; }
  // Whether a store is written as `target op= operand`.
  bool IsUpdate(InstId store) const { return Is(store, Notes::kUpdate); }
  // Whether an `if` is written as `&&` or `||`.
  bool IsExpression(InstId control) const { return Is(control, Notes::kExpression); }
  // This walks the continuing block.
  bool ContinuingUsesBody(const LoopView& loop) const;
  // Whether WGSL would refuse a loop because nothing leaves it.
  bool LacksExit(InstId loop) const { return Is(loop, Notes::kLacksExit); }
  // Whether WGSL's behaviour analysis gets from the start of a block to its terminator.
  bool IsReached(InstId terminator) const { return Is(terminator, Notes::kReached); }
  // How deeply the module's blocks nest.
  uint32_t depth() const { return survey_.depth; }
  bool spells_out() const { return survey_.spells_out; }

  // The rule of the expression that a use of `value` is written as.
  Rank RankOf(ValueId value) const {
    const bool is_load = IsNested(value) && module_.op(value) == Op::kLoad;
    return is_load && IsDereference(value) ? Rank::kUnary : RankAsOperand(value);
  }
  // The same, but for `*pointer`, which no binary operator tells from a primary expression.
  Rank RankAsOperand(ValueId value) const {
    if (!IsNested(value)) return Rank::kPrimary;
    if (module_.op(value) != Op::kResult) return OperatorOf(module_.op(value)).rank;
    return AsShortCircuit(module_, InstId(module_[value].aux)).rank;
  }
  // The first instruction from `inst` on that is not nested: at the latest, the terminator.
  InstId NextStatement(InstId inst) const {
    while (IsNested(inst)) inst = module_[inst].next;
    return inst;
  }

 private:
  class Nester;

  void AnalyzeBehaviours();  // behaviours.cc
  void Nest();               // nesting.cc
  bool IsDereference(InstId load) const;
  bool Is(InstId inst, Notes::Flags flag) const { return survey_.notes[inst].Is(flag); }

  const Module& module_;
  Survey survey_;
};

}  // namespace loopguard::wgsl_writer
