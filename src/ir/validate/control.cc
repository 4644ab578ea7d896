#include "src/ir/validate/control.h"

#include <algorithm>

namespace loopguard::validator {

ControlChecker::ControlChecker(const Module& module, ValueTable& values, Fault& fault)
    : module_(module),
      values_(values),
      fault_(fault),
      blocks_(&module[BlockId()]),
      pool_(ModuleInternals::pool(module)),
      controls_(ModuleInternals::controls(module)),
      inst_bound_(module.inst_bound()),
      block_bound_(module.block_bound()),
      is_wgsl_(module.dialect() == Dialect::kWgsl),
      frames_(controls_.size()),
      top_(frames_.data()),
      depths_(is_wgsl_ ? 0 : controls_.size(), 0) {}

// --- Blocks.

bool ControlChecker::CheckFunctionBlock(FunctionId function) {
  function_ = function;
  const BlockId body = module_[function].body;
  if (body.index >= block_bound_) return Fail(Rule::kIds, "the body names no block");
  return CheckOwner(module_[body], {}) && CheckParams(body, kAsValue);
}

void ControlChecker::OpenTop(BlockId block) {
  function_ = module_[block].function;
  return_type_ = module_[function_].return_type;
  *top_ = {.block = block,
           .last_block = block,
           .loop = top_,
           .loop_or_switch = top_,
           .mark = values_.scope().mark()};
  if (function_) DefineAll(values_.scope(), module_[block].list);
}

bool ControlChecker::CheckOwner(const Block& block, InstId parent) {
  if (block.parent != parent || block.function != function_) {
    return Fail(Rule::kLinks, "a block disagrees with its owner about who owns it");
  }
  return HasList(block.list) ||
         Fail(Rule::kIds, "a block's parameters or selectors lie outside the pool");
}

bool ControlChecker::CheckParams(BlockId block, uint8_t uses) {
  uint32_t index = 0;
  for (const ValueId id : ListOf(block)) {
    if (id.index >= inst_bound_) return Fail(Rule::kIds, "a parameter names no value");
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

bool ControlChecker::CheckResults(InstId control, Values results) {
  uint32_t index = 0;
  for (const ValueId id : results) {
    if (id.index >= inst_bound_) return Fail(Rule::kIds, "a result names no value");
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

bool ControlChecker::OpenControl(InstId id, const Inst& inst, Values operands) {
  const auto [first, count, results] = controls_[inst.aux < controls_.size() ? inst.aux : 0];
  if (count == 0 || !HasList(results) || uint64_t{first.index} + count > block_bound_) {
    return Fail(Rule::kIds, "the instruction's blocks or results lie outside their tables");
  }
  if (inst.op != Op::kSwitch && count != (inst.op == Op::kIf ? 2U : 3U)) {
    return Fail(Rule::kLinks, "an `if` has two blocks, and a `loop` three");
  }
  const Block* const blocks = &module_[first];
  for (uint32_t at = 0; at < count; ++at) {
    if (!CheckOwner(blocks[at], id)) return false;
    if (inst.op == Op::kSwitch || blocks[at].list.count == 0) continue;
    if (inst.op == Op::kIf || at == kInitializer) {
      return Fail(Rule::kDeclaration, "only a loop's body and continuing block take parameters");
    }
    if (!CheckParams(BlockId(first.index + at), kAsPlain)) return false;
  }
  if (!CheckResults(id, View(results))) return false;
  if (!CheckControlOperands(id, inst.op, operands)) return false;
  Push(id, inst.op, inst.aux, values_.scope().mark());
  return true;
}

bool ControlChecker::CheckControlOperands(InstId control, Op op, Values operands) {
  if (op == Op::kLoop) return operands.empty() || Fail(Rule::kOperands, "a loop has no operands");
  const TypeId type = operands.size() == 1 ? module_.type_of(operands[0]) : TypeId();
  if (op == Op::kIf) return type == kBool || Fail(Rule::kOperands, "an `if` takes one bool");
  if (module_.types()[type].kind != TypeKind::kInt) {
    return Fail(Rule::kOperands, "a `switch` takes one integer");
  }
  return CheckSelectors(control, type);
}

bool ControlChecker::CheckSelectors(InstId control, TypeId type) {
  selectors_.clear();
  for (const BlockId block : module_.blocks(control)) {
    if (module_.selectors(block).empty()) return Fail(Rule::kSwitch, "a case has no selector");
    for (const ValueId selector : module_.selectors(block)) {
      selectors_.push_back(selector);
      if (!selector) continue;
      if (!values_.Use(selector)) return false;
      if (!module_.IsConstant(selector) || module_.type_of(selector) != type) {
        return Fail(Rule::kSwitch, "a case is not a constant of the selector's type");
      }
    }
  }
  std::sort(selectors_.begin(), selectors_.end());
  if (selectors_.front()) return Fail(Rule::kSwitch, "no case is the default");
  return std::adjacent_find(selectors_.begin(), selectors_.end()) == selectors_.end() ||
         Fail(Rule::kSwitch, "a selector appears twice");
}

// --- Terminators.

bool ControlChecker::CheckTerminator(InstId id, const Inst& inst, Values operands) {
  const Frame& frame = *top_;
  if (inst.next) return Fail(Rule::kTerminator, "a terminator is not the last of its block");
  if (module_[frame.block].last != id) {
    return Fail(Rule::kLinks, "a block does not end where it says");
  }
  if (frame.op == Op::kLoop && frame.IsIn(kInitializer) && inst.op != Op::kNextIteration) {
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

bool ControlChecker::CheckReturn(Values operands) {
  if (!top_->may_return) {
    return Fail(Rule::kJump, "`ret` cannot leave an initializer or a continuing block");
  }
  const TypeId type = operands.empty() ? kVoid : module_.type_of(operands[0]);
  return (operands.size() <= 1 && type == return_type_) ||
         Fail(Rule::kArguments, "`ret` does not carry the function's return type");
}

bool ControlChecker::CheckExit(const Inst& jump, Values arguments) {
  const InstId target(jump.aux);
  const Frame& here = *top_;
  const Op wanted = jump.op == Op::kExitIf ? Op::kIf : Op::kSwitch;
  const Frame* frame = wanted == Op::kIf ? &here : here.loop_or_switch;
  if (wanted == Op::kIf && !is_wgsl_) frame = FrameOf(target);
  if (frame < here.loop_or_switch || frame->control != target || frame->op != wanted) {
    return Fail(Rule::kJump, "the target does not enclose the exit, or cannot be reached from it");
  }
  return Carries(arguments, View(frame->results));
}

// The frame that holds `control` if it is open, and otherwise some open frame that does not.
const Frame* ControlChecker::FrameOf(InstId control) const {
  const uint32_t record = control.index < inst_bound_ ? module_[control].aux : 0;
  const Frame* frame = &frames_[record < depths_.size() ? depths_[record] : 0];
  return frame <= top_ ? frame : frames_.data();
}

bool ControlChecker::CheckJumpFromBody(const Inst& jump, Values arguments) {
  const Frame& here = *top_;
  Frame& loop = *here.loop;
  if (loop.op != Op::kLoop || loop.control != InstId(jump.aux)) {
    return Fail(Rule::kJump, "the target is not the innermost loop");
  }
  if (!loop.IsIn(kBody)) return Fail(Rule::kJump, "only a loop's body may exit or continue it");
  if (jump.op == Op::kExitLoop) {
    if (is_wgsl_ && here.loop_or_switch != here.loop) {
      return Fail(Rule::kJump, "`exit_loop` cannot cross a `switch` in WGSL");
    }
    return Carries(arguments, View(loop.results));
  }
  if (loop.continue_mark == nullptr) {
    loop.continue_mark = &loop == &here ? values_.scope().mark() : (&loop + 1)->mark;
  }
  return Carries(arguments, ListOf(loop.BlockOf(kContinuing)));
}

bool ControlChecker::CheckJumpToBody(const Inst& jump, Values arguments) {
  const Frame& here = *top_;
  if (here.op != Op::kLoop || here.IsIn(kBody) || here.control != InstId(jump.aux)) {
    return Fail(Rule::kJump, "only a loop's initializer and continuing block start its body");
  }
  const Values params = ListOf(here.BlockOf(kBody));
  if (jump.op == Op::kNextIteration) return Carries(arguments, params);
  if (arguments.empty() || module_.type_of(arguments[0]) != kBool) {
    return Fail(Rule::kOperands, "`break_if` starts with a bool");
  }
  arguments = arguments.subspan(1);
  const size_t carried = std::min(params.size(), arguments.size());
  return Carries(arguments.first(carried), params) &&
         Carries(arguments.subspan(carried), View(here.results));
}

bool ControlChecker::Carries(Values arguments, Values receivers) {
  if (arguments.size() != receivers.size()) {
    return Fail(Rule::kArguments, "the jump carries the wrong number of values");
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (module_.type_of(arguments[at]) != module_.type_of(receivers[at])) {
      return Fail(Rule::kArguments, "the jump carries a value of the wrong type");
    }
  }
  return true;
}

}  // namespace loopguard::validator
