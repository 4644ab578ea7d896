// The rules for the operand and result types of an operation: any instruction but control flow.
#pragma once

#include <array>
#include <span>

#include "src/ir/types/type_rules.h"
#include "src/ir/validate/memory.h"
#include "src/ir/validate/state.h"

namespace loopguard::validator {

bool CheckCall(State& state, const Inst& call, Values arguments);
bool CheckCarried(State& state, const Inst& inst);
bool CheckUnknown(State& state, const Inst& inst);
// Whether the operands that WGSL needs to be constants are. They fit an overload of `op`.
bool HasItsConstants(const State& state, Op op, Values operands);
// Whether these types fit an overload that SPIR-V has and WGSL lacks, as in `shl u32, i16`.
bool IsSpirvOverload(const State& state, const Inst& inst, std::span<const TypeId> operands);
bool IsConstruct(const State& state, TypeId result, Values operands);
bool IsConvert(const State& state, TypeId from, TypeId to);
bool IsBitcast(const State& state, TypeId from, TypeId to);
bool IsBufferView(const State& state, const Inst& inst, Values operands);

inline bool IsSwizzle(TypeId from, Lanes lanes, TypeId to) {
  if (!IsVector(from) || ScalarOf(from) != ScalarOf(to)) return false;
  for (uint32_t at = 0; at < LanesOf(to); ++at) {
    if (lanes[at] >= LanesOf(from)) return false;
  }
  return true;
}

// For an operator or a builtin function, whose rule is its signature in ops.inc.
[[gnu::always_inline]] inline bool CheckOverload(State& state, const Inst& inst, Op op,
                                                 Values operands) {
  std::array<TypeId, kMaxOverloadOperands> storage;
  if (operands.size() > storage.size()) return Miscount(state);
  for (size_t at = 0; at < operands.size(); ++at) storage[at] = state.TypeOf(operands[at]);
  const std::span<const TypeId> types(storage.data(), operands.size());
  if (!HasOverload(state.module.types(), op, types, inst.type) &&
      (state.is_wgsl || !IsSpirvOverload(state, inst, types))) {
    return state.Fail(Rule::kOperands, "no overload takes these operands and gives this result");
  }
  return Has(op, kConst) || !state.is_wgsl || HasItsConstants(state, op, operands) ||
         state.Fail(Rule::kOperands,
                    "a texture's offset or component, or the lane to broadcast, is not a constant");
}

// The operands are in scope, and the instruction's type is `void` or that of a value.
//
// This and the rules of the common operations are inline, and take `op` beside `inst`, since the
// walk mostly knows the operation and the number of operands at compile time. The switch, and a
// rule's loops and tests of `operands.size()`, then cost nothing.
[[gnu::always_inline]] inline bool CheckOperation(State& state, const Inst& inst, Op op,
                                                  Values operands) {
  const auto fail = [&](const char* reason) { return state.Fail(Rule::kOperands, reason); };
  const auto only = [&] { return state.TypeOfOnly(operands); };
  switch (op) {
    case Op::kConstant:
    case Op::kUndef:
    case Op::kParam:
    case Op::kResult:
      return state.Fail(Rule::kPlacement,
                        "constants, parameters and results stand in no block's list");
    case Op::kVar: return CheckVar(state, inst, operands);
    case Op::kOverride: return CheckOverride(state, inst, operands);
    case Op::kLet: return only() == inst.type || fail("a `let` has the type of its value");
    case Op::kPhony:
      return (only() && inst.type == kVoid) || fail("a phony takes one value, and gives none");
    case Op::kAccess: return CheckAccess(state, inst, operands);
    case Op::kSwizzle:
      return IsSwizzle(only(), {inst.aux}, inst.type) ||
             fail("a swizzle picks lanes of one vector");
    case Op::kLoad: return CheckLoad(state, inst, operands);
    case Op::kStore: return CheckStore(state, inst, operands);
    case Op::kLoadLane:
    case Op::kStoreLane: return CheckLane(state, inst, op, operands);
    case Op::kCall: return CheckCall(state, inst, operands);
    case Op::kSpirvPure:
    case Op::kSpirvEffect:
    case Op::kSpirvUnknown: return CheckCarried(state, inst);
    case Op::kUnknownPure:
    case Op::kUnknownRead:
    case Op::kUnknownWrite:
    case Op::kUnknownConvergent:
    case Op::kUnknown: return CheckUnknown(state, inst);
    case Op::kConstruct:
      return IsConstruct(state, inst.type, operands) ||
             fail("the operands are not the result's parts");
    case Op::kConvert:
      return IsConvert(state, only(), inst.type) ||
             fail("a conversion keeps the shape of one number");
    case Op::kBitcast:
      return IsBitcast(state, only(), inst.type) || fail("a bitcast keeps the size of one number");
    case Op::kBufferView:
    case Op::kBufferArrayView:
      return IsBufferView(state, inst, operands) ||
             fail("a view takes a pointer to a buffer and integers, and points to the same memory");
    default: return CheckOverload(state, inst, op, operands);
  }
}

}  // namespace loopguard::validator
