// Values whose whole sequence over a loop's trips has a closed form, and so an exact test of
// whether a comparison of them ever fails.
#pragma once

#include <optional>
#include <span>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

class EntryValues;

class Recurrences {
 public:
  // With `movable`, whatever can be moved out of the loop counts as fixed.
  explicit Recurrences(LoopQuery& query, const EntryValues* movable = nullptr)
      : query_(query), engine_(query.engine()), terms_(engine_.terms), movable_(movable) {}

  // What every trip adds to a phi, or none.
  TermId StepOf(TermId phi);
  // By how much a term exceeds the phi on a trip that reaches the back edge, if that is fixed.
  TermId Increase(TermId id, TermId phi);
  std::optional<Stride> StrideOf(TermId id);

  std::optional<EndTest> EndTestOf(Fact fact);
  // The sides of `==` stand in the order in which they were lifted. If both move, an entry check
  // may have been written for the other order, and this is its term. Otherwise none.
  TermId MirroredTestOf(Fact fact);

  // The terms that were taken for fixed only because they can be moved.
  std::span<const TermId> to_move() const { return to_move_; }

  // The bits that adding `step` again and again can change: its lowest set one, and all above.
  TermId ReachOf(TermId step) { return terms_.Make(Op::kOr, step, terms_.Negate(step)); }
  // The highest or the lowest of the numbers that a stride comes to.
  TermId Extreme(const Stride& stride, bool high, bool is_signed);

  // b - a, with what they share cancelled.
  TermId Distance(TermId a, TermId b);

  // Whether it is the same on each trip, or is once it has been moved.
  bool IsFixed(TermId term);

  // What an inner loop has added to its phi by the time that it is left, if that is fixed.
  TermId AddedByInnerLoop(TermId phi);

 private:
  std::optional<MovingComparison> Match(Fact fact, bool is_mirrored = false);
  TermId Ends(const Comparison& comparison, TermId value, TermId bound);
  TermId Hits(const Stride& stride, TermId target);
  TermId StrideTest(const MovingComparison& moving);
  TermId StepWithoutWrap(const Comparison& comparison, TermId next);
  TermId OrbitTestOfProduct(const Comparison& comparison, const Term& next, TermId bound);
  TermId OrbitTestOfQuotient(const Comparison& comparison, const Term& next, TermId bound);

  LoopQuery& query_;
  Engine& engine_;
  Terms& terms_;
  const EntryValues* movable_;
  absl::InlinedVector<TermId, 4> to_move_;
};

// On exactly how many trips in a row, from the first, a comparison of a stride holds, if that is a
// constant.
std::optional<uint64_t> CountStrideRepeats(LoopQuery& query, Fact comparison);

}  // namespace loopguard::analysis
