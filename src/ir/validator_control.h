// The validator's rules for blocks, control instructions and jumps, and its stack of open blocks.
#pragma once

#include <optional>
#include <vector>

#include "loopguard/ir/module.h"
#include "src/ir/validator_rules.h"
#include "src/ir/validator_values.h"

namespace loopguard::validator {

// The blocks of a loop, in order.
enum LoopPart : uint8_t { kInitializer, kBody, kContinuing };

// An open block. The first frame is the root block or a function's body, and holds the later ones.
struct Frame {
  InstId control = {};
  Op op = Op::kNone;
  std::optional<Op> plain_end = {};  // The obvious terminator, if it has to carry nothing.
  bool may_return = true;
  BlockId block = {};
  BlockId last_block = {};
  uint32_t loop = 0;            // The frame of the innermost loop, or 0.
  uint32_t loop_or_switch = 0;  // Likewise.
  Values results = {};
  ValueTable::Mark mark = nullptr;           // The values in scope before the control instruction.
  ValueTable::Mark continue_mark = nullptr;  // Those that the first `continue` has passed.

  // For a loop.
  BlockId BlockOf(LoopPart part) const { return BlockId(last_block.index - kContinuing + part); }
  bool IsIn(LoopPart part) const { return block == BlockOf(part); }
};

class ControlChecker {
 public:
  ControlChecker(const Module& module, ValueTable& values, Fault& fault);

  bool is_open() const { return !frames_.empty(); }
  const Frame& innermost() const { return frames_.back(); }

  // Checks a function's body and parameters, but not its instructions.
  bool CheckFunctionBlock(FunctionId function);
  // Enters the root block, or a body that has passed that check.
  void OpenTop(BlockId block);
  // The root block has no terminator, and its values stay in scope.
  void CloseRoot() { frames_.clear(); }

  // These two take an instruction of the innermost block, with its operands in scope. The first
  // checks all that jumps will rely on, and enters the first block.
  bool OpenControl(InstId id, const Inst& inst, Values operands);
  bool CheckTerminator(InstId id, const Inst& inst, Values operands);

  // A short cut for the jump with which most blocks end.
  bool IsPlainEnd(InstId id, const Inst& inst) const {
    const Frame& frame = frames_.back();
    return inst.op == frame.plain_end && inst.aux == frame.control.index &&
           inst.inline_count == 0 && inst.type == kVoid && !inst.next &&
           module_[frame.block].last == id;
  }

  // Moves on to the next block of the innermost control instruction, or else out of it. Returns the
  // instruction after which to go on, or none at the start of a block.
  InstId CloseBlock() {
    Frame& frame = frames_.back();
    if (frame.block == frame.last_block) {
      values_.ForgetSince(frame.mark);
      for (const ValueId result : frame.results) values_.Define(result);
      const InstId control = frame.control;
      frames_.pop_back();
      return control;
    }
    ++frame.block.index;
    if (frame.op != Op::kLoop) {
      values_.ForgetSince(frame.mark);
      return {};
    }
    frame.plain_end = PlainEnd(frame);
    if (frame.continue_mark != nullptr) values_.ForgetSince(frame.continue_mark);
    frame.may_return = frames_[frames_.size() - 2].may_return && (frame.IsIn(kBody) || !is_wgsl_);
    for (const ValueId param : module_.params(frame.block)) {
      values_.Define(param);
    }
    return {};
  }

 private:
  bool Fail(Rule rule, const char* reason) { return fault_.Set(rule, reason); }

  // The jump that ends a block of a loop, if it carries nothing.
  std::optional<Op> PlainEnd(const Frame& loop) const {
    const bool in_body = loop.IsIn(kBody);
    if (module_[loop.BlockOf(in_body ? kContinuing : kBody)].list.count != 0) return std::nullopt;
    return in_body ? Op::kContinue : Op::kNextIteration;
  }

  bool CheckOwner(BlockId id, InstId parent);
  bool CheckParams(BlockId block, uint8_t uses);
  bool CheckResults(InstId control);
  bool CheckControlOperands(InstId control, Op op, Values operands);
  bool CheckSelectors(InstId control, TypeId type);
  bool CheckReturn(Values operands);
  bool CheckExit(const Inst& jump, Values arguments);
  size_t DepthOf(InstId control) const;
  bool CheckJumpFromBody(const Inst& jump, Values arguments);
  bool CheckJumpToBody(const Inst& jump, Values arguments);
  bool Carries(Values arguments, Values receivers);

  const Module& module_;
  ValueTable& values_;
  Fault& fault_;
  const bool is_wgsl_;
  FunctionId function_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> depths_;  // By control record. Only SPIR-V has exits that need it.
  std::vector<ValueId> selectors_;
};

}  // namespace loopguard::validator
