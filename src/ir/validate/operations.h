// The validator's rules for the operand and result types of one instruction.
#pragma once

#include "loopguard/ir/module.h"
#include "src/ir/types/type_rules.h"
#include "src/ir/validate/rules.h"
#include "src/ir/validate/values.h"

namespace loopguard::validator {

class OperationChecker {
 public:
  OperationChecker(const Module& module, const ValueTable& values, Fault& fault)
      : module_(module),
        types_(module.types()),
        values_(values),
        fault_(fault),
        is_wgsl_(module.dialect() == Dialect::kWgsl) {}

  // For any instruction but a control instruction, a terminator or a call. Its operands are in
  // scope, and its type is `void` or that of a value.
  bool Check(const Inst& inst, Values operands) const;

  // `to` may be any number.
  static bool IsSwizzle(TypeId from, Lanes lanes, TypeId to) {
    if (!IsVector(from) || ScalarOf(from) != ScalarOf(to)) return false;
    for (uint32_t at = 0; at < LanesOf(to); ++at) {
      if (lanes[at] >= LanesOf(from)) return false;
    }
    return true;
  }

 private:
  TypeId TypeOf(ValueId value) const { return module_.type_of(value); }
  bool Fail(const char* reason) const { return fault_.Set(Rule::kOperands, reason); }
  bool Miscount() const { return Fail("the number of operands is wrong"); }
  bool IsInteger(TypeId type) const { return types_[type].kind == TypeKind::kInt; }

  bool CheckLoad(TypeId result, TypeId address) const;
  bool CheckStore(TypeId result, Values operands) const;
  bool CheckAccess(TypeId result, Values operands) const;
  bool CheckLane(const Inst& inst, Values operands) const;
  bool CheckVar(const Inst& inst, Values operands) const;
  bool CheckOverride(const Inst& inst, Values operands) const;
  bool CheckInitializer(const Inst& inst, Values operands, TypeId type) const;
  bool CheckSignature(const Inst& inst, Values operands) const;
  bool HasItsConstants(Op op, Values operands) const;
  bool IsConstruct(TypeId result, Values operands) const;
  bool IsConvert(TypeId from, TypeId to) const;
  bool IsBitcast(TypeId from, TypeId to) const;
  bool IsBufferView(const Inst& inst, Values operands) const;
  bool IsSpirvOverload(const Inst& inst, std::span<const TypeId> operands) const;

  const Module& module_;
  const Types& types_;
  const ValueTable& values_;
  Fault& fault_;
  bool is_wgsl_;
};

}  // namespace loopguard::validator
