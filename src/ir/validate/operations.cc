#include "src/ir/validate/operations.h"

#include <algorithm>
#include <array>

#include "src/ir/core/module_internals.h"

namespace loopguard::validator {

bool OperationChecker::Check(const Inst& inst, Values operands) const {
  const TypeId only = operands.size() == 1 ? TypeOf(operands[0]) : TypeId();
  switch (inst.op) {
    case Op::kLoad: return CheckLoad(inst.type, only);
    case Op::kStore: return CheckStore(inst.type, operands);
    case Op::kLet: return only == inst.type || Fail("a `let` has the type of its value");
    case Op::kAccess: return CheckAccess(inst.type, operands);
    case Op::kVar: return CheckVar(inst, operands);
    case Op::kOverride: return CheckOverride(inst, operands);
    case Op::kLoadLane:
    case Op::kStoreLane: return CheckLane(inst, operands);
    case Op::kPhony:
      return (only && inst.type == kVoid) || Fail("a phony takes one value, and gives none");
    case Op::kSwizzle:
      return IsSwizzle(only, {inst.aux}, inst.type) || Fail("a swizzle picks lanes of one vector");
    case Op::kConstruct:
      return IsConstruct(inst.type, operands) || Fail("the operands are not the result's parts");
    case Op::kConvert:
      return IsConvert(only, inst.type) || Fail("a conversion keeps the shape of one number");
    case Op::kBitcast:
      return IsBitcast(only, inst.type) || Fail("a bitcast keeps the size of one number");
    case Op::kBufferView:
    case Op::kBufferArrayView:
      return IsBufferView(inst, operands) ||
             Fail("a view takes a pointer to a buffer and integers, and points to the same memory");
    case Op::kSpirvPure:
    case Op::kSpirvEffect:
    case Op::kSpirvUnknown:
      return ModuleInternals::HasWords(module_, inst.aux) ||
             fault_.Set(Rule::kIds, "the instruction's words lie outside their table");
    default: return CheckSignature(inst, operands);
  }
}

bool OperationChecker::CheckLoad(TypeId result, TypeId address) const {
  return (values_.Allows(address, kAsSource) && types_[address].element == result) ||
         Fail("a load takes a readable pointer, and gives its pointee");
}

bool OperationChecker::CheckStore(TypeId result, Values operands) const {
  if (operands.size() != 2) return Miscount();
  const TypeId address = TypeOf(operands[0]);
  return (values_.Allows(address, kAsTarget) && types_[address].element == TypeOf(operands[1]) &&
          result == kVoid) ||
         Fail("a store takes a writable pointer, and a value of its pointee");
}

bool OperationChecker::CheckAccess(TypeId result, Values operands) const {
  if (operands.size() < (is_wgsl_ ? 2U : 1U)) return Miscount();
  const Type& base = types_[TypeOf(operands[0])];
  const bool is_pointer = base.kind == TypeKind::kPointer;
  TypeId part = is_pointer ? base.element : TypeOf(operands[0]);
  for (const ValueId index : operands.subspan(1)) {
    if (!IsInteger(TypeOf(index))) return Fail("an index is not an integer");
    const Type& whole = types_[part];
    switch (whole.kind) {
      case TypeKind::kStruct:
        if (!module_.IsConstant(index) || module_.bits(index) >= whole.count) {
          return Fail("a struct's index is not the constant number of a member");
        }
        part = types_.structure(part).members[module_.bits(index)].type;
        break;
      case TypeKind::kVector:
        if (is_pointer && is_wgsl_) return Fail("WGSL has no pointer to a vector's lane");
        [[fallthrough]];
      case TypeKind::kMatrix:
      case TypeKind::kArray: part = whole.element; break;
      default: return Fail("an index is applied to a type that has no parts");
    }
  }
  if (!is_pointer) return result == part || Fail("the result is not of the part's type");
  const Type& pointer = types_[result];
  return (pointer.kind == TypeKind::kPointer && pointer.element == part &&
          pointer.space == base.space && pointer.access == base.access) ||
         Fail("the result is not a pointer to the part, with the base's space and access");
}

bool OperationChecker::CheckLane(const Inst& inst, Values operands) const {
  const bool stores = inst.op == Op::kStoreLane;
  if (operands.size() != (stores ? 3U : 2U)) return Miscount();
  const Type& pointer = types_[TypeOf(operands[0])];
  const TypeId lane = stores ? TypeOf(operands[2]) : inst.type;
  return (pointer.kind == TypeKind::kPointer && IsVector(pointer.element) &&
          pointer.access != (stores ? Access::kRead : Access::kWrite) &&
          IsInteger(TypeOf(operands[1])) && lane == ScalarOf(pointer.element) &&
          (!stores || inst.type == kVoid)) ||
         Fail("a lane is reached through a pointer to a vector that allows it, and an integer");
}

bool OperationChecker::CheckVar(const Inst& inst, Values operands) const {
  const auto fail = [&](const char* reason) { return fault_.Set(Rule::kDeclaration, reason); };
  const Type& pointer = types_[inst.type];
  if (pointer.kind != TypeKind::kPointer) return fail("a variable's type is a pointer");
  if ((pointer.space == AddressSpace::kFunction) == (inst.block == Module::root())) {
    return fail("functions declare the variables of the function space, and only those");
  }
  if (is_wgsl_) {
    const bool is_own =
        pointer.space == AddressSpace::kFunction || pointer.space == AddressSpace::kPrivate;
    if (is_own && !values_.Allows(pointer.element, kAsPlain)) {
      return fail("a function or private variable holds a constructible type");
    }
    if (!is_own && !operands.empty()) {
      return fail("only a function or private variable has an initializer");
    }
    const ValueId size = types_[pointer.element].sized_by;
    if (size && pointer.space != AddressSpace::kWorkgroup) {
      return fail("only a workgroup variable is sized by an override");
    }
    if (size && !values_.IsVisible(size)) {
      return fault_.Set(Rule::kScope, "the variable's size is no override expression before it");
    }
  }
  return CheckInitializer(inst, operands, pointer.element);
}

bool OperationChecker::CheckOverride(const Inst& inst, Values operands) const {
  if (!IsScalar(inst.type)) return fault_.Set(Rule::kDeclaration, "an override is a scalar");
  return CheckInitializer(inst, operands, inst.type);
}

bool OperationChecker::CheckInitializer(const Inst& inst, Values operands, TypeId type) const {
  if (!ModuleInternals::HasAttributes(module_, inst.aux)) {
    return fault_.Set(Rule::kIds, "the declaration's attributes lie outside their table");
  }
  return operands.empty() || (operands.size() == 1 && TypeOf(operands[0]) == type) ||
         fault_.Set(Rule::kDeclaration, "the initializer is not one value of the declared type");
}

bool OperationChecker::CheckSignature(const Inst& inst, Values operands) const {
  std::array<TypeId, kMaxOverloadOperands> storage;
  if (operands.size() > storage.size()) return Miscount();
  for (size_t at = 0; at < operands.size(); ++at) storage[at] = TypeOf(operands[at]);
  const std::span<const TypeId> types(storage.data(), operands.size());
  if (!HasOverload(types_, inst.op, types, inst.type) &&
      (is_wgsl_ || !IsSpirvOverload(inst, types))) {
    return Fail("no overload takes these operands and gives this result");
  }
  return !is_wgsl_ || HasItsConstants(inst.op, operands) ||
         Fail("a texture's offset or component, or the lane to broadcast, is not a constant");
}

// The operands fit an overload.
bool OperationChecker::HasItsConstants(Op op, Values operands) const {
  if (op == Op::kSubgroupBroadcast || op == Op::kQuadBroadcast) {
    return module_.IsConstant(operands[1]);
  }
  if (op < Op::kTextureGather || op > Op::kTextureSampleCompare) return true;
  const TypeId last = TypeOf(operands.back());
  const bool has_offset = IsVector(last) && ScalarOf(last) == kI32;
  return (!has_offset || module_.IsConstant(operands.back())) &&
         (!IsInteger(TypeOf(operands[0])) || module_.IsConstant(operands[0]));
}

bool OperationChecker::IsConstruct(TypeId result, Values operands) const {
  if (!values_.Allows(result, kAsPlain)) return false;
  if (operands.empty() || (operands.size() == 1 && TypeOf(operands[0]) == result)) return true;
  if (IsVector(result)) {
    uint32_t lanes = 0;
    for (const ValueId operand : operands) {
      if (ScalarOf(TypeOf(operand)) != ScalarOf(result)) return false;
      lanes += LanesOf(TypeOf(operand));
    }
    return lanes == 1 || lanes == LanesOf(result);
  }
  const Type& type = types_[result];
  if (type.kind == TypeKind::kMatrix && operands.size() == type.count * LanesOf(type.element)) {
    return std::all_of(operands.begin(), operands.end(),
                       [&](ValueId operand) { return TypeOf(operand) == ScalarOf(type.element); });
  }
  if (operands.size() != type.count) return false;
  for (uint32_t at = 0; at < type.count; ++at) {
    if (TypeOf(operands[at]) != types_.Part(result, at)) return false;
  }
  return true;
}

bool OperationChecker::IsConvert(TypeId from, TypeId to) const {
  if (types_[from].kind == TypeKind::kMatrix && types_[to].kind == TypeKind::kMatrix) {
    if (types_[from].count != types_[to].count) return false;
    from = types_[from].element;
    to = types_[to].element;
  }
  return IsScalarOrVector(from) && IsScalarOrVector(to) && LanesOf(from) == LanesOf(to);
}

bool OperationChecker::IsBitcast(TypeId from, TypeId to) const {
  // A bitcast of a pointer would hide which variable it points into, so SPIR-V's are only carried.
  return IsScalarOrVector(from) && IsScalarOrVector(to) && ScalarOf(from) != kBool &&
         types_[from].bits * LanesOf(from) == types_[to].bits * LanesOf(to);
}

bool OperationChecker::IsBufferView(const Inst& inst, Values operands) const {
  if (operands.size() != (inst.op == Op::kBufferView ? 2U : 3U)) return false;
  const Type& from = types_[TypeOf(operands[0])];
  const Type& to = types_[inst.type];
  return from.kind == TypeKind::kPointer && types_[from.element].kind == TypeKind::kBuffer &&
         to.kind == TypeKind::kPointer && to.space == from.space && to.access == from.access &&
         values_.Allows(to.element, kAsData) && IsInteger(TypeOf(operands[1])) &&
         IsInteger(TypeOf(operands.back()));
}

// The overloads that SPIR-V has and WGSL lacks.
bool OperationChecker::IsSpirvOverload(const Inst& inst, std::span<const TypeId> operands) const {
  const auto holds_integers = [&](TypeId type) {
    return IsScalarOrVector(type) && IsInteger(ScalarOf(type));
  };
  switch (inst.op) {
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return operands.size() == 2 && operands[0] == inst.type && holds_integers(operands[0]) &&
             holds_integers(operands[1]) && LanesOf(operands[0]) == LanesOf(operands[1]);
    case Op::kSelect:
      return operands.size() == 3 && operands[0] == inst.type && operands[1] == inst.type &&
             operands[2] == kBool;
    default: return false;
  }
}

}  // namespace loopguard::validator
