#include "src/ir/validate/uses.h"

#include <bit>
#include <cmath>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/ir/types/floats.h"

namespace loopguard::validator {
namespace {

bool CheckConstantType(State& state, TypeId type) {
  return state.types.Allows(type, kAsPlain) ||
         state.Fail(Rule::kTypes, "a constant's type is not one that constants may have");
}

// For a leaf, which is an `undef` or a constant without parts, and its checked type.
[[gnu::always_inline]] inline bool IsValueOf(const State& state, const Inst& leaf, TypeId type) {
  if (leaf.op == Op::kUndef) return leaf.inline_count == 0;
  if (type == kF32 || type == kF16 || type == kF64) {
    const auto real = std::bit_cast<double>(leaf.slots);
    return RoundToFloat(type, real) == real || (!state.is_wgsl && !std::isfinite(real));
  }
  const Types& types = state.module.types();
  const auto bits = std::bit_cast<uint64_t>(leaf.slots);
  if (IsScalar(type)) return (bits >> (types[type].bits - 1)) <= 1;
  // The zero of an unknown type, or SPIR-V's null of a type that has no parts.
  return (!state.is_wgsl || IsUnknown(types[type].kind)) && bits == 0 && !types.Part(type, 0);
}

[[gnu::always_inline]] inline bool CheckLeaf(State& state, const Inst& leaf, TypeId type) {
  return IsValueOf(state, leaf, type) ||
         state.Fail(Rule::kConstants, "a constant is not a value of its type");
}

// Checks a constant with parts, and theirs in turn. Each part has a shallower type than its whole,
// so there are no cycles to guard against.
class CompositeChecker {
 public:
  explicit CompositeChecker(State& state) : state_(state) {}

  [[gnu::noinline]] bool Check(ValueId whole) {
    while (CheckParts(whole)) {
      if (pending_.empty()) return true;
      whole = pending_.back();
      pending_.pop_back();
    }
    return false;
  }

 private:
  bool CheckParts(ValueId whole) {
    const Module& module = state_.module;
    if (!ModuleInternals::HasOperands(module, state_[whole])) {
      return state_.Fail(Rule::kIds, "a constant's parts lie outside the pool");
    }
    if (!CheckConstantType(state_, state_.TypeOf(whole))) return false;
    const Values parts = module.operands(whole);
    const Type& type = module.type_info(whole);
    const bool has_parts = type.kind >= TypeKind::kVector && type.kind <= TypeKind::kStruct;
    if (!has_parts || parts.empty() || (parts.size() != type.count && parts.size() != 1)) {
      return state_.Fail(Rule::kConstants, "a constant has the wrong number of parts");
    }
    if (type.kind == TypeKind::kStruct) {
      const std::vector<Member>& members = module.types().structure(state_.TypeOf(whole)).members;
      for (uint32_t at = 0; at < type.count; ++at) {
        if (!CheckAll(parts.subspan(parts.size() == 1 ? 0 : at, 1), members[at].type)) return false;
      }
      return true;
    }
    // A table of floats may be most of a shader, so the loop is compiled once more for that type.
    return type.element == kF32 ? CheckAll(parts, kF32) : CheckAll(parts, type.element);
  }

  // `type` is that of a part of a type that constants may have, so they may have it too.
  [[gnu::always_inline]] bool CheckAll(Values parts, TypeId type) {
    State& state = state_;
    for (const ValueId part : parts) {
      if (!state.Exists(part) || state.TypeOf(part) != type || state[part].op != Op::kConstant) {
        return state.Fail(Rule::kConstants, "a constant's part is no constant of the right type");
      }
      if (state.scope.contains(part)) continue;
      state.scope.DefineForGood(part);
      if (state[part].inline_count != 0) {
        pending_.push_back(part);
      } else if (!CheckLeaf(state, state[part], type)) {
        return false;
      }
    }
    return true;
  }

  State& state_;
  absl::InlinedVector<ValueId, 16> pending_;  // Parts whose own parts are still to be checked.
};

}  // namespace

bool CheckUseOutOfScope(State& state, ValueId value) {
  if (!value || !state.Exists(value)) return state.Fail(Rule::kIds, "an operand names no value");
  const Inst& inst = state[value];
  if (inst.op == Op::kConstant || inst.op == Op::kUndef) {
    state.scope.DefineForGood(
        value);  // Early, which is harmless since a fault ends the validation.
    if (inst.op == Op::kConstant && inst.inline_count != 0) {
      return CompositeChecker(state).Check(value);
    }
    return CheckConstantType(state, inst.type) && CheckLeaf(state, inst, inst.type);
  }
  if (inst.op == Op::kOverride && !state.capabilities.overrides) {
    return state.Fail(Rule::kCapability, "an override is used before it has been given a value");
  }
  if (inst.type == kVoid) return state.Fail(Rule::kScope, "an operand yields no value");
  return state.Fail(Rule::kScope, "an operand is not in scope here");
}

}  // namespace loopguard::validator
