// Turns a loop's jumps into control flow that arrives at the end of a block, so that code can be
// put after a copy of the loop's body.
#pragma once

#include <vector>

#include "src/transform/editor.h"

namespace loopguard::transform {

// Calls `visit(nested, in_switch)` on `top` and on what is nested in it, but not on what is nested
// in a loop: no jump leaves one for an outer target. The order is fixed, but not program order.
template <typename Callback>
void ForEachOutsideLoops(const Module& module, InstId top, const Callback& visit) {
  visit(top, false);
  if (module.op(top) != Op::kIf && module.op(top) != Op::kSwitch) return;
  std::vector<std::pair<InstId, bool>> pending = {{top, false}};
  while (!pending.empty()) {
    const InstId control = pending.back().first;
    const bool in_switch = pending.back().second || module.op(control) == Op::kSwitch;
    pending.pop_back();
    for (const BlockId block : module.blocks(control)) {
      for (InstId inst = module[block].first; inst; inst = module[inst].next) {
        visit(inst, in_switch);
        const Op op = module.op(inst);
        if (op == Op::kIf || op == Op::kSwitch) pending.emplace_back(inst, in_switch);
      }
    }
  }
}

// Whether `inst` is or holds a `kind`, outside any loop.
bool Holds(const Module& module, InstId inst, Op kind);

// Whether only the terminators of its own two blocks leave `branch` by `exit_if`.
bool ExitsOnlyAtEnds(const Module& module, const IfView& branch);

// Rewrites the code from `first` to the end of its block, so that each jump of `kind` (`continue`
// or `exit_loop`) goes to that end instead. The block is left without a terminator, and the editor
// at its end. Returns what the jumps gave to `receivers`. With `exit_loop`, the code must hold
// no `continue`. Values that come before the first jump stay in scope.
ValueVector JoinJumps(Editor& editor, InstId first, Op kind, Values receivers);

}  // namespace loopguard::transform
