// The validator's rules for the operand and result types of one instruction.
#pragma once

#include "loopguard/ir/module.h"
#include "src/ir/type_rules.h"
#include "src/ir/validator_rules.h"
#include "src/ir/validator_values.h"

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
  // scope, and its type is `void` or that of a value. The most common operations are inline.
  bool Check(const Inst& inst, Values operands) const {
    switch (inst.op) {
      case Op::kLoad: return operands.size() == 1 ? CheckLoad(inst.type, operands[0]) : Miscount();
      case Op::kStore:
        if (operands.size() != 2) return Miscount();
        return CheckStore(inst.type, operands[0], TypeOf(operands[1]));
      case Op::kLet:
        if (operands.size() != 1) return Miscount();
        return TypeOf(operands[0]) == inst.type || Fail("a `let` has the type of its value");
      case Op::kAccess: return CheckAccess(inst.type, operands);
      default: return IsUniform(inst, operands) || CheckOther(inst, operands);
    }
  }

 private:
  TypeId TypeOf(ValueId value) const { return values_.TypeOf(value); }
  bool Fail(const char* reason) const { return fault_.Set(Rule::kOperands, reason); }
  bool Miscount() const { return Fail("the number of operands is wrong"); }
  bool IsInteger(TypeId type) const { return types_[type].kind == TypeKind::kInt; }

  bool IsUniform(const Inst& inst, Values operands) const {
    const UniformOverload& uniform = kUniformOverloads[static_cast<uint16_t>(inst.op)];
    if (operands.size() != uniform.arity || operands.empty()) return false;
    const TypeId type = TypeOf(operands[0]);
    return TypeOf(operands.back()) == type && TypeOf(operands[operands.size() / 2]) == type &&
           uniform.Takes(type) && uniform.Result(type) == inst.type;
  }

  bool CheckLoad(TypeId result, ValueId address) const {
    const Type& pointer = types_[TypeOf(address)];
    return (pointer.kind == TypeKind::kPointer && pointer.element == result &&
            pointer.access != Access::kWrite) ||
           Fail("a load takes a readable pointer, and gives its pointee");
  }

  bool CheckStore(TypeId result, ValueId address, TypeId stored) const {
    const Type& pointer = types_[TypeOf(address)];
    return (pointer.kind == TypeKind::kPointer && pointer.element == stored && result == kVoid &&
            pointer.access != Access::kRead && values_.Allows(stored, kAsPlain)) ||
           Fail("a store takes a writable pointer, and a value of its pointee");
  }

  bool CheckOther(const Inst& inst, Values operands) const;
  bool CheckAccess(TypeId result, Values operands) const;
  bool CheckLane(const Inst& inst, Values operands) const;
  bool CheckVar(const Inst& inst, Values operands) const;
  bool CheckOverride(const Inst& inst, Values operands) const;
  bool CheckInitializer(const Inst& inst, Values operands, TypeId type) const;
  bool CheckSignature(const Inst& inst, Values operands) const;
  bool IsSwizzle(TypeId from, Lanes lanes, TypeId to) const;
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
