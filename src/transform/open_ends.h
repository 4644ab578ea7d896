// An open end is a `terminate_invocation` or an `unreachable` that control can arrive at. Whoever
// runs it may stop there, return, or fall out of the block by the block's own way out, with any
// values. That way is only implied, so it is spelled out before anything changes where a block
// leads or with what values, and before SPIR-V, which has no such edge, is written.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "loopguard/ir/builder.h"

namespace loopguard {

struct OpenEnd {
  InstId inst;
  bool may_return;  // Whether no initializer or continuing block of the walk holds it.
};

// The zeros that a new jump gives for these results or parameters.
std::vector<ValueId> ZerosFor(Module& module, Values like);
// Emits a `ret`, with a zero if the function returns a value.
void ReturnZero(Builder& b);

// Calls `visit` on each open end in and under `top`, in program order. It may give the block
// another terminator, which then decides what can be reached.
void ForEachOpenEnd(const Module& module, BlockId top, absl::FunctionRef<void(OpenEnd)> visit);
bool HasOpenEnd(const Module& module, BlockId top);

// Ends the block of an open end with its own way out. A kill stays, as `if true { kill }`.
void FallOut(Module& module, InstId end);
// The same for each open end in and under `top`, or in the parts of `loop` that repeat.
void SpellOutOpenEnds(Module& module, BlockId top);
void SpellOutOpenEnds(Module& module, const LoopView& loop);

}  // namespace loopguard
