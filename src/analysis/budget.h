// How much work the analysis may do, and how the loops of a module share it. Work is counted and
// never timed, so a verdict is the same on every machine.
#pragma once

#include <algorithm>
#include <cstdint>

#include "src/analysis/outline.h"

namespace loopguard::analysis {

// One unit takes about 20 ns, and leaves about 10 bytes behind.
using Work = int64_t;

// The prices.
inline constexpr Work kLook = 1;    // At a fact, a term or a block that is already there.
inline constexpr Work kRecord = 6;  // Making a term, a fact or a node, or locating a write.
inline constexpr Work kStep = 16;   // Of reasoning.

// What a module may spend, whatever its size, and what each of its positions adds. The latter alone
// pays for recognising our own guard, so no other loop can prevent that.
inline constexpr Work kWorkPerModule = 8'000'000;
inline constexpr Work kWorkPerPosition = 20;
// These two bound the memory. See DecideLoops for rounds.
inline constexpr Work kMaxWorkPerLoop = 1'000'000;
inline constexpr Work kWorkPerRound = 1'000'000;
inline constexpr Work kWorkToHoldLoop = 100;  // Until the end of its round.

// What is left for the loop in hand. Without it, each layer answers that it knows nothing.
class Budget {
 public:
  // Replaces what is left.
  void Grant(Work work) { left_ = work; }
  Work left() const { return std::max<Work>(left_, 0); }
  // False if that was more than was left.
  bool Spend(Work work) { return (left_ -= work) >= 0; }
  bool exhausted() const { return left_ < 0; }

 private:
  Work left_ = 0;
};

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
