// The blocks that the validator's walk has entered and not yet left, and the values that come into
// scope and leave it with them.
#pragma once

#include <cstdint>

#include "absl/container/fixed_array.h"
#include "src/ir/validate/state.h"

namespace loopguard::validator {

// The blocks of a loop, in order.
enum LoopPart : uint8_t { kInitializer, kBody, kContinuing };

// Where the walk stands: in `block`, after `previous` and before `next`, which may be any number.
// At a block's start `previous` is none. Past a function's end `block` is none, and `next` does not
// exist.
struct Cursor {
  BlockId block = {};
  InstId previous = {};
  InstId next = {};
};

// One open block. The outermost frame is that of the root block or a function's body, and has no
// control instruction.
struct Frame {
  InstId control = {};
  Op op = Op::kNone;  // Of `control`.
  bool may_return = true;
  BlockId block = {};
  BlockId last_block = {};  // Of `control`.
  PoolList results = {};
  Frame* loop = nullptr;                // The innermost loop's frame, or else the outermost frame.
  Frame* loop_or_switch = nullptr;      // Likewise.
  Scope::Mark mark = nullptr;           // The values in scope before the control instruction.
  Scope::Mark continue_mark = nullptr;  // Those in scope on every way to the continuing block.

  // For a loop.
  BlockId BlockOf(LoopPart part) const { return BlockId(last_block.index - kContinuing + part); }
  bool IsIn(LoopPart part) const { return block == BlockOf(part); }
};

// It checks nothing: what it is given has been checked. To enter or leave a block moves `at`.
class Nesting {
 public:
  // No control instruction is entered twice, so one frame for each is enough.
  explicit Nesting(const Module& module)
      : frames_(ModuleInternals::controls(module).size()),
        depths_(module.dialect() == Dialect::kWgsl ? 0 : frames_.size(), 0),
        top_(frames_.data()) {}

  const Frame& innermost() const { return *top_; }

  // In SPIR-V, whose exits may cross blocks: the frame of `control`, which may be any number, if it
  // is open. Otherwise some other open frame.
  const Frame& FrameOf(const State& state, InstId control) const {
    const uint32_t record = state.Exists(control) ? state[control].aux : 0;
    const Frame& frame = frames_[record < depths_.size() ? depths_[record] : 0];
    return &frame <= top_ ? frame : frames_.front();
  }

  // Enters the root block or a function's body.
  [[gnu::always_inline]] void EnterOutermost(State& state, BlockId block, Cursor& at) {
    *top_ = {.block = block,
             .last_block = block,
             .loop = top_,
             .loop_or_switch = top_,
             .mark = state.scope.mark()};
    DefineAll(state, state[block].list);
    MoveToStart(state, block, at);
  }

  // Enters the first block of a control instruction.
  [[gnu::always_inline]] void Enter(State& state, InstId control, Op op, Cursor& at) {
    const auto& record = ModuleInternals::controls(state.module)[state[control].aux];
    const Frame& outer = *top_++;
    *top_ = {.control = control,
             .op = op,
             .may_return = outer.may_return && op != Op::kLoop,
             .block = record.first_block,
             .last_block = BlockId(record.first_block.index + record.block_count - 1),
             .results = record.results,
             .loop = op == Op::kLoop ? top_ : outer.loop,
             .loop_or_switch = op == Op::kIf ? outer.loop_or_switch : top_,
             .mark = state.scope.mark()};
    if (!state.is_wgsl) depths_[state[control].aux] = static_cast<uint32_t>(top_ - frames_.data());
    MoveToStart(state, record.first_block, at);
  }

  // Notes a `continue` in the innermost block. What the loop's body defines from the first
  // instruction that is or holds one is out of scope in the continuing block.
  void NoteContinue(const State& state) {
    Frame& loop = *top_->loop;
    if (loop.continue_mark != nullptr) return;
    loop.continue_mark = &loop == top_ ? state.scope.mark() : (&loop + 1)->mark;
  }

  // Leaves the innermost block, for the next one of its control instruction or for what follows
  // that.
  [[gnu::always_inline]] void Leave(State& state, Cursor& at) {
    Frame& frame = *top_;
    if (frame.block == frame.last_block) {
      state.scope.ForgetSince(frame.mark);
      if (!frame.control) {
        at = {.next = InstId(UINT32_MAX)};
        return;
      }
      DefineAll(state, frame.results);
      --top_;
      at = {top_->block, frame.control, state[frame.control].next};
      return;
    }
    ++frame.block.index;
    if (frame.op == Op::kLoop) {
      if (frame.continue_mark != nullptr) state.scope.ForgetSince(frame.continue_mark);
      frame.may_return = (&frame - 1)->may_return && (frame.IsIn(kBody) || !state.is_wgsl);
      DefineAll(state, state[frame.block].list);
    } else {
      state.scope.ForgetSince(frame.mark);
    }
    MoveToStart(state, frame.block, at);
  }

 private:
  static void MoveToStart(const State& state, BlockId block, Cursor& at) {
    at = {.block = block, .next = state[block].first};
  }
  static void DefineAll(State& state, PoolList values) {
    if (values.count == 0) return;
    for (const ValueId value : state[values]) state.scope.Define(value);
  }

  absl::FixedArray<Frame, 32> frames_;     // A stack.
  absl::FixedArray<uint32_t, 32> depths_;  // By a control instruction's `aux`, its frame's index.
  Frame* top_;
};

}  // namespace loopguard::validator
