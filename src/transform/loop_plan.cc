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

Op Opposite(Op comparison) {
  switch (comparison) {
    case Op::kEqual: return Op::kNotEqual;
    case Op::kNotEqual: return Op::kEqual;
    case Op::kLess: return Op::kGreaterEqual;
    case Op::kLessEqual: return Op::kGreater;
    case Op::kGreater: return Op::kLessEqual;
    default: return Op::kLess;
  }
}

// The comparison that says the same with its operands swapped.
Op Mirrored(Op comparison) {
  switch (comparison) {
    case Op::kLess: return Op::kGreater;
    case Op::kLessEqual: return Op::kGreaterEqual;
    case Op::kGreater: return Op::kLess;
    case Op::kGreaterEqual: return Op::kLessEqual;
    default: return comparison;
  }
}

// The parameter or the pointer that gives `value`, if nothing in the trip can have changed it yet.
ValueId ReadAtTop(const Module& module, const LoopView& loop, ValueId value) {
  if (module.DefiningBlock(value) != loop.body()) return {};
  if (module.op(value) != Op::kLoad) return value;
  for (InstId inst = module[value].prev; inst; inst = module[inst].prev) {
    if (Has(module.op(inst), kWrites | kControl)) return {};
  }
  return MemoryView(module, value).pointer();
}

std::optional<CountedTest> MatchCounter(const Module& module, const LoopAnalysis& analysis,
                                        const LoopInfo& info, ValueId value, CountedTest test) {
  test.counter = ReadAtTop(module, info.loop, value);
  if (!test.counter) return std::nullopt;
  const Op bound = module.op(test.bound);
  if (bound == Op::kUndef) return std::nullopt;
  if (bound != Op::kConstant && analysis.IsInside(test.bound, info) &&
      (Has(bound, kDetached) || !analysis.CanHoist(test.bound, info))) {
    return std::nullopt;
  }
  // A pointer that the loop computes is not there yet on entry.
  if (module.op(value) == Op::kLoad && analysis.IsInside(test.counter, info)) return std::nullopt;
  for (const InductionVariable& variable : info.induction_variables) {
    if (variable.counter.variable != test.counter || !variable.counter.path.empty()) continue;
    const uint64_t step = variable.step.constant().value_or(0);
    const uint64_t mask = UINT64_MAX >> (64 - module.type_info(value).bits);
    test.rises = step <= mask / 2;
    test.step = test.rises ? step : (0 - step) & mask;
    const Op rising = test.rises ? test.stays : Mirrored(test.stays);
    const bool towards = rising == Op::kLess || rising == Op::kLessEqual ||
                         (rising == Op::kNotEqual && test.step == 1);
    if (step != 0 && towards) return test;
  }
  return std::nullopt;
}

std::optional<CountedTest> FindCountedTest(const Module& module, const LoopAnalysis& analysis,
                                           const LoopInfo& info, const LoopPlan& plan) {
  const IfView branch(module, plan.test);
  bool stays_if = plan.exit_arm == branch.false_block();
  ValueId condition = branch.condition();
  while (module.DefiningBlock(condition) == info.loop.body() &&
         (module.op(condition) == Op::kNot || module.op(condition) == Op::kLet)) {
    stays_if ^= module.op(condition) == Op::kNot;
    condition = UnaryView(module, condition).operand();
  }
  if (!IsComparison(module.op(condition))) return {};
  const BinaryView test(module, condition);
  if (module.type_info(test.lhs()).kind != TypeKind::kInt) return {};
  const Op stays = stays_if ? test.op() : Opposite(test.op());
  const std::optional<CountedTest> left =
      MatchCounter(module, analysis, info, test.lhs(), {.bound = test.rhs(), .stays = stays});
  if (left) return left;
  return MatchCounter(module, analysis, info, test.rhs(),
                      {.bound = test.lhs(), .stays = Mirrored(stays)});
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
      if (plan.exit_arm) plan.counted = FindCountedTest(module, analysis, *info, plan);
    }
  }
  return plans;
}

}  // namespace loopguard::transform
