// Unrolling saves tests and jumps, and lets a later compiler see across trips. The copies keep the
// loop's own arithmetic and drop only tests whose outcome is proven, so wraparound changes nothing.
#include "loopguard/passes.h"
#include "src/transform/loop_copier.h"

namespace loopguard::transform {
namespace {

void UnrollBy(LoopCopier& copier, const LoopPlan& plan, uint32_t factor) {
  Editor& b = copier.editor();
  if (plan.trips && plan.StayingTrips() / factor <= 1) return copier.Flatten(plan);
  if (plan.trips && plan.StayingTrips() / factor <= UINT32_MAX) {
    const uint64_t remainder = plan.StayingTrips() % factor;
    if (!copier.Start(plan, factor + remainder)) return;
    copier.CountedLoop(b.U32(plan.StayingTrips() / factor), factor);
    copier.Trips(remainder, Test::kHolds);
    return copier.EndWithExit();
  }
  if (plan.convergent) return copier.Decline(plan, kWouldSplitSubgroup);
  if (!copier.Start(plan, factor)) return;
  if (!plan.counted) return copier.EndWithLongerLoop(factor);
  const ValueId trips = copier.CountTrips();
  copier.CountedLoop(b.Div(trips, b.module().Int(b.module().type_of(trips), factor)), factor);
  copier.EndWithLoop();  // It takes the remainder, and any trips after a wraparound.
}

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void Unroll(Module& module, uint32_t factor, const PassOptions& options) {
  LOOPGUARD_CHECK(factor <= kMaxCopies);
  if (factor == 1) return;
  const std::vector<transform::LoopPlan> plans = transform::PlanLoops(module, options.analysis);
  transform::LoopCopier copier(module, "unroll", options);
  for (const transform::LoopPlan& plan : plans) {
    if (factor != 0) {
      transform::UnrollBy(copier, plan, factor);
    } else if (plan.trips) {
      copier.Flatten(plan);
    } else {
      copier.Decline(plan, plan.test ? "its trip count is not known"
                                     : "it does not have one exit test that each trip makes");
    }
  }
  copier.editor().Finish();
}

}  // namespace loopguard
