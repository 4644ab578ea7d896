// What all of the validator's rules share.
#pragma once

#include <cstdint>
#include <span>

#include "loopguard/ir/module.h"
#include "loopguard/ir/validator.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/validate/rules.h"
#include "src/ir/validate/scope.h"
#include "src/ir/validate/type_table.h"

namespace loopguard::validator {

// One validation of one module. A function named `Check...` returns true, or else what `Fail`
// returns, which ends the validation:
//
//   return type == kBool || state.Fail(Rule::kOperands, "an `if` takes one bool");
class State {
 public:
  State(const Module& checked, Capabilities allowed)
      : module(checked),
        capabilities(allowed),
        is_wgsl(checked.dialect() == Dialect::kWgsl),
        types(checked, allowed),
        scope(checked.inst_bound()),
        insts_(&checked[InstId()]),
        blocks_(&checked[BlockId()]),
        pool_(ModuleInternals::pool(checked)),
        inst_bound_(checked.inst_bound()) {}

  bool Fail(Rule rule, const char* why) {
    broken = rule;
    reason = why;
    return false;
  }

  // These take any number.
  bool Exists(ValueId value) const { return value.index < inst_bound_; }
  bool Exists(PoolList list) const { return uint64_t{list.offset} + list.count <= pool_.size(); }

  // These take what exists. They read the module's tables with one load fewer than it needs itself.
  const Inst& operator[](InstId inst) const { return insts_[inst.index]; }
  const Block& operator[](BlockId block) const { return blocks_[block.index]; }
  Values operator[](PoolList list) const { return {pool_.data() + list.offset, list.count}; }
  Values ListOf(BlockId block) const { return (*this)[(*this)[block].list]; }
  TypeId TypeOf(ValueId value) const { return (*this)[value].type; }
  // None unless there is exactly one value.
  TypeId TypeOfOnly(Values values) const {
    return values.size() == 1 ? TypeOf(values[0]) : TypeId();
  }
  bool IsInteger(TypeId type) const { return types[type].kind == TypeKind::kInt; }

  const Module& module;
  const Capabilities capabilities;
  const bool is_wgsl;
  const TypeTable types;
  Scope scope;
  FunctionId function;  // The one being checked, if any.
  // Whether a function that can be called has called itself or a later one, as every cycle does.
  bool calls_forward = false;

  // The fault.
  InstId culprit;  // The instruction being checked, if any.
  Rule broken = Rule::kIds;
  const char* reason = nullptr;

 private:
  const Inst* const insts_;
  const Block* const blocks_;
  const Values pool_;
  const uint32_t inst_bound_;
};

// For an instruction whose `aux` names SPIR-V words.
inline bool CheckWords(State& state, const Inst& inst) {
  return ModuleInternals::HasWords(state.module, inst.aux) ||
         state.Fail(Rule::kIds, "the instruction's words lie outside their table");
}

}  // namespace loopguard::validator
