// The values that are in scope at one point of the validator's walk.
#pragma once

#include <cstdint>

#include "absl/container/fixed_array.h"
#include "loopguard/ir/id.h"

namespace loopguard::validator {

class Scope {
 public:
  // A moment of the walk. Take one on entering a block, and forget back to it on leaving.
  using Mark = uint32_t*;

  // No value is defined twice, so the stack needs a slot for each at most.
  explicit Scope(uint32_t value_bound)
      : visible_(value_bound, false), defined_(value_bound), top_(defined_.data()) {}

  // These take a value that exists.
  bool contains(ValueId value) const { return visible_.data()[value.index]; }
  void Define(ValueId value) {
    DefineForGood(value);
    *top_++ = value.index;
  }
  // For a constant, which belongs to no block and is never forgotten.
  void DefineForGood(ValueId value) { visible_.data()[value.index] = true; }
  void Forget(ValueId value) { visible_.data()[value.index] = false; }

  Mark mark() const { return top_; }
  void ForgetSince(Mark mark) {
    for (Mark at = mark; at != top_; ++at) Forget(ValueId(*at));
    top_ = mark;
  }

 private:
  absl::FixedArray<bool, 1024> visible_;
  absl::FixedArray<uint32_t, 1024> defined_;  // A stack of ids, in the order of their definitions.
  Mark top_;
};

}  // namespace loopguard::validator
