#include "src/ir/validate/operations.h"

#include <algorithm>

namespace loopguard::validator {
namespace {

// WGSL's one conversion of pointers: a buffer may be given as a shorter or unsized one.
bool IsBufferOfAtLeast(const Types& types, TypeId argument, TypeId param) {
  const Type& from = types[argument];
  const Type& to = types[param];
  return from.kind == TypeKind::kPointer && to.kind == TypeKind::kPointer &&
         from.space == to.space && from.access == to.access &&
         types[from.element].kind == TypeKind::kBuffer &&
         types[to.element].kind == TypeKind::kBuffer && !types[to.element].sized_by &&
         types[to.element].count <= types[from.element].count;
}

}  // namespace

bool CheckCall(State& state, const Inst& call, Values arguments) {
  const Module& module = state.module;
  const FunctionId callee(call.aux);
  if (!callee || callee.index >= module.function_bound()) {
    return state.Fail(Rule::kIds, "the callee names no function");
  }
  const Function& function = module[callee];
  if (function.stage != Stage::kNone) {
    return state.Fail(Rule::kEntryPoint, "an entry point cannot be called");
  }
  state.calls_forward |= callee >= state.function && module[state.function].stage == Stage::kNone;
  const auto fits = [&](ValueId argument, ValueId param) {
    const TypeId from = state.TypeOf(argument);
    const TypeId to = state.TypeOf(param);
    return from == to || IsBufferOfAtLeast(module.types(), from, to);
  };
  if (!std::ranges::equal(arguments, state.ListOf(function.body), fits)) {
    return state.Fail(Rule::kArguments, "the arguments do not match the callee's parameters");
  }
  return call.type == function.return_type ||
         state.Fail(Rule::kArguments, "the result is not of the callee's return type");
}

bool CheckCarried(State& state, const Inst& inst) {
  if (state.is_wgsl) {
    return state.Fail(Rule::kPlacement, "only a SPIR-V module carries SPIR-V operations");
  }
  if (!state.capabilities.foreign_ops) {
    return state.Fail(Rule::kCapability,
                      "this SPIR-V operation is only carried, and not understood");
  }
  return CheckWords(state, inst);
}

bool CheckUnknown(State& state, const Inst& inst) {
  const UnknownNameId name(inst.aux);
  if (!state.module.types().contains(name)) {
    return state.Fail(Rule::kIds, "the operation's name lies outside its table");
  }
  if (!state.is_wgsl) {
    return state.Fail(Rule::kPlacement, "only a WGSL module has unknown operations");
  }
  if (!state.capabilities.foreign_ops) {
    return state.Fail(Rule::kCapability, "this operation is not understood");
  }
  if (!state.types.HasArguments(state.module.types()[name])) {
    return state.Fail(Rule::kTypes, "a template argument is no well-formed type");
  }
  // It would hide which variable a store writes.
  const TypeSummary& result = state.types[inst.type];
  return result.kind != TypeKind::kPointer || result.space > AddressSpace::kPrivate ||
         state.Fail(Rule::kOperands,
                    "an unknown operation gives no pointer to function or private memory");
}

bool HasItsConstants(const State& state, Op op, Values operands) {
  if (op == Op::kSubgroupBroadcast || op == Op::kQuadBroadcast) {
    return state.module.IsConstant(operands[1]);
  }
  if (op < Op::kTextureGather || op > Op::kTextureSampleCompare) return true;
  const TypeId last = state.TypeOf(operands.back());
  const bool has_offset = IsVector(last) && ScalarOf(last) == kI32;
  return (!has_offset || state.module.IsConstant(operands.back())) &&
         (!state.IsInteger(state.TypeOf(operands[0])) || state.module.IsConstant(operands[0]));
}

bool IsSpirvOverload(const State& state, const Inst& inst, std::span<const TypeId> operands) {
  const auto holds_integers = [&](TypeId type) {
    return IsScalarOrVector(type) && state.IsInteger(ScalarOf(type));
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

bool IsConstruct(const State& state, TypeId result, Values operands) {
  const Types& types = state.module.types();
  if (!state.types.Allows(result, kAsPlain)) return false;
  if (operands.empty() || (operands.size() == 1 && state.TypeOf(operands[0]) == result))
    return true;
  if (IsVector(result)) {
    uint32_t lanes = 0;
    for (const ValueId operand : operands) {
      if (ScalarOf(state.TypeOf(operand)) != ScalarOf(result)) return false;
      lanes += LanesOf(state.TypeOf(operand));
    }
    return lanes == 1 || lanes == LanesOf(result);
  }
  const Type& type = types[result];
  if (type.kind == TypeKind::kMatrix && operands.size() == type.count * LanesOf(type.element)) {
    return std::all_of(operands.begin(), operands.end(), [&](ValueId operand) {
      return state.TypeOf(operand) == ScalarOf(type.element);
    });
  }
  if (operands.size() != type.count) return false;
  for (uint32_t at = 0; at < type.count; ++at) {
    if (state.TypeOf(operands[at]) != state.module.types().Part(result, at)) return false;
  }
  return true;
}

bool IsConvert(const State& state, TypeId from, TypeId to) {
  const Types& types = state.module.types();
  if (types[from].kind == TypeKind::kMatrix && types[to].kind == TypeKind::kMatrix) {
    if (types[from].count != types[to].count) return false;
    from = types[from].element;
    to = types[to].element;
  }
  return IsScalarOrVector(from) && IsScalarOrVector(to) && LanesOf(from) == LanesOf(to);
}

bool IsBitcast(const State& state, TypeId from, TypeId to) {
  const Types& types = state.module.types();
  // A bitcast of a pointer would hide which variable it points into, so SPIR-V's are only carried.
  return IsScalarOrVector(from) && IsScalarOrVector(to) && ScalarOf(from) != kBool &&
         types[from].bits * LanesOf(from) == types[to].bits * LanesOf(to);
}

bool IsBufferView(const State& state, const Inst& inst, Values operands) {
  const Types& types = state.module.types();
  if (operands.size() != (inst.op == Op::kBufferView ? 2U : 3U)) return false;
  const Type& from = types[state.TypeOf(operands[0])];
  const Type& to = types[inst.type];
  return from.kind == TypeKind::kPointer && types[from.element].kind == TypeKind::kBuffer &&
         to.kind == TypeKind::kPointer && to.space == from.space && to.access == from.access &&
         state.types.Allows(to.element, kAsData) && state.IsInteger(state.TypeOf(operands[1])) &&
         state.IsInteger(state.TypeOf(operands.back()));
}

}  // namespace loopguard::validator
