// One walk over the module, by the rules of validator_rules.h. It checks each id before it follows
// it, and so cannot use the Walker, which trusts the links.
#include "loopguard/ir/validator.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "src/ir/module_internals.h"
#include "src/ir/printer.h"
#include "src/ir/recursion.h"
#include "src/ir/validator_operations.h"
#include "src/ir/validator_rules.h"
#include "src/ir/validator_values.h"
#include "src/support/source_error.h"

namespace loopguard {
namespace validator {
namespace {

// The blocks of a loop, in order.
enum LoopPart : uint8_t { kInitializer, kBody, kContinuing };

constexpr uint32_t kNoMark = UINT32_MAX;

// An open block. The first frame is the root block or a function's body, and holds the later ones.
struct Frame {
  InstId control = {};
  Op op = Op::kNone;
  bool may_return = true;
  BlockId block = {};
  uint32_t part = 0;            // Which of the control's blocks this is.
  uint32_t mark = 0;            // The values that were in scope before the control instruction.
  uint32_t continue_mark = 0;   // Those that every `continue` so far has passed, or kNoMark.
  uint32_t loop = 0;            // The frame of the innermost loop, or 0.
  uint32_t loop_or_switch = 0;  // Likewise.
};

class Validator {
 public:
  Validator(const Module& module, Capabilities capabilities)
      : module_(module),
        capabilities_(capabilities),
        is_wgsl_(module.dialect() == Dialect::kWgsl),
        values_(module, capabilities, fault_),
        operations_(module, values_, fault_),
        depths_(is_wgsl_ ? 0 : ModuleInternals::ControlBound(module)) {
    frames_.reserve(16);
  }

  bool Run() {
    if (!is_wgsl_ && !capabilities_.spirv_dialect) {
      return Fail(Rule::kCapability, "the module came from SPIR-V, and needs SPIR-V's semantics");
    }
    if (!CheckRoot()) return false;
    for (const FunctionId function : module_.functions()) {
      if (!CheckSignature(function)) return false;
    }
    for (const FunctionId function : module_.functions()) {
      if (!CheckBody(function)) return false;
    }
    function_ = {};
    return CheckCallGraph() && CheckFilters();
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

  bool CheckRoot() {
    const Block& root = module_[Module::root()];
    if (root.parent || root.function || root.list.count != 0) {
      return Fail(Rule::kLinks, "the root block has an owner or parameters");
    }
    return CheckTopBlock(Module::root(), values_.Mark());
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
    if (function.body.index >= module_.block_bound()) {
      return Fail(Rule::kIds, "the body names no block");
    }
    if (function.return_type != kVoid && !values_.Allows(function.return_type, kAsPlain)) {
      return Fail(Rule::kDeclaration, "a function returns a constructible type or nothing");
    }
    if (!CheckOwner(function.body, {}) || !CheckParams(function.body, kAsValue)) return false;
    at_ = {};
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

  bool CheckBody(FunctionId function) {
    function_ = function;
    at_ = {};
    const uint32_t mark = values_.Mark();
    const BlockId body = module_[function].body;
    for (const ValueId param : module_.params(body)) values_.Define(param, module_.type_of(param));
    return CheckTopBlock(body, mark);
  }

  bool CheckTopBlock(BlockId block, uint32_t mark) {
    frames_.push_back({.block = block, .mark = mark});
    // `previous` is the instruction of the innermost open block after which to go on.
    for (InstId previous; !frames_.empty();) {
      if (!CheckUpToControlFlow(previous)) return false;
    }
    return true;
  }

  bool CheckCallGraph() {
    at_ = calls_forward_ ? FindRecursiveCall(module_, calls_) : InstId();
    return !at_ || Fail(Rule::kRecursion, "this call leads back to its own function");
  }

  bool CheckFilters() {
    at_ = {};
    for (const ScopedFilter& filter : module_.scoped_filters()) {
      if (filter.control.index >= module_.inst_bound() ||
          filter.block.index >= module_.block_bound()) {
        return Fail(Rule::kIds, "a diagnostic filter names no block or control instruction");
      }
    }
    return true;
  }

  // --- Instructions.

  // Checks instructions until one opens or closes a block, and sets `previous` for the next round.
  bool CheckUpToControlFlow(InstId& previous) {
    const BlockId block = frames_.back().block;
    InstId before = previous;
    for (InstId id = before ? module_[before].next : module_[block].first; id;) {
      Values operands;
      if (!CheckRecord(id, block, before, operands)) return false;
      const Inst& inst = module_[id];
      if (!function_ && !IsAllowedInRoot(inst)) {
        return Fail(Rule::kPlacement, "the root block only declares and computes constants");
      }
      if (Has(inst.op, kControl | kTerminator)) {
        if (inst.type != kVoid) return Fail(Rule::kOperands, "control flow yields no value itself");
        previous = {};
        if (Has(inst.op, kControl)) return OpenControl(id, inst, operands);
        return CheckTerminator(id, inst, operands) && CloseBlock(previous);
      }
      if (!CheckOperation(id, inst, operands)) return false;
      before = id;
      id = inst.next;
    }
    if (block == Module::root()) {
      frames_.clear();
      return module_[block].last == before ||
             Fail(Rule::kLinks, "a block does not end where it says");
    }
    at_ = before ? before : frames_.back().control;
    return Fail(Rule::kTerminator, "a block does not end in a terminator");
  }

  // An instruction's links cannot form a cycle, since it has only one `prev`.
  bool CheckRecord(InstId id, BlockId block, InstId previous, Values& operands) {
    if (id.index >= module_.inst_bound()) return Fail(Rule::kIds, "a link names no instruction");
    at_ = id;
    const Inst& inst = module_[id];
    if (inst.block != block || inst.prev != previous) {
      return Fail(Rule::kLinks, "an instruction disagrees with its block about where it stands");
    }
    if (inst.op == Op::kNone || static_cast<uint32_t>(inst.op) >= kOpCount ||
        !ModuleInternals::HasOperands(module_, inst)) {
      return Fail(Rule::kIds, "the operation or its list of operands does not exist");
    }
    operands = module_.operands(id);
    for (const ValueId operand : operands) {
      if (!values_.Use(operand)) return false;
    }
    return true;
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
    if (!(inst.op == Op::kCall ? CheckCall(id, inst, operands)
                               : operations_.Check(inst, operands))) {
      return false;
    }
    if (yields) values_.Define(id, inst.type);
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

  bool CheckCall(InstId id, const Inst& call, Values arguments) {
    const FunctionId callee(call.aux);
    if (!callee || callee.index >= module_.function_bound()) {
      return Fail(Rule::kIds, "the callee names no function");
    }
    const Function& function = module_[callee];
    if (function.stage != Stage::kNone) {
      return Fail(Rule::kEntryPoint, "an entry point cannot be called");
    }
    calls_.push_back(id);
    calls_forward_ |= callee >= function_;
    const Values params = module_.params(function.body);
    const auto passes = [&](ValueId argument, ValueId param) {
      const TypeId from = values_.TypeOf(argument);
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

  // --- Blocks.

  bool CheckOwner(BlockId id, InstId parent) {
    const Block& block = module_[id];
    if (block.parent != parent || block.function != function_) {
      return Fail(Rule::kLinks, "a block disagrees with its owner about who owns it");
    }
    return ModuleInternals::HasList(module_, block.list) ||
           Fail(Rule::kIds, "a block's parameters or selectors lie outside the pool");
  }

  bool CheckParams(BlockId block, uint8_t uses) {
    uint32_t index = 0;
    for (const ValueId id : module_.params(block)) {
      if (id.index >= module_.inst_bound()) return Fail(Rule::kIds, "a parameter names no value");
      const Inst& param = module_[id];
      if (param.op != Op::kParam || param.block != block || module_.index_of(id) != index++) {
        return Fail(Rule::kLinks, "a parameter disagrees with its block about where it stands");
      }
      if (!ModuleInternals::HasAttributes(module_, param.aux)) {
        return Fail(Rule::kIds, "a parameter's attributes lie outside their table");
      }
      if (!values_.Allows(param.type, uses)) {
        return Fail(Rule::kDeclaration, "a parameter has a type that cannot be passed here");
      }
    }
    return true;
  }

  bool CheckResults(InstId control) {
    uint32_t index = 0;
    for (const ValueId id : module_.results(control)) {
      if (id.index >= module_.inst_bound()) return Fail(Rule::kIds, "a result names no value");
      const Inst& result = module_[id];
      if (result.op != Op::kResult || result.aux != control.index ||
          module_.index_of(id) != index++) {
        return Fail(Rule::kLinks, "a result disagrees with its instruction about where it stands");
      }
      if (!values_.Allows(result.type, kAsPlain)) {
        return Fail(Rule::kDeclaration, "a result has a type that a jump cannot carry");
      }
    }
    return true;
  }

  // Checks all that jumps will rely on, and enters the first block.
  bool OpenControl(InstId id, const Inst& inst, Values operands) {
    if (!ModuleInternals::HasControl(module_, inst.aux)) {
      return Fail(Rule::kIds, "the instruction's blocks or results lie outside their tables");
    }
    const IdRange<BlockId> blocks = module_.blocks(id);
    if (inst.op != Op::kSwitch && blocks.size() != (inst.op == Op::kIf ? 2U : 3U)) {
      return Fail(Rule::kLinks, "an `if` has two blocks, and a `loop` three");
    }
    for (const BlockId block : blocks) {
      if (!CheckOwner(block, id)) return false;
      if (inst.op == Op::kSwitch || module_[block].list.count == 0) continue;
      if (inst.op == Op::kIf || block == blocks[kInitializer]) {
        return Fail(Rule::kDeclaration, "only a loop's body and continuing block take parameters");
      }
      if (!CheckParams(block, kAsPlain)) return false;
    }
    if (!CheckResults(id) || !CheckControlOperands(id, inst.op, operands)) return false;

    const auto depth = static_cast<uint32_t>(frames_.size());
    const Frame& outer = frames_.back();
    const bool is_loop = inst.op == Op::kLoop;
    if (!is_wgsl_) depths_[inst.aux] = depth;
    frames_.push_back({.control = id,
                       .op = inst.op,
                       .may_return = outer.may_return && !is_loop,
                       .block = blocks[0],
                       .mark = values_.Mark(),
                       .continue_mark = kNoMark,
                       .loop = is_loop ? depth : outer.loop,
                       .loop_or_switch = inst.op == Op::kIf ? outer.loop_or_switch : depth});
    return true;
  }

  bool CheckControlOperands(InstId control, Op op, Values operands) {
    if (op == Op::kLoop) return operands.empty() || Fail(Rule::kOperands, "a loop has no operands");
    const TypeId type = operands.size() == 1 ? values_.TypeOf(operands[0]) : TypeId();
    if (op == Op::kIf) return type == kBool || Fail(Rule::kOperands, "an `if` takes one bool");
    if (module_.types()[type].kind != TypeKind::kInt) {
      return Fail(Rule::kOperands, "a `switch` takes one integer");
    }
    return CheckSelectors(control, type);
  }

  bool CheckSelectors(InstId control, TypeId type) {
    selectors_.clear();
    for (const BlockId block : module_.blocks(control)) {
      if (module_.selectors(block).empty()) return Fail(Rule::kSwitch, "a case has no selector");
      for (const ValueId selector : module_.selectors(block)) {
        selectors_.push_back(selector);
        if (!selector) continue;
        if (!values_.Use(selector)) return false;
        if (!module_.IsConstant(selector) || values_.TypeOf(selector) != type) {
          return Fail(Rule::kSwitch, "a case is not a constant of the selector's type");
        }
      }
    }
    std::sort(selectors_.begin(), selectors_.end());
    if (selectors_.front()) return Fail(Rule::kSwitch, "no case is the default");
    return std::adjacent_find(selectors_.begin(), selectors_.end()) == selectors_.end() ||
           Fail(Rule::kSwitch, "a selector appears twice");
  }

  // Moves on to the next block of the innermost control instruction, or else to what follows it.
  bool CloseBlock(InstId& previous) {
    Frame& frame = frames_.back();
    if (!frame.control || frame.part + 1 == module_.blocks(frame.control).size()) {
      values_.ForgetSince(frame.mark);
      previous = frame.control;
      frames_.pop_back();
      if (!previous) return true;
      for (const ValueId result : module_.results(previous)) {
        values_.Define(result, module_.type_of(result));
      }
      return true;
    }
    ++frame.part;
    ++frame.block.index;
    if (frame.op != Op::kLoop) {
      values_.ForgetSince(frame.mark);
      return true;
    }
    if (frame.continue_mark != kNoMark) values_.ForgetSince(frame.continue_mark);
    frame.may_return = frames_[frames_.size() - 2].may_return && (frame.part == kBody || !is_wgsl_);
    for (const ValueId param : module_.params(frame.block)) {
      values_.Define(param, module_.type_of(param));
    }
    return true;
  }

  // --- Terminators.

  bool CheckTerminator(InstId id, const Inst& inst, Values operands) {
    const Frame& frame = frames_.back();
    if (inst.next) return Fail(Rule::kTerminator, "a terminator is not the last of its block");
    if (module_[frame.block].last != id) {
      return Fail(Rule::kLinks, "a block does not end where it says");
    }
    if (frame.op == Op::kLoop && frame.part == kInitializer && inst.op != Op::kNextIteration) {
      return Fail(Rule::kTerminator, "an initializer ends in `next_iteration`");
    }
    switch (inst.op) {
      case Op::kReturn: return CheckReturn(operands);
      case Op::kExitIf:
      case Op::kExitSwitch: return CheckExit(inst, operands);
      case Op::kExitLoop:
      case Op::kContinue: return CheckJumpFromBody(inst, operands);
      case Op::kNextIteration:
      case Op::kBreakIf: return CheckJumpToBody(inst, operands);
      case Op::kTerminate:
        return ModuleInternals::HasWords(module_, inst.aux) ||
               Fail(Rule::kIds, "the instruction's words lie outside their table");
      default: return operands.empty() || Fail(Rule::kArguments, "`unreachable` carries nothing");
    }
  }

  bool CheckReturn(Values operands) {
    if (!frames_.back().may_return) {
      return Fail(Rule::kJump, "`ret` cannot leave an initializer or a continuing block");
    }
    const TypeId type = operands.empty() ? kVoid : values_.TypeOf(operands[0]);
    return (operands.size() <= 1 && type == module_[function_].return_type) ||
           Fail(Rule::kArguments, "`ret` does not carry the function's return type");
  }

  bool CheckExit(const Inst& jump, Values arguments) {
    const InstId target(jump.aux);
    const Frame& here = frames_.back();
    const Op wanted = jump.op == Op::kExitIf ? Op::kIf : Op::kSwitch;
    size_t depth = wanted == Op::kIf ? frames_.size() - 1 : here.loop_or_switch;
    if (wanted == Op::kIf && !is_wgsl_) depth = DepthOf(target);
    if (depth < here.loop_or_switch || frames_[depth].control != target ||
        frames_[depth].op != wanted) {
      return Fail(Rule::kJump,
                  "the target does not enclose the exit, or cannot be reached from it");
    }
    return Carries(arguments, module_.results(target));
  }

  // The frame that holds `control` if it is open, and otherwise some frame that does not.
  size_t DepthOf(InstId control) const {
    const uint32_t record = control.index < module_.inst_bound() ? module_[control].aux : 0;
    return record < depths_.size() && depths_[record] < frames_.size() ? depths_[record] : 0;
  }

  bool CheckJumpFromBody(const Inst& jump, Values arguments) {
    const Frame& here = frames_.back();
    Frame& loop = frames_[here.loop];
    if (here.loop == 0 || loop.control != InstId(jump.aux)) {
      return Fail(Rule::kJump, "the target is not the innermost loop");
    }
    if (loop.part != kBody) return Fail(Rule::kJump, "only a loop's body may exit or continue it");
    if (jump.op == Op::kExitLoop) {
      if (is_wgsl_ && here.loop_or_switch != here.loop) {
        return Fail(Rule::kJump, "`exit_loop` cannot cross a `switch` in WGSL");
      }
      return Carries(arguments, module_.results(loop.control));
    }
    const uint32_t passed = &loop == &here ? values_.Mark() : frames_[here.loop + 1].mark;
    loop.continue_mark = std::min(loop.continue_mark, passed);
    return Carries(arguments, module_.params(module_.blocks(loop.control)[kContinuing]));
  }

  bool CheckJumpToBody(const Inst& jump, Values arguments) {
    const Frame& here = frames_.back();
    if (here.op != Op::kLoop || here.part == kBody || here.control != InstId(jump.aux)) {
      return Fail(Rule::kJump, "only a loop's initializer and continuing block start its body");
    }
    const Values params = module_.params(module_.blocks(here.control)[kBody]);
    if (jump.op == Op::kNextIteration) return Carries(arguments, params);
    if (arguments.empty() || values_.TypeOf(arguments[0]) != kBool) {
      return Fail(Rule::kOperands, "`break_if` starts with a bool");
    }
    arguments = arguments.subspan(1);
    const size_t carried = std::min(params.size(), arguments.size());
    return Carries(arguments.first(carried), params) &&
           Carries(arguments.subspan(carried), module_.results(here.control));
  }

  bool Carries(Values arguments, Values receivers) {
    if (arguments.size() != receivers.size()) {
      return Fail(Rule::kArguments, "the jump carries the wrong number of values");
    }
    for (size_t at = 0; at < arguments.size(); ++at) {
      if (values_.TypeOf(arguments[at]) != module_.type_of(receivers[at])) {
        return Fail(Rule::kArguments, "the jump carries a value of the wrong type");
      }
    }
    return true;
  }

  const Module& module_;
  const Capabilities capabilities_;
  const bool is_wgsl_;
  Fault fault_;
  ValueTable values_;
  OperationChecker operations_;
  FunctionId function_;
  InstId at_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> depths_;  // By control record. Only SPIR-V has exits that need it.
  std::vector<ValueId> selectors_;
  std::vector<InstId> calls_;   // In the order of their callers.
  bool calls_forward_ = false;  // Without a call to a later function there is no cycle.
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
