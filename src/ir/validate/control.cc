#include "src/ir/validate/control.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "src/ir/validate/nesting.h"
#include "src/ir/validate/uses.h"

namespace loopguard::validator {
namespace {

bool CheckOwner(State& state, const Block& block, InstId parent) {
  if (block.parent != parent || block.function != state.function) {
    return state.Fail(Rule::kLinks, "a block disagrees with its owner about who owns it");
  }
  return state.Exists(block.list) ||
         state.Fail(Rule::kIds, "a block's parameters or selectors lie outside the pool");
}

bool CheckParams(State& state, BlockId block, TypeUse use) {
  uint32_t index = 0;
  for (const ValueId id : state.ListOf(block)) {
    if (!state.Exists(id)) return state.Fail(Rule::kIds, "a parameter names no value");
    const Inst& param = state[id];
    if (param.op != Op::kParam || param.block != block || state.module.index_of(id) != index++) {
      return state.Fail(Rule::kLinks, "a parameter disagrees with its block about where it stands");
    }
    if (!ModuleInternals::HasAttributes(state.module, param.aux)) {
      return state.Fail(Rule::kIds, "a parameter's attributes lie outside their table");
    }
    if (!state.types.Allows(param.type, use)) {
      return state.Fail(Rule::kDeclaration, "a parameter has a type that cannot be passed here");
    }
  }
  return true;
}

bool CheckResults(State& state, InstId control, Values results) {
  uint32_t index = 0;
  for (const ValueId id : results) {
    if (!state.Exists(id)) return state.Fail(Rule::kIds, "a result names no value");
    const Inst& result = state[id];
    if (result.op != Op::kResult || result.aux != control.index ||
        state.module.index_of(id) != index++) {
      return state.Fail(Rule::kLinks,
                        "a result disagrees with its instruction about where it stands");
    }
    if (!state.types.Allows(result.type, kAsPlain)) {
      return state.Fail(Rule::kDeclaration, "a result has a type that a jump cannot carry");
    }
  }
  return true;
}

bool CheckSelectors(State& state, InstId control, TypeId type) {
  absl::InlinedVector<ValueId, 16> all;
  for (const BlockId block : state.module.blocks(control)) {
    if (state.ListOf(block).empty()) return state.Fail(Rule::kSwitch, "a case has no selector");
    for (const ValueId selector : state.ListOf(block)) {
      all.push_back(selector);
      if (!selector) continue;  // `default`.
      if (!CheckUse(state, selector)) return false;
      if (state[selector].op != Op::kConstant || state.TypeOf(selector) != type) {
        return state.Fail(Rule::kSwitch, "a case is not a constant of the selector's type");
      }
    }
  }
  std::sort(all.begin(), all.end());
  if (all.front()) return state.Fail(Rule::kSwitch, "no case is the default");
  return std::adjacent_find(all.begin(), all.end()) == all.end() ||
         state.Fail(Rule::kSwitch, "a selector appears twice");
}

// Checks the blocks and results of a control instruction whose operation is `op`.
[[gnu::always_inline]] inline bool CheckOwned(State& state, InstId control, Op op) {
  const std::span<const ModuleInternals::Control> records = ModuleInternals::controls(state.module);
  const uint32_t aux = state[control].aux;
  const auto [first, count, results] = records[aux < records.size() ? aux : 0];
  if (count == 0 || !state.Exists(results) ||
      uint64_t{first.index} + count > state.module.block_bound()) {
    return state.Fail(Rule::kIds, "the instruction's blocks or results lie outside their tables");
  }
  if (op != Op::kSwitch && count != (op == Op::kIf ? 2U : 3U)) {
    return state.Fail(Rule::kLinks, "an `if` has two blocks, and a `loop` three");
  }
  for (uint32_t at = 0; at < count; ++at) {
    const BlockId block(first.index + at);
    if (!CheckOwner(state, state[block], control)) return false;
    if (op == Op::kSwitch || state[block].list.count == 0) continue;
    if (op == Op::kIf || at == kInitializer) {
      return state.Fail(Rule::kDeclaration,
                        "only a loop's body and continuing block take parameters");
    }
    if (!CheckParams(state, block, kAsPlain)) return false;
  }
  return results.count == 0 || CheckResults(state, control, state[results]);
}

}  // namespace

bool CheckFunctionBlock(State& state) {
  const BlockId body = state.module[state.function].body;
  if (body.index >= state.module.block_bound())
    return state.Fail(Rule::kIds, "the body names no block");
  return CheckOwner(state, state[body], {}) && CheckParams(state, body, kAsValue);
}

bool CheckIf(State& state, InstId control, Values operands) {
  if (!CheckOwned(state, control, Op::kIf)) return false;
  return state.TypeOfOnly(operands) == kBool ||
         state.Fail(Rule::kOperands, "an `if` takes one bool");
}

bool CheckLoop(State& state, InstId control, Values operands) {
  if (!CheckOwned(state, control, Op::kLoop)) return false;
  return operands.empty() || state.Fail(Rule::kOperands, "a loop has no operands");
}

bool CheckSwitch(State& state, InstId control, Values operands) {
  if (!CheckOwned(state, control, Op::kSwitch)) return false;
  const TypeId type = state.TypeOfOnly(operands);
  if (!state.IsInteger(type)) return state.Fail(Rule::kOperands, "a `switch` takes one integer");
  return CheckSelectors(state, control, type);
}

}  // namespace loopguard::validator
