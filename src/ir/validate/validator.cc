// One walk over the module, by the rules of rules.h. It checks each id before it follows it, and so
// cannot use `Walk`, which trusts the links, until it has been through them all.
//
//   this file      links, signatures, what the root block may hold, recursion
//   type_table     which types are well formed, and what each may be used for
//   uses           operands: in scope, or well-formed constants
//   operations     the operand and result types of each operation; `memory` has those of memory
//   control        the blocks, parameters and results of functions, `if`, `switch` and `loop`
//   terminators    where a jump may go, and what it gives its target
#include "loopguard/ir/validator.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "loopguard/ir/walker.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/core/recursion.h"
#include "src/ir/text/printer.h"
#include "src/ir/validate/control.h"
#include "src/ir/validate/nesting.h"
#include "src/ir/validate/operations.h"
#include "src/ir/validate/state.h"
#include "src/ir/validate/terminators.h"
#include "src/ir/validate/uses.h"
#include "src/support/inlining.h"
#include "src/support/source_error.h"

namespace loopguard {
namespace validator {
namespace {

class Validator {
 public:
  Validator(const Module& module, Capabilities capabilities)
      : module_(module), state_(module, capabilities), nesting_(module) {}

  bool Run() {
    if (!state_.is_wgsl && !state_.capabilities.spirv_dialect) {
      return Fail(Rule::kCapability, "the module came from SPIR-V, and needs SPIR-V's semantics");
    }
    if (!CheckRoot()) return false;
    for (const FunctionId function : module_.functions()) {
      TurnTo(function);
      if (!CheckSignature(module_[function])) return false;
    }
    for (const FunctionId function : module_.functions()) {
      TurnTo(function);
      if (!CheckBody(module_[function].body)) return false;
    }
    TurnTo({});
    return CheckStructs() && CheckCallGraph() && CheckFilters();
  }

  InstId culprit() const { return state_.culprit; }

  absl::Status Error() const {
    const std::string_view rule = kRuleNames[static_cast<int>(state_.broken)];
    std::string message = fmt::format("invalid IR [{}]: {}", rule, state_.reason);
    if (!culprit()) {
      if (state_.function)
        message += fmt::format(", in function '{}'", module_[state_.function].name);
      return absl::InvalidArgumentError(message);
    }
    const SourcePosition position = module_.position(culprit());
    const std::string excerpt =
        PrintError(module_, culprit(), fmt::format("breaks the rule '{}'", rule));
    if (!excerpt.empty()) message += "\n" + excerpt;
    if (message.back() == '\n') message.pop_back();
    return ErrorAt(position.line, position.column, message);
  }

 private:
  bool Fail(Rule rule, const char* reason) { return state_.Fail(rule, reason); }

  // Says where the faults that follow are: in `function`, or if that is none, in the module.
  void TurnTo(FunctionId function) {
    state_.function = function;
    state_.culprit = {};
  }

  // --- The module and its functions.

  // WGSL declares a struct whether or not it is used.
  bool CheckStructs() {
    if (!state_.is_wgsl) return true;
    const Types& types = module_.types();
    for (const TypeId id : IdRange<TypeId>(kFixedTypeBound, types.bound())) {
      if (types[id].kind == TypeKind::kStruct && !types.layout(id).abstract &&
          !state_.types[id].Allows(kAsData)) {
        return Fail(Rule::kTypes, "a struct has no members, or one that no struct can hold");
      }
    }
    return true;
  }

  bool CheckSignature(const Function& function) {
    if (!CheckFunctionBlock(state_)) return false;
    if (function.return_type != kVoid && !state_.types.Allows(function.return_type, kAsPlain)) {
      return Fail(Rule::kDeclaration, "a function returns a constructible type or nothing");
    }
    for (const ValueId size : function.workgroup_size) {
      if (!size && function.stage == Stage::kCompute) {
        return Fail(Rule::kEntryPoint, "a compute entry point has three workgroup sizes");
      }
      if (size && !CheckSize(size)) return false;
    }
    return !function.subgroup_size || CheckSize(function.subgroup_size);
  }

  bool CheckSize(ValueId size) {
    return CheckUse(state_, size) && (state_.IsInteger(state_.TypeOf(size)) ||
                                      Fail(Rule::kEntryPoint, "a size is not an integer"));
  }

  bool CheckCallGraph() {
    if (!state_.calls_forward) return true;
    std::vector<InstId> calls;
    ForEachInst(module_, [&](InstId inst) {
      if (module_.op(inst) == Op::kCall) calls.push_back(inst);
    });
    state_.culprit = FindRecursiveCall(module_, calls);
    return !state_.culprit || Fail(Rule::kRecursion, "this call leads back to its own function");
  }

  bool CheckFilters() {
    for (const ScopedFilter& filter : module_.scoped_filters()) {
      if (!state_.Exists(filter.control) || filter.block.index >= module_.block_bound()) {
        return Fail(Rule::kIds, "a diagnostic filter names no block or control instruction");
      }
    }
    return true;
  }

  // --- Blocks, with all that is nested in them.

  bool CheckRoot() {
    const Block& root = module_[Module::root()];
    if (root.parent || root.function || root.list.count != 0) {
      return Fail(Rule::kLinks, "the root block has an owner or parameters");
    }
    Cursor at;
    nesting_.EnterOutermost(state_, Module::root(), at);
    while (IsLinked(at)) {
      const InstId id = state_.culprit = at.next;
      const Inst& inst = state_[id];
      if (!CheckExists(inst)) return false;
      const Values operands = module_.operands(id);
      if (!CheckUses(operands) || !CheckAllowedInRoot(inst)) return false;
      if (!Advance(at, inst, inst.op, operands)) return false;
      // A consumer that cannot cope with overrides minds their uses, and not their declarations.
      if (inst.op == Op::kOverride && !state_.capabilities.overrides) state_.scope.Forget(id);
    }
    return CheckEnd(at.block, at.previous, at.next);
  }

  [[gnu::noinline]] bool CheckBody(BlockId body) {
    Cursor at;
    nesting_.EnterOutermost(state_, body, at);
    while (IsLinked(at)) {
      state_.culprit = at.next;
      if (!CheckNext(at)) return false;
    }
    return !at.block || CheckEnd(at.block, at.previous, at.next);
  }

  // Every way through this ends in the same `check`, so the list of common instructions changes no
  // answer. It makes the operation and the number of operands constants, with which the compiler
  // cuts the rules down to the few tests that such an instruction needs.
  [[gnu::always_inline]] bool CheckNext(Cursor& at) {
    const Inst& inst = state_[at.next];
    const auto check = [&](Op op, Values operands) LOOPGUARD_INLINE_LAMBDA {
      return CheckUses(operands) && Advance(at, inst, op, operands);
    };
    const Values slots = inst.slots;
    const uint32_t count = inst.inline_count;
#define LOOPGUARD_COMMON(op, operands)                                \
  case op:                                                            \
    if (count == (operands)) return check(op, slots.first(operands)); \
    break
    switch (inst.op) {
      LOOPGUARD_COMMON(Op::kVar, 1);
      LOOPGUARD_COMMON(Op::kLet, 1);
      LOOPGUARD_COMMON(Op::kAccess, 2);
      LOOPGUARD_COMMON(Op::kLoad, 1);
      LOOPGUARD_COMMON(Op::kStore, 2);
      LOOPGUARD_COMMON(Op::kConvert, 1);
      LOOPGUARD_COMMON(Op::kAdd, 2);
      LOOPGUARD_COMMON(Op::kSub, 2);
      LOOPGUARD_COMMON(Op::kMul, 2);
      LOOPGUARD_COMMON(Op::kDiv, 2);
      LOOPGUARD_COMMON(Op::kLess, 2);
      LOOPGUARD_COMMON(Op::kEqual, 2);
      LOOPGUARD_COMMON(Op::kIf, 1);
      LOOPGUARD_COMMON(Op::kExitIf, 0);
      LOOPGUARD_COMMON(Op::kLoop, 0);
      LOOPGUARD_COMMON(Op::kNextIteration, 0);
      LOOPGUARD_COMMON(Op::kContinue, 0);
      LOOPGUARD_COMMON(Op::kExitLoop, 0);
      LOOPGUARD_COMMON(Op::kReturn, 1);
      default: break;
    }
#undef LOOPGUARD_COMMON
    if (!CheckExists(inst)) return false;
    if (count == 2) return check(inst.op, slots);
    if (count == 1) return check(inst.op, slots.first(1));
    if (count == 0) return check(inst.op, {});
    return check(inst.op, module_.operands(at.next));
  }

  // Whether the next instruction agrees about where it stands, which "none" never does. Such links
  // cannot form a cycle, since an instruction has only one `prev`.
  [[gnu::always_inline]] bool IsLinked(const Cursor& at) const {
    return state_.Exists(at.next) && state_[at.next].block == at.block &&
           state_[at.next].prev == at.previous;
  }

  // For a cursor that is not linked. That is in order only at the end of the root block, which has
  // no terminator.
  bool CheckEnd(BlockId block, InstId previous, InstId next) {
    if (!state_.Exists(next)) {
      state_.culprit = previous;
      return Fail(Rule::kIds, "a link names no instruction");
    }
    if (next) {
      state_.culprit = next;
      return Fail(Rule::kLinks, "an instruction disagrees with its block about where it stands");
    }
    state_.culprit = previous ? previous : nesting_.innermost().control;
    if (block != Module::root()) {
      return Fail(Rule::kTerminator, "a block does not end in a terminator");
    }
    return state_[block].last == previous ||
           Fail(Rule::kLinks, "a block does not end where it says");
  }

  // --- Instructions.

  bool CheckExists(const Inst& inst) {
    return (inst.op != Op::kNone && static_cast<uint32_t>(inst.op) < kOpCount &&
            ModuleInternals::HasOperands(module_, inst)) ||
           Fail(Rule::kIds, "the operation or its list of operands does not exist");
  }

  [[gnu::always_inline]] bool CheckUses(Values operands) {
    for (const ValueId operand : operands) {
      if (!CheckUse(state_, operand)) return false;
    }
    return true;
  }

  bool CheckAllowedInRoot(const Inst& inst) {
    return IsAllowedInRoot(inst) ||
           Fail(Rule::kPlacement, "the root block only declares and computes constants");
  }

  // An `if` stands there for `&&` and `||`, whose right side may be an error that is never reached.
  bool IsAllowedInRoot(const Inst& inst) const {
    switch (inst.op) {
      case Op::kVar:
      case Op::kOverride: return inst.block == Module::root();
      case Op::kAccess: return !state_.is_wgsl || state_.types.Allows(inst.type, kAsPlain);
      case Op::kExitIf: return inst.block != Module::root();
      case Op::kIf:
      case Op::kSpirvPure: return true;
      default: return Has(inst.op, kConst);
    }
  }

  // Checks the next instruction, whose operands are in scope. Then moves over it, into its first
  // block, or out of the block that it ends.
  [[gnu::always_inline]] bool Advance(Cursor& at, const Inst& inst, Op op, Values operands) {
    const InstId id = at.next;
    if (!Has(op, kControl | kTerminator)) [[likely]] {
      if (state_.types.Allows(inst.type, kAsValue)) [[likely]] {
        state_.scope.Define(id);
      } else if (inst.type != kVoid) {
        return Fail(Rule::kTypes, "the result's type is not one that a value may have");
      }
      at = {inst.block, id, inst.next};
      return CheckOperation(state_, inst, op, operands);
    }
    if (inst.type != kVoid) return Fail(Rule::kOperands, "control flow yields no value itself");
    if (Has(op, kControl)) {
      if (!CheckControl(state_, id, op, operands)) return false;
      nesting_.Enter(state_, id, op, at);
    } else {
      if (!CheckTerminator(state_, nesting_, id, op, operands)) return false;
      nesting_.Leave(state_, at);
    }
    return true;
  }

  const Module& module_;
  State state_;
  Nesting nesting_;
};

}  // namespace
}  // namespace validator

absl::Status Validate(const Module& module, Capabilities capabilities, InstId& culprit) {
  validator::Validator validator(module, capabilities);
  culprit = {};
  if (validator.Run()) return absl::OkStatus();
  culprit = validator.culprit();
  return validator.Error();
}

absl::Status Validate(const Module& module, Capabilities capabilities) {
  InstId culprit;
  return Validate(module, capabilities, culprit);
}

}  // namespace loopguard
