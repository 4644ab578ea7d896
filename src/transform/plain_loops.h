// The one spelling of a loop to which Tint, Dawn's compiler, adds no counter. We call it plain:
//
//   for (var i = ANYTHING; i < LIMIT; i++) { ... }
//
// The integer `i` is declared in the head. Its only store adds or subtracts 1, as all of the step,
// and it is otherwise only loaded. The body starts with an `if` that compares it, by `<`, `<=`, `>`
// or `>=`, with a constant or an override expression, and one arm of which is a bare `break`.
#pragma once

#include "loopguard/ir/views.h"

namespace loopguard::transform {

// The arm of `branch` that is a bare `break`, or none.
BlockId BareExitOf(const Module& module, const IfView& branch);

class PlainLoops {
 public:
  explicit PlainLoops(const Module& module);

  // Whether the WGSL writer prints `loop` as a plain one. An override may yet be given a value with
  // which its test never fails, and Tint then adds the counter.
  bool Contains(const LoopView& loop) const;

 private:
  bool IsNested(ValueId value) const;
  ValueId WithoutBitcasts(ValueId value) const;
  bool IsLoadOf(ValueId index, ValueId value) const;
  bool IsLimit(ValueId limit, bool may_be_lowest) const;
  bool StepsByOne(const LoopView& loop, ValueId index) const;
  bool TestsFirst(const LoopView& loop, ValueId index) const;

  const Module& module_;
  IdMap<ValueId, uint32_t> uses_;  // Not counting loads through it.
};

}  // namespace loopguard::transform
