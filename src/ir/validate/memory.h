// The rules for declarations, and for the instructions that reach memory or a composite's parts.
// CheckOperation says what they may assume, and why they are inline.
#pragma once

#include "src/ir/validate/state.h"

namespace loopguard::validator {

inline bool Miscount(State& state) {
  return state.Fail(Rule::kOperands, "the number of operands is wrong");
}

inline bool CheckLoad(State& state, const Inst& inst, Values operands) {
  const TypeSummary& pointer = state.types[state.TypeOfOnly(operands)];
  return (pointer.Allows(kAsSource) && pointer.element == inst.type) ||
         state.Fail(Rule::kOperands, "a load takes a readable pointer, and gives its pointee");
}

inline bool CheckStore(State& state, const Inst& inst, Values operands) {
  if (operands.size() != 2) return Miscount(state);
  const TypeSummary& pointer = state.types[state.TypeOf(operands[0])];
  return (pointer.Allows(kAsTarget) && pointer.element == state.TypeOf(operands[1]) &&
          inst.type == kVoid) ||
         state.Fail(Rule::kOperands,
                    "a store takes a writable pointer, and a value of its pointee");
}

[[gnu::always_inline]] inline bool CheckLane(State& state, const Inst& inst, Op op,
                                             Values operands) {
  const bool stores = op == Op::kStoreLane;
  if (operands.size() != (stores ? 3U : 2U)) return Miscount(state);
  const TypeSummary& pointer = state.types[state.TypeOf(operands[0])];
  const TypeId lane = stores ? state.TypeOf(operands[2]) : inst.type;
  return (pointer.kind == TypeKind::kPointer && IsVector(pointer.element) &&
          pointer.access != (stores ? Access::kRead : Access::kWrite) &&
          state.IsInteger(state.TypeOf(operands[1])) && lane == ScalarOf(pointer.element) &&
          (!stores || inst.type == kVoid)) ||
         state.Fail(
             Rule::kOperands,
             "a lane is reached through a pointer to a vector that allows it, and an integer");
}

[[gnu::always_inline]] inline bool CheckAccess(State& state, const Inst& inst, Values operands) {
  const auto fail = [&](const char* reason) { return state.Fail(Rule::kOperands, reason); };
  if (operands.empty() || (operands.size() == 1 && state.is_wgsl)) return Miscount(state);
  const TypeSummary& base = state.types[state.TypeOf(operands[0])];
  const bool is_pointer = base.kind == TypeKind::kPointer;
  TypeId part = is_pointer ? base.element : state.TypeOf(operands[0]);
  for (const ValueId index : operands.subspan(1)) {
    if (!state.IsInteger(state.TypeOf(index))) return fail("an index is not an integer");
    const TypeSummary& whole = state.types[part];
    if (whole.kind == TypeKind::kStruct) {
      const Types& types = state.module.types();
      if (state[index].op != Op::kConstant || state.module.bits(index) >= types[part].count) {
        return fail("a struct's index is not the constant number of a member");
      }
      part = types.structure(part).members[state.module.bits(index)].type;
      continue;
    }
    if (whole.kind == TypeKind::kVector) {
      if (is_pointer && state.is_wgsl) return fail("WGSL has no pointer to a vector's lane");
    } else if (whole.kind != TypeKind::kArray && whole.kind != TypeKind::kMatrix &&
               !(IsUnknown(whole.kind) && whole.element)) {
      return fail("an index is applied to a type that has no parts");
    }
    part = whole.element;
  }
  if (!is_pointer) return inst.type == part || fail("the result is not of the part's type");
  const TypeSummary& result = state.types[inst.type];
  return (result.kind == TypeKind::kPointer && result.element == part &&
          result.space == base.space && result.access == base.access) ||
         fail("the result is not a pointer to the part, with the base's space and access");
}

// For a variable or an override that holds a `type`.
inline bool CheckInitializer(State& state, const Inst& inst, Values operands, TypeId type) {
  if (!ModuleInternals::HasAttributes(state.module, inst.aux)) {
    return state.Fail(Rule::kIds, "the declaration's attributes lie outside their table");
  }
  return operands.empty() || (operands.size() == 1 && state.TypeOf(operands[0]) == type) ||
         state.Fail(Rule::kDeclaration, "the initializer is not one value of the declared type");
}

[[gnu::always_inline]] inline bool CheckVar(State& state, const Inst& inst, Values operands) {
  const auto fail = [&](const char* reason) { return state.Fail(Rule::kDeclaration, reason); };
  const TypeSummary& pointer = state.types[inst.type];
  if (pointer.kind != TypeKind::kPointer) return fail("a variable's type is a pointer");
  if ((pointer.space == AddressSpace::kFunction) == (inst.block == Module::root())) {
    return fail("functions declare the variables of the function space, and only those");
  }
  if (state.is_wgsl) {
    const bool is_own =
        pointer.space == AddressSpace::kFunction || pointer.space == AddressSpace::kPrivate;
    if (is_own && !state.types[pointer.element].Allows(kAsPlain) &&
        state.types[pointer.element].kind != TypeKind::kUnknownMemory) {
      return fail("a function or private variable holds a constructible type");
    }
    if (!is_own && !operands.empty()) {
      return fail("only a function or private variable has an initializer");
    }
    if (const ValueId size = state.module.types()[pointer.element].sized_by) {
      if (pointer.space != AddressSpace::kWorkgroup) {
        return fail("only a workgroup variable is sized by an override");
      }
      if (!state.scope.contains(size)) {
        return state.Fail(Rule::kScope, "the variable's size is no override expression before it");
      }
    }
  }
  return CheckInitializer(state, inst, operands, pointer.element);
}

inline bool CheckOverride(State& state, const Inst& inst, Values operands) {
  if (inst.block != Module::root()) {
    return state.Fail(Rule::kPlacement, "overrides are declared in the root block");
  }
  if (!IsScalar(inst.type)) return state.Fail(Rule::kDeclaration, "an override is a scalar");
  return CheckInitializer(state, inst, operands, inst.type);
}

}  // namespace loopguard::validator
