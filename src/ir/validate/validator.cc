// One walk over the module, by the rules of validator_rules.h. It checks each id before it follows
// it, and so cannot use the Walker, which trusts the links, until it has been through them all.
#include "loopguard/ir/validator.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "loopguard/ir/walker.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/core/recursion.h"
#include "src/ir/text/printer.h"
#include "src/ir/validate/control.h"
#include "src/ir/validate/operations.h"
#include "src/ir/validate/rules.h"
#include "src/ir/validate/short_cut.h"
#include "src/ir/validate/values.h"
#include "src/support/source_error.h"

namespace loopguard {
namespace validator {
namespace {

class Validator {
 public:
  Validator(const Module& module, Capabilities capabilities)
      : module_(module),
        capabilities_(capabilities),
        is_wgsl_(module.dialect() == Dialect::kWgsl),
        inst_bound_(module.inst_bound()),
        values_(module, capabilities, fault_),
        operations_(module, values_, fault_),
        control_(module, values_, fault_) {}

  bool Run(bool short_cut) {
    if (!is_wgsl_ && !capabilities_.spirv_dialect) {
      return Fail(Rule::kCapability, "the module came from SPIR-V, and needs SPIR-V's semantics");
    }
    takes_short_cut_ = short_cut && module_.types().bound() <= kSmallTypeBound;
    if (!CheckRoot()) return false;
    for (const FunctionId function : module_.functions()) {
      if (!CheckSignature(function)) return false;
    }
    for (const FunctionId function : module_.functions()) {
      function_ = function;
      at_ = {};
      if (!CheckTree(module_[function].body)) return false;
    }
    function_ = {};
    at_ = {};
    return CheckStructs() && CheckCallGraph() && CheckFilters();
  }

  InstId culprit() const { return at_; }

  absl::Status Error() const {
    const std::string_view rule = kRuleNames[static_cast<int>(fault_.rule)];
    std::string message = fmt::format("invalid IR [{}]: {}", rule, fault_.reason);
    if (!at_ && function_) message += fmt::format(", in function '{}'", module_[function_].name);
    if (!at_) return absl::InvalidArgumentError(message);
    const SourcePosition position = module_.position(at_);
    const std::string excerpt = PrintError(module_, at_, fmt::format("breaks the rule '{}'", rule));
    if (!excerpt.empty()) message += "\n" + excerpt;
    if (message.back() == '\n') message.pop_back();
    return ErrorAt(position.line, position.column, message);
  }

 private:
  bool Fail(Rule rule, const char* reason) { return fault_.Set(rule, reason); }

  // --- The module and its functions.

  // WGSL declares a struct whether or not it is used.
  bool CheckStructs() {
    const Types& types = module_.types();
    for (TypeId id(kFixedTypeBound); is_wgsl_ && id.index < types.bound(); ++id.index) {
      if (types[id].kind == TypeKind::kStruct && !types.layout(id).abstract &&
          !values_.Allows(id, kAsData)) {
        return Fail(Rule::kTypes, "a struct has no members, or one that no struct can hold");
      }
    }
    return true;
  }

  bool CheckRoot() {
    const Block& root = module_[Module::root()];
    if (root.parent || root.function || root.list.count != 0) {
      return Fail(Rule::kLinks, "the root block has an owner or parameters");
    }
    return CheckTree(Module::root());
  }

  // An `if` stands there for `&&` and `||`, whose right side may be an error that is never reached.
  bool IsAllowedInRoot(const Inst& inst) const {
    switch (inst.op) {
      case Op::kVar:
      case Op::kOverride: return inst.block == Module::root();
      case Op::kAccess: return !is_wgsl_ || values_.Allows(inst.type, kAsPlain);
      case Op::kExitIf: return inst.block != Module::root();
      case Op::kIf:
      case Op::kSpirvPure: return true;
      default: return Has(inst.op, kConst);
    }
  }

  bool CheckSignature(FunctionId id) {
    const Function& function = module_[id];
    function_ = id;
    at_ = {};
    if (!control_.CheckFunctionBlock(id)) return false;
    if (function.return_type != kVoid && !values_.Allows(function.return_type, kAsPlain)) {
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
    return values_.Use(size) && (module_.type_info(size).kind == TypeKind::kInt ||
                                 Fail(Rule::kEntryPoint, "a size is not an integer"));
  }

  bool CheckCallGraph() {
    if (!calls_forward_) return true;
    std::vector<InstId> calls;
    ForEachInst(module_, [&](InstId inst) {
      if (module_.op(inst) == Op::kCall) calls.push_back(inst);
    });
    at_ = FindRecursiveCall(module_, calls);
    return !at_ || Fail(Rule::kRecursion, "this call leads back to its own function");
  }

  bool CheckFilters() {
    at_ = {};
    for (const ScopedFilter& filter : module_.scoped_filters()) {
      if (filter.control.index >= inst_bound_ || filter.block.index >= module_.block_bound()) {
        return Fail(Rule::kIds, "a diagnostic filter names no block or control instruction");
      }
    }
    return true;
  }

  // --- Instructions.

  // Checks the root block or a function's body, with all that is nested in it.
  bool CheckTree(BlockId top) {
    control_.OpenTop(top);
    Place place = {{}, module_[top].first};
    while (!Skip(place)) {
      const BlockId block = control_.innermost().block;
      const InstId id = place.next;
      if (!id) return CheckOpenEnd(block, place.previous);
      if (!CheckLinks(block, place)) return false;
      const Inst& inst = module_[id];
      Values operands;
      if (!CheckOperands(id, inst, operands)) return false;
      if (!Has(inst.op, kControl | kTerminator)) {
        if (!CheckOperation(id, inst, operands)) return false;
        place.previous = id;
        place.next = inst.next;
        continue;
      }
      if (inst.type != kVoid) return Fail(Rule::kOperands, "control flow yields no value itself");
      InstId previous;
      if (Has(inst.op, kControl)) {
        if (!control_.OpenControl(id, inst, operands)) return false;
      } else {
        if (!control_.CheckTerminator(id, inst, operands)) return false;
        if (block == top) break;
        previous = control_.CloseBlock(values_.scope());
      }
      place = {previous, control_.After(previous)};
    }
    control_.CloseBody();
    return true;
  }

  // Returns true at the end of a function.
  bool Skip(Place& place) {
    if (!takes_short_cut_) return false;
    if (function_) return TakeShortCut(values_, control_, place);
    TakeShortCutInRoot(values_, control_, place);
    return false;
  }

  // For a block whose list has run out.
  bool CheckOpenEnd(BlockId block, InstId last) {
    at_ = last ? last : control_.innermost().control;
    if (block != Module::root()) {
      return Fail(Rule::kTerminator, "a block does not end in a terminator");
    }
    return module_[block].last == last || Fail(Rule::kLinks, "a block does not end where it says");
  }

  // An instruction's links cannot form a cycle, since it has only one `prev`.
  bool CheckLinks(BlockId block, const Place& place) {
    const InstId id = place.next;
    at_ = id.index < inst_bound_ ? id : place.previous;
    if (at_ != id) return Fail(Rule::kIds, "a link names no instruction");
    const Inst& inst = module_[id];
    return (inst.block == block && inst.prev == place.previous) ||
           Fail(Rule::kLinks, "an instruction disagrees with its block about where it stands");
  }

  // And that the operation exists, and may stand here.
  bool CheckOperands(InstId id, const Inst& inst, Values& operands) {
    if (inst.op == Op::kNone || static_cast<uint32_t>(inst.op) >= kOpCount ||
        !ModuleInternals::HasOperands(module_, inst)) {
      return Fail(Rule::kIds, "the operation or its list of operands does not exist");
    }
    operands = module_.operands(id);
    for (const ValueId operand : operands) {
      if (!values_.Use(operand)) return false;
    }
    return function_ || IsAllowedInRoot(inst) ||
           Fail(Rule::kPlacement, "the root block only declares and computes constants");
  }

  bool CheckOperation(InstId id, const Inst& inst, Values operands) {
    const bool yields = values_.Allows(inst.type, kAsValue);
    if (!yields && inst.type != kVoid) {
      return Fail(Rule::kTypes, "the result's type is not one that a value may have");
    }
    if (Has(inst.op, kDetached | kForeign) || inst.op == Op::kOverride) [[unlikely]] {
      if (!CheckPlacement(inst)) return false;
      if (inst.op == Op::kOverride && !capabilities_.overrides) {
        return operations_.Check(inst, operands);
      }
    }
    if (!(inst.op == Op::kCall ? CheckCall(inst, operands) : operations_.Check(inst, operands))) {
      return false;
    }
    if (yields) values_.scope().Define(id);
    return true;
  }

  bool CheckPlacement(const Inst& inst) {
    if (Has(inst.op, kDetached)) {
      return Fail(Rule::kPlacement, "constants, parameters and results stand in no block's list");
    }
    if (inst.op == Op::kOverride) {
      return inst.block == Module::root() ||
             Fail(Rule::kPlacement, "overrides are declared in the root block");
    }
    if (is_wgsl_) return Fail(Rule::kPlacement, "only a SPIR-V module carries SPIR-V operations");
    return capabilities_.foreign_ops ||
           Fail(Rule::kCapability, "this SPIR-V operation is only carried, and not understood");
  }

  bool CheckCall(const Inst& call, Values arguments) {
    const FunctionId callee(call.aux);
    if (!callee || callee.index >= module_.function_bound()) {
      return Fail(Rule::kIds, "the callee names no function");
    }
    const Function& function = module_[callee];
    if (function.stage != Stage::kNone) {
      return Fail(Rule::kEntryPoint, "an entry point cannot be called");
    }
    calls_forward_ |= callee >= function_ && module_[function_].stage == Stage::kNone;
    const Values params = module_.params(function.body);
    const auto passes = [&](ValueId argument, ValueId param) {
      const TypeId from = module_.type_of(argument);
      return from == module_.type_of(param) || IsBufferOfAtLeast(from, module_.type_of(param));
    };
    if (!std::equal(arguments.begin(), arguments.end(), params.begin(), params.end(), passes)) {
      return Fail(Rule::kArguments, "the arguments do not match the callee's parameters");
    }
    return call.type == function.return_type ||
           Fail(Rule::kArguments, "the result is not of the callee's return type");
  }

  // WGSL's one conversion of pointers: a buffer may be passed as a shorter or unsized one.
  bool IsBufferOfAtLeast(TypeId argument, TypeId param) const {
    const Types& types = module_.types();
    const Type& from = types[argument];
    const Type& to = types[param];
    return from.kind == TypeKind::kPointer && to.kind == TypeKind::kPointer &&
           from.space == to.space && from.access == to.access &&
           types[from.element].kind == TypeKind::kBuffer &&
           types[to.element].kind == TypeKind::kBuffer && !types[to.element].sized_by &&
           types[to.element].count <= types[from.element].count;
  }

  const Module& module_;
  const Capabilities capabilities_;
  const bool is_wgsl_;
  const uint32_t inst_bound_;
  Fault fault_;
  ValueTable values_;
  OperationChecker operations_;
  ControlChecker control_;
  bool takes_short_cut_ = false;
  FunctionId function_;
  InstId at_;
  // A cycle needs a call that does not go to an earlier function, and holds no entry point.
  bool calls_forward_ = false;
};

}  // namespace

absl::Status ValidateInFull(const Module& module) {
  Validator validator(module, {});
  return validator.Run(/*short_cut=*/false) ? absl::OkStatus() : validator.Error();
}

}  // namespace validator

absl::Status Validate(const Module& module, Capabilities capabilities, InstId& culprit) {
  validator::Validator validator(module, capabilities);
  culprit = {};
  if (validator.Run(/*short_cut=*/true)) return absl::OkStatus();
  culprit = validator.culprit();
  return validator.Error();
}

absl::Status Validate(const Module& module, Capabilities capabilities) {
  InstId culprit;
  return Validate(module, capabilities, culprit);
}

}  // namespace loopguard
