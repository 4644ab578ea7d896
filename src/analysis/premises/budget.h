// Counts the work on one loop, and the fuel of one question about it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "src/analysis/premises/limits.h"

namespace loopguard::analysis {

// What is left for the loop in hand. Without it, each layer answers that it knows nothing.
class Budget {
 public:
  // Replaces what is left.
  void Grant(Work work) { left_ = work; }
  Work left() const { return std::max<Work>(left_, 0); }
  // False if that was more than was left.
  bool Spend(Work work) { return (left_ -= work) >= 0; }
  bool exhausted() const { return left_ < 0; }
  // Whether the question in hand has been cut short, so that its answers are not worth keeping.
  bool out_of_fuel() const { return fuel_ == 0 || exhausted(); }

 private:
  friend class Effort;

  Work left_ = 0;
  uint32_t fuel_ = kFuel;
  uint32_t depth_ = 0;
};

// One step of reasoning, for as long as it lives. If it is false, answer that nothing is known.
//
// The outermost step is a question, such as `is i < n here?`. It gets new fuel, which it shares
// with all the steps under it, so that one hard question leaves some of the budget to the next.
class Effort {
 public:
  explicit Effort(Budget& budget) : budget_(budget) {
    if (budget.depth_++ == 0) budget.fuel_ = kFuel;
    is_granted_ = budget.fuel_ > 0 && budget.depth_ <= kMaxStepDepth && budget.Spend(kStep);
    if (budget.fuel_ > 0) --budget.fuel_;
  }
  Effort(const Effort&) = delete;
  ~Effort() { --budget_.depth_; }

  explicit operator bool() const { return is_granted_; }

 private:
  Budget& budget_;
  bool is_granted_;
};

}  // namespace loopguard::analysis
