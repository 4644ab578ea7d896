// The exit test of a loop whose trips can be counted before the first.
#pragma once

#include <optional>

#include "loopguard/analysis.h"

namespace loopguard::transform {

// A test `counter <stays> bound` at the top of the body, with a constant step towards a fixed
// bound.
struct CountedTest {
  // Whether the loop ends when the counter first comes to the bound. If not, it may wrap past it.
  bool IsExact() const {
    return step == 1 && stays != Op::kLessEqual && stays != Op::kGreaterEqual;
  }

  ValueId counter;  // A pointer, or a parameter of the body.
  ValueId bound;
  Op stays = Op::kLess;
  bool rises = true;
  uint64_t step = 1;  // Its magnitude.
};

// What `branch` tests, if it is such a test. It is an `if` of the loop's body itself, and leaves by
// `exit_arm`.
std::optional<CountedTest> FindCountedTest(const Module& module, const LoopAnalysis& analysis,
                                           const LoopInfo& info, const IfView& branch,
                                           BlockId exit_arm);

// The test's bound, moved to the end of the loop's initializer if the loop computed it.
ValueId EmitBound(Module& module, const LoopView& loop, const CountedTest& test);

// The trips that the counter makes from `start` until it has covered the distance to `bound`. It
// does not wrap on the way, so the test holds on each. The one count that does not fit, every value
// of the type, comes out as 0. `start` may be a pointer to the value.
ValueId EmitTripCount(Builder& b, const CountedTest& test, ValueId start, ValueId bound);

}  // namespace loopguard::transform
