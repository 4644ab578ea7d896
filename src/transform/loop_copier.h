// Replaces a loop with a sequence of copies of its trips, which is what peeling and unrolling do:
//
//   copier.Start(plan, 2);
//   copier.Trips(2, Test::kKeep);
//   copier.EndWithLoop();
#pragma once

#include "src/transform/editor.h"
#include "src/transform/loop_plan.h"

namespace loopguard::transform {

// What a copy of a trip does about the loop's exits. All but kKeep need the plan's `test`.
enum class Test : uint8_t { kKeep, kHolds, kFails };

inline constexpr std::string_view kWouldSplitSubgroup =
    "it has a barrier, a derivative or a subgroup operation, and no constant trip count";

class LoopCopier {
 public:
  LoopCopier(Module& module, std::string_view pass, const PassOptions& options);
  Editor& editor() { return b_; }

  void Decline(const LoopPlan& plan, std::string_view reason) const;
  // Replaces a loop whose trip count is known with that many copies, or declines it.
  void Flatten(const LoopPlan& plan);
  // Starts on a loop, to make about this many copies; or declines it, and returns false.
  bool Start(const LoopPlan& plan, uint64_t copies);

  // On how many trips the plan's counted test is sure to hold, as an unsigned value. It comes
  // first.
  ValueId CountTrips();
  void Trips(uint64_t count, Test test);
  // A loop that `rounds` times makes `factor` trips, on all of which the test is known to hold.
  void CountedLoop(ValueId rounds, uint32_t factor);

  // Each of these completes the replacement. The first takes the trip that is known to fail the
  // test, the second the loop itself, and the third a loop of `factor` trips that keep their exits.
  void EndWithExit();
  void EndWithLoop();
  void EndWithLongerLoop(uint32_t factor);

 private:
  void CopyBody(Test test);
  void CopyContinuing(Test test);
  LoopView OpenLoop();
  void End();

  Module& module_;
  Editor b_;
  std::string_view pass_;
  const PassOptions& options_;
  uint64_t module_budget_;                  // In instructions.
  IdMap<InstId, uint32_t> declined_sizes_;  // Of a trip of each loop that Start declined.

  // Of the loop being replaced.
  const LoopPlan* plan_ = nullptr;
  InstId successor_;
  BlockId scratch_;  // Holds the replacement until its exits have been joined.
  ValueVector results_;
  ValueVector arguments_;  // Of the next trip.
};

}  // namespace loopguard::transform
