#include "src/transform/loop_plan.h"

#include "src/transform/join_jumps.h"

namespace loopguard::transform {
namespace {

void FindTest(const Module& module, const LoopInfo& info, LoopPlan& plan) {
  if (info.exits.size() != 1) return;
  const InstId exit = info.exits[0];
  if (module.op(exit) == Op::kBreakIf) plan.test = exit;
  const std::optional<IfView> branch = As<IfView>(module, module.Parent(exit));
  if (module.op(exit) != Op::kExitLoop || !branch) return;
  if (module[branch->id()].block != info.loop.body() || !ExitsOnlyAtEnds(module, *branch)) return;
  for (const InstId last : {branch->id(), exit}) {
    for (InstId inst = module[last].prev; inst; inst = module[inst].prev) {
      if (Holds(module, inst, Op::kContinue)) return;
    }
  }
  plan.test = branch->id();
  plan.exit_arm = module[exit].block;
}

}  // namespace

std::vector<LoopPlan> PlanLoops(const Module& module, AnalysisOptions options) {
  options.describe = true;
  const LoopAnalysis analysis(module, options);
  std::vector<LoopPlan> plans;
  for (const LoopInfo* info : analysis.InnerFirst()) {
    LoopPlan& plan =
        plans.emplace_back(LoopPlan{.loop = info->loop, .convergent = info->convergent});
    if (!info->safe_to_clone) {
      plan.obstacle = "it holds an instruction that cannot be copied";
    } else if (!info->can_repeat || info->max_trip_count() == 0) {
      // Dropping its body would also drop the bindings that only the body mentions.
      plan.obstacle = "it never repeats";
    } else {
      FindTest(module, *info, plan);
      if (plan.test) plan.trips = info->trip_count();
      if (plan.exit_arm) {
        plan.counted = FindCountedTest(module, analysis, *info, {module, plan.test}, plan.exit_arm);
      }
    }
  }
  return plans;
}

}  // namespace loopguard::transform
