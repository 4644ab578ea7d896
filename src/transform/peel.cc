// The first or last trips of a loop often differ from the others. Once they stand alone, a later
// compiler can simplify both them and the loop.
#include <algorithm>

#include "loopguard/passes.h"
#include "src/transform/loop_copier.h"

namespace loopguard::transform {
namespace {

void PeelFirst(LoopCopier& copier, const LoopPlan& plan, uint64_t count) {
  if (!copier.Start(plan, count)) return;
  copier.Trips(count, plan.trips ? Test::kHolds : Test::kKeep);
  copier.EndWithLoop();
}

void PeelLast(LoopCopier& copier, const LoopPlan& plan, uint64_t count) {
  Editor& b = copier.editor();
  if (plan.trips && *plan.trips <= UINT32_MAX) {
    if (!copier.Start(plan, count + 1)) return;
    const uint64_t looped = *plan.trips - count;
    copier.CountedLoop(b.U32(looped), 1);
    copier.Trips(plan.StayingTrips() - looped, Test::kHolds);
    return copier.EndWithExit();
  }
  if (!plan.counted) return copier.Decline(plan, "its trips cannot be counted on entry");
  if (plan.convergent) return copier.Decline(plan, kWouldSplitSubgroup);
  if (!copier.Start(plan, count + 1)) return;
  const ValueId trips = copier.CountTrips();
  const ValueId peeled = b.module().Int(b.module().type_of(trips), count);
  copier.CountedLoop(b.Sub(b.Apply(Op::kMax, {trips, peeled}), peeled), 1);
  copier.Trips(count, Test::kKeep);
  plan.counted->IsExact() ? copier.EndWithExit() : copier.EndWithLoop();
}

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void Peel(Module& module, int32_t trips, const PassOptions& options) {
  LOOPGUARD_CHECK(trips != 0 && trips >= -kMaxCopies && trips <= kMaxCopies);
  const auto count = static_cast<uint64_t>(std::abs(trips));
  const std::vector<transform::LoopPlan> plans = transform::PlanLoops(module, options.analysis);
  transform::LoopCopier copier(module, "peel", options);
  for (const transform::LoopPlan& plan : plans) {
    if (plan.trips && *plan.trips <= count) {
      copier.Flatten(plan);
    } else if (trips > 0) {
      transform::PeelFirst(copier, plan, count);
    } else {
      transform::PeelLast(copier, plan, count);
    }
  }
  copier.editor().Finish();
}

}  // namespace loopguard
