#include "src/transform/loop_copier.h"

#include <fmt/format.h>

#include <algorithm>

#include "loopguard/ir/walker.h"
#include "src/transform/join_jumps.h"
#include "src/transform/open_ends.h"

namespace loopguard::transform {
namespace {

// In instructions. The module's budget keeps memory linear in the input, whatever its loops are.
constexpr uint64_t kLoopBudget = 4096;
constexpr uint64_t kModuleBudget = 65536;
constexpr uint64_t kModuleBudgetPerInst = 4;
constexpr uint64_t kMaxModuleBudget = 262'144;
constexpr uint64_t kOperandsPerInst = sizeof(Inst) / sizeof(ValueId);

// The size of one trip, with long lists, names and filters at their cost. It stops past the budget,
// and does not measure again the nested loops whose sizes are `known`.
uint64_t TripSize(const Editor& editor, const LoopView& loop,
                  const IdMap<InstId, uint32_t>& known) {
  const Module& module = editor.module();
  uint64_t size = 0;
  const auto add = [&](Values values) {
    for (size_t at = 0; at < values.size() && size <= kLoopBudget; ++at) {
      size += 1 + (module.name(values[at]).size() / sizeof(Inst));
    }
  };
  std::vector<BlockId> pending = {loop.body(), loop.continuing()};
  while (!pending.empty() && size <= kLoopBudget) {
    const BlockId block = pending.back();
    pending.pop_back();
    size += module[block].list.count / kOperandsPerInst;
    add(module.params(block));
    for (InstId inst = module[block].first; inst && size <= kLoopBudget; inst = module[inst].next) {
      add({&inst, 1});
      size += module.operands(inst).size() / kOperandsPerInst;
      if (Has(module.op(inst), kForeign))
        size += module.words(module[inst].aux).size() / kOperandsPerInst;
      if (!Has(module.op(inst), kControl)) continue;
      size += editor.FilterBytes(inst) / sizeof(Inst);
      if (module.blocks(inst).size() > kLoopBudget) return kLoopBudget + 1;
      add(module.results(inst));
      if (const uint32_t trip = known.Get(inst); trip != 0) {
        size += trip;
        pending.push_back(LoopView(module, inst).initializer());
        continue;
      }
      for (const BlockId nested : module.blocks(inst)) pending.push_back(nested);
    }
  }
  return size;
}

}  // namespace

LoopCopier::LoopCopier(Module& module, std::string_view pass, const PassOptions& options)
    : module_(module),
      b_(module),
      pass_(pass),
      options_(options),
      module_budget_(std::min(kModuleBudget + (kModuleBudgetPerInst * module.inst_bound()),
                              kMaxModuleBudget)) {}

void LoopCopier::Decline(const LoopPlan& plan, std::string_view reason) const {
  transform::Decline(module_, plan.loop.id(), pass_, plan.obstacle.empty() ? reason : plan.obstacle,
                     options_);
}

void LoopCopier::Flatten(const LoopPlan& plan) {
  if (!Start(plan, *plan.trips)) return;
  Trips(plan.StayingTrips(), Test::kHolds);
  EndWithExit();
}

bool LoopCopier::Start(const LoopPlan& plan, uint64_t copies) {
  const LoopView& loop = plan.loop;
  const uint64_t size = TripSize(b_, loop, declined_sizes_);
  std::string obstacle(plan.obstacle);
  if (size > kLoopBudget / copies) {
    obstacle =
        fmt::format("{} copies would exceed the budget of {} instructions", copies, kLoopBudget);
  } else if (size * copies > module_budget_) {
    obstacle = "other loops have used up the module's budget";
  } else if (b_.HasFilter(plan.test)) {
    obstacle = "a diagnostic filter stands on its exit test";
  } else if (obstacle.empty()) {
    obstacle = b_.ObstacleToRearranging(loop);
  }
  if (!obstacle.empty()) {
    declined_sizes_.Set(loop.id(), std::min(size, kLoopBudget + 1));
    Decline(plan, obstacle);
    return false;
  }
  module_budget_ -= size * copies;
  plan_ = &plan;
  module_.SetPosition(module_.position(loop.id()));
  SpellOutOpenEnds(module_, loop);
  b_.MoveInitializerOut(loop);
  successor_ = module_[loop.id()].next;
  results_ = Copy(loop.results());
  arguments_ = Copy(module_.operands(module_[loop.initializer()].last));
  scratch_ = module_.blocks(module_.NewControl(Op::kIf, {}, 1, module_[loop.body()].function))[0];
  b_.AtEnd(scratch_);
  return true;
}

ValueId LoopCopier::CountTrips() {
  const CountedTest& test = *plan_->counted;
  const ValueId bound = EmitBound(module_, plan_->loop, test);
  b_.MoveInitializerOut(plan_->loop);
  b_.AtEnd(scratch_);
  const bool in_memory = module_.type_info(test.counter).kind == TypeKind::kPointer;
  const ValueId start =
      in_memory ? b_.Load(test.counter) : arguments_[module_.index_of(test.counter)];
  return b_.Let("trips", EmitTripCount(b_, test, start, bound));
}

void LoopCopier::Trips(uint64_t count, Test test) {
  const LoopView& loop = plan_->loop;
  for (; count > 0; --count) {
    b_.Bind(module_.params(loop.body()), arguments_);
    const InstId before = module_[b_.block()].last;
    CopyBody(test);
    if (test == Test::kFails && plan_->exit_arm) continue;
    const InstId first = before ? module_[before].next : module_[b_.block()].first;
    const ValueVector values =
        JoinJumps(b_, first, Op::kContinue, module_.params(loop.continuing()));
    b_.Bind(module_.params(loop.continuing()), values);
    CopyContinuing(test);
  }
  module_.SetPosition(module_.position(loop.id()));
}

void LoopCopier::CopyBody(Test test) {
  for (const InstId inst : InstsOf(module_, plan_->loop.body())) {
    if (inst != plan_->test || test == Test::kKeep) {
      b_.Clone(inst);
      continue;
    }
    const IfView branch(module_, inst);
    const bool takes_true = (plan_->exit_arm == branch.true_block()) == (test == Test::kFails);
    const BlockId arm = takes_true ? branch.true_block() : branch.false_block();
    const InstId last = module_[arm].last;
    for (const InstId nested : InstsOf(module_, arm)) {
      if (nested != last || module_.op(last) != Op::kExitIf) b_.Clone(nested);
    }
    if (module_.op(last) != Op::kExitIf) return;
    b_.Bind(branch.results(), b_.Mapped(module_.operands(last)));
  }
}

void LoopCopier::CopyContinuing(Test test) {
  const LoopView& loop = plan_->loop;
  const InstId last = module_[loop.continuing()].last;
  for (const InstId inst : InstsOf(module_, loop.continuing())) {
    if (inst != last) b_.Clone(inst);
  }
  if (module_.op(last) != Op::kBreakIf) {
    arguments_ = b_.Mapped(module_.operands(last));
    return;
  }
  const BreakIfView jump(module_, last);
  arguments_ = b_.Mapped(jump.next_arguments());
  const auto leave = [&] {
    b_.Exit({module_, b_.Mapped(loop.id())}, b_.Mapped(jump.exit_arguments()));
  };
  if (test == Test::kFails) leave();
  if (test == Test::kKeep) b_.If(b_.Mapped(jump.condition()), leave);
}

// Leaves the editor at the start of the new loop's body, whose parameters are then `arguments_`.
LoopView LoopCopier::OpenLoop() {
  const LoopView loop = b_.Loop();
  b_.AtEnd(loop.initializer());
  b_.NextIteration(loop, arguments_);
  arguments_ = b_.AddParams(loop.body(), module_.params(plan_->loop.body()));
  b_.AtEnd(loop.body());
  return loop;
}

void LoopCopier::CountedLoop(ValueId rounds, uint32_t factor) {
  const TypeId type = module_.type_of(rounds);
  const LoopView loop = OpenLoop();
  b_.AtStart(loop.initializer());
  const ValueId left = b_.Var("left", rounds);
  b_.AtEnd(loop.body());
  const ValueId zero = module_.Zero(type);
  const ValueId more = b_.Greater(b_.Load(left), zero);
  b_.If(more, [] {}, [&] { b_.Exit(loop, arguments_); });
  Trips(factor, Test::kHolds);
  b_.Continue(loop);
  b_.AtEnd(loop.continuing());
  const ValueId one = module_.Int(type, 1);
  b_.Store(left, b_.Sub(b_.Load(left), one));
  b_.NextIteration(loop, arguments_);
  arguments_ = b_.AddResults(loop.id(), module_.params(loop.body()));
  b_.AtEnd(scratch_);
}

void LoopCopier::EndWithExit() {
  Trips(1, Test::kFails);
  module_.Remove(plan_->loop.id());
  End();
}

void LoopCopier::EndWithLoop() {
  const LoopView& loop = plan_->loop;
  module_.SetOperands(module_[loop.initializer()].last, arguments_);
  b_.Move(loop.id(), successor_);
  // The old results stand for the whole replacement from now on.
  module_.SetResults(loop.id(), {});
  b_.Exit(loop, b_.AddResults(loop.id(), results_));
  End();
}

void LoopCopier::EndWithLongerLoop(uint32_t factor) {
  const LoopView loop = OpenLoop();
  const ValueVector results = b_.AddResults(loop.id(), results_);
  b_.Map(plan_->loop.id(), loop.id());
  Trips(factor, Test::kKeep);
  b_.Continue(loop);
  b_.AtEnd(loop.continuing());
  b_.NextIteration(loop, arguments_);
  b_.AtEnd(scratch_);
  b_.Exit(loop, results);
  module_.Remove(plan_->loop.id());
  End();
}

void LoopCopier::End() {
  const ValueVector values = JoinJumps(b_, module_[scratch_].first, Op::kExitLoop, results_);
  b_.Before(successor_);
  b_.Move(module_[scratch_].first);
  b_.Replace(results_, values);
}

}  // namespace loopguard::transform
