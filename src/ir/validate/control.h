// The validator's rules for blocks, control instructions and jumps, and its stack of open blocks.
#pragma once

#include <vector>

#include "absl/container/fixed_array.h"
#include "loopguard/ir/module.h"
#include "src/ir/core/module_internals.h"
#include "src/ir/validate/rules.h"
#include "src/ir/validate/values.h"

namespace loopguard::validator {

// The blocks of a loop, in order.
enum LoopPart : uint8_t { kInitializer, kBody, kContinuing };

// An open block. The first frame is the root block or a function's body, and holds the later ones.
struct Frame {
  InstId control = {};
  Op op = Op::kNone;
  Op plain_end = Op::kNone;  // The obvious terminator; in a loop, only if it carries nothing.
  BlockId block = {};
  BlockId last_block = {};
  bool may_return = true;
  Frame* loop = nullptr;            // That of the innermost loop, or else the first.
  Frame* loop_or_switch = nullptr;  // Likewise.
  PoolList results = {};
  Scope::Mark mark = nullptr;           // The values in scope before the control instruction.
  Scope::Mark continue_mark = nullptr;  // Those that the first `continue` has passed.

  // For a loop.
  BlockId BlockOf(LoopPart part) const { return BlockId(last_block.index - kContinuing + part); }
  bool IsIn(LoopPart part) const { return block == BlockOf(part); }
};

class ControlChecker {
 public:
  ControlChecker(const Module& module, ValueTable& values, Fault& fault);

  const Frame& innermost() const { return *top_; }
  // The next link of the innermost block: that of `previous`, or if that is none, the first.
  InstId After(InstId previous) const {
    return previous ? module_[previous].next : blocks_[top_->block.index].first;
  }

  // Checks a function's body and parameters, but not its instructions.
  bool CheckFunctionBlock(FunctionId function);
  // Enters the root block, whose values stay in scope, or a body that has passed that check.
  void OpenTop(BlockId block);
  void CloseBody() { values_.scope().ForgetSince(top_->mark); }

  // These two take an instruction of the innermost block, with its operands in scope. The first
  // checks all that jumps will rely on, and enters the first block.
  bool OpenControl(InstId id, const Inst& inst, Values operands);
  bool CheckTerminator(InstId id, const Inst& inst, Values operands);

  // Moves on to the next block of the innermost control instruction, or else out of it. Returns the
  // instruction after which to go on, or none at the start of a block.
  [[gnu::always_inline]] InstId CloseBlock(Scope& scope) {
    Frame& frame = *top_;
    if (frame.block == frame.last_block) {
      scope.ForgetSince(frame.mark);
      if (frame.results.count != 0) DefineAll(scope, frame.results);
      --top_;
      return frame.control;
    }
    ++frame.block.index;
    if (frame.op == Op::kLoop) {
      EnterLoopPart(scope, frame);
    } else {
      scope.ForgetSince(frame.mark);
    }
    return {};
  }

 private:
  friend class ShortCut;

  bool Fail(Rule rule, const char* reason) { return fault_.Set(rule, reason); }
  bool HasList(PoolList list) const { return uint64_t{list.offset} + list.count <= pool_.size(); }
  Values View(PoolList list) const { return {pool_.data() + list.offset, list.count}; }
  Values ListOf(BlockId block) const { return View(blocks_[block.index].list); }

  [[gnu::always_inline]] void DefineAll(Scope& scope, PoolList values) {
    for (const ValueId value : View(values)) scope.Define(value);
  }

  // Enters the first block of a control instruction that has passed its checks.
  [[gnu::always_inline]] void Push(InstId id, Op op, uint32_t record, Scope::Mark mark) {
    const auto [first, count, results] = controls_.data()[record];
    const Frame& outer = *top_++;
    *top_ = {.control = id,
             .op = op,
             .plain_end = op == Op::kIf ? Op::kExitIf : Op::kExitSwitch,
             .block = first,
             .last_block = BlockId(first.index + count - 1),
             .may_return = outer.may_return && op != Op::kLoop,
             .loop = op == Op::kLoop ? top_ : outer.loop,
             .loop_or_switch = op == Op::kIf ? outer.loop_or_switch : top_,
             .results = results,
             .mark = mark};
    if (op == Op::kLoop) top_->plain_end = PlainEnd(*top_);
    if (!is_wgsl_) depths_.data()[record] = static_cast<uint32_t>(top_ - frames_.data());
  }

  // For the body or the continuing block.
  [[gnu::always_inline]] void EnterLoopPart(Scope& scope, Frame& loop) {
    loop.plain_end = PlainEnd(loop);
    if (loop.continue_mark != nullptr) scope.ForgetSince(loop.continue_mark);
    loop.may_return = (&loop - 1)->may_return && (loop.IsIn(kBody) || !is_wgsl_);
    DefineAll(scope, blocks_[loop.block.index].list);
  }

  // The jump that ends a block of a loop, if it carries nothing.
  Op PlainEnd(const Frame& loop) const {
    const bool in_body = loop.IsIn(kBody);
    if (!ListOf(loop.BlockOf(in_body ? kContinuing : kBody)).empty()) return Op::kNone;
    return in_body ? Op::kContinue : Op::kNextIteration;
  }

  bool CheckOwner(const Block& block, InstId parent);
  bool CheckParams(BlockId block, uint8_t uses);
  bool CheckResults(InstId control, Values results);
  bool CheckControlOperands(InstId control, Op op, Values operands);
  bool CheckSelectors(InstId control, TypeId type);
  bool CheckReturn(Values operands);
  bool CheckExit(const Inst& jump, Values arguments);
  const Frame* FrameOf(InstId control) const;
  bool CheckJumpFromBody(const Inst& jump, Values arguments);
  bool CheckJumpToBody(const Inst& jump, Values arguments);
  bool Carries(Values arguments, Values receivers);

  const Module& module_;
  ValueTable& values_;
  Fault& fault_;
  const Block* const blocks_;
  const Values pool_;
  const std::span<const ModuleInternals::Control> controls_;
  const uint32_t inst_bound_;
  const uint32_t block_bound_;
  const bool is_wgsl_;
  FunctionId function_;
  TypeId return_type_;
  // A stack. No control instruction is opened twice, so one frame for each record is enough.
  absl::FixedArray<Frame, 32> frames_;
  Frame* top_;
  absl::FixedArray<uint32_t, 32> depths_;  // By control record. Only SPIR-V has exits that need it.
  std::vector<ValueId> selectors_;
};

}  // namespace loopguard::validator
