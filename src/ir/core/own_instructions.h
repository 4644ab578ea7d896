// The part of a loop that is not another loop's.
#pragma once

#include "absl/container/inlined_vector.h"
#include "loopguard/ir/views.h"

namespace loopguard {

// Visits the instructions of a loop's body and continuing block in program order, leaving out what
// the loops among them hold.
template <typename Visit>
void ForEachOwnInst(const Module& module, const LoopView& loop, const Visit& visit) {
  absl::InlinedVector<InstId, 16> resume = {module[loop.continuing()].first,
                                            module[loop.body()].first};
  while (!resume.empty()) {
    InstId inst = resume.back();
    resume.pop_back();
    for (; inst; inst = module[inst].next) {
      visit(inst);
      if (module.op(inst) == Op::kIf || module.op(inst) == Op::kSwitch) break;
    }
    if (!inst) continue;
    resume.push_back(module[inst].next);
    const IdRange<BlockId> blocks = module.blocks(inst);
    for (uint32_t n = blocks.size(); n-- > 0;) resume.push_back(module[blocks[n]].first);
  }
}

}  // namespace loopguard
