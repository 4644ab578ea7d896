// How the loops of a module share its budget.
#pragma once

#include <algorithm>

#include "src/analysis/premises/budget.h"
#include "src/analysis/structure/outline.h"

namespace loopguard::analysis {

// Each loop has a share that no other can take: what its own positions add, and an even part of
// half the module's. It may also take a quarter of a pool, which holds the rest and all that
// earlier loops have left.
class Shares {
 public:
  Shares(const Outline& outline, Budget& budget)
      : outline_(outline),
        budget_(budget),
        even_part_(kWorkPerModule / 2 / std::max<Work>(outline.loops().size(), 1)),
        pool_((kWorkPerModule / 2) + (kWorkPerPosition * outline[LoopId()].own_positions)) {}

  // Runs `work` on a loop's budget, and returns what it spent.
  template <typename Function>
  Work Grant(LoopId loop, const Function& work) {
    const Work share = even_part_ + (kWorkPerPosition * outline_[loop].own_positions);
    const Work granted = std::min(share + (pool_ / 4), kMaxWorkPerLoop);
    budget_.Grant(granted);
    work();
    const Work spent = granted - budget_.left();
    pool_ += share - spent;
    return spent;
  }

 private:
  const Outline& outline_;
  Budget& budget_;
  const Work even_part_;
  Work pool_;
};

}  // namespace loopguard::analysis
