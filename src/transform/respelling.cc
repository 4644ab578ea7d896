#include "src/transform/respelling.h"

#include <algorithm>
#include <bit>

#include "loopguard/ir/walker.h"
#include "src/transform/join_jumps.h"
#include "src/transform/plain_loops.h"
#include "src/transform/respelling_obstacles.h"

namespace loopguard::transform {
namespace {

// The exit tests that a trip comes to before it has had any effect.
struct OpeningTests {
  InstId first = {};
  size_t count = 0;
};

bool HasNoEffect(const Module& module, InstId inst) {
  bool quiet = true;
  ForEachOutsideLoops(module, inst, [&](InstId nested, bool) {
    const Op op = module.op(nested);
    quiet &= op == Op::kIf || op == Op::kExitIf ||
             !Has(op, kWrites | kConvergent | kControl | kTerminator);
  });
  return quiet;
}

// Whether `branch` does nothing but leave its loop or go on.
bool IsBareTest(const Module& module, const IfView& branch) {
  const BlockId exit = BareExitOf(module, branch);
  const BlockId other = exit == branch.true_block() ? branch.false_block() : branch.true_block();
  return exit && branch.results().empty() && module.op(module[other].first) == Op::kExitIf;
}

OpeningTests FindOpeningTests(const Module& module, const LoopView& loop) {
  OpeningTests tests;
  for (const InstId inst : InstsOf(module, loop.body())) {
    const std::optional<IfView> branch = As<IfView>(module, inst);
    if (branch && BareExitOf(module, *branch)) {
      if (tests.count++ == 0) tests.first = inst;
      if (!IsBareTest(module, *branch)) break;
    } else if (!HasNoEffect(module, inst)) {
      break;
    }
  }
  return tests;
}

uint64_t HighestOf(uint32_t bits) { return UINT64_MAX >> (64 - bits); }

// Whether the test fails as soon as the counter has covered the distance to the bound, on each run
// that ends. If the counter could wrap past the bound instead, the loop would go on.
bool EndsAtBound(const Module& module, const CountedTest& test, bool is_only_exit) {
  if (test.IsExact()) return true;
  // A power of two comes to the last of its values before it wraps. If that passes, all do.
  if (is_only_exit && std::has_single_bit(test.step)) return true;
  if (!module.IsConstant(test.bound)) return false;
  const Type& type = module.type_info(test.bound);
  const uint64_t highest = HighestOf(type.bits);
  const uint64_t above_lowest = module.bits(test.bound) ^ (type.is_signed ? (highest / 2) + 1 : 0);
  const uint64_t room = test.rises ? highest - above_lowest : above_lowest;
  const bool is_strict = test.stays == Op::kLess || test.stays == Op::kGreater;
  return room >= test.step - (is_strict ? 1 : 0);
}

// That of the integer which the loop counts with, so that one of 8 bits meets the limits which one
// of 32 does.
uint32_t WidthOf(const Module& module, const Ranking& ranking) {
  if (ranking.counters.empty()) return 32;
  const Type& type = module.types()[ranking.counters[0].counter.type];
  return type.kind == TypeKind::kInt ? type.bits : 32;
}

// Fills in `plan`, and returns true, if the loop's trips are known on entry.
bool PlanCount(const Module& module, const LoopAnalysis& analysis, const LoopInfo& info,
               InstId test, Respelling& plan) {
  const std::optional<IfView> branch = As<IfView>(module, test);
  if (!branch || !IsBareTest(module, *branch)) return false;
  const bool is_only_exit = info.exit_test && info.exit_test->branch == test;
  if (is_only_exit && info.trip_count().value_or(UINT64_MAX) <= UINT32_MAX) {
    plan.start = *info.trip_count();
  } else {
    const std::optional<CountedTest> counted =
        FindCountedTest(module, analysis, info, *branch, BareExitOf(module, *branch));
    if (!counted || !EndsAtBound(module, *counted, is_only_exit)) return false;
    plan.counted = counted;
    plan.type = IntType(module.type_info(counted->bound).bits, false);
  }
  plan.form = Respelling::Form::kCounted;
  plan.reason = "respelled: its trips are counted on entry";
  plan.test = test;
  return true;
}

// Fills in `plan`, and returns true, if a bound on the loop's trips is known that a cap can hold.
bool PlanCap(const Module& module, const LoopInfo& info, const OpeningTests& tests,
             Respelling& plan) {
  const auto* conditional = std::get_if<Conditional>(&info.verdict);
  const Ranking& ranking =
      conditional ? conditional->ranking : std::get<Finite>(info.verdict).ranking;
  const uint32_t width = WidthOf(module, ranking);
  const size_t breaks = module.op(module[info.loop.continuing()].last) == Op::kBreakIf ? 1 : 0;
  std::optional<uint64_t> trips = info.max_trip_count();
  if (conditional && conditional->max_repeats) trips = *conditional->max_repeats + breaks;
  if (!trips || *trips == UINT64_MAX || width > 32) return false;
  // After its last trip the body may be entered again. That can be cut only if it has no effect.
  const bool ends_quietly = tests.count + breaks == info.exits.size() && !info.may_return;
  const uint64_t entries = *trips + (ends_quietly ? 0 : 1);
  const uint64_t highest = HighestOf(width);
  if (entries > highest * highest) return false;

  const bool fits = entries <= highest;
  plan.form = fits ? Respelling::Form::kCapped : Respelling::Form::kRounds;
  plan.reason = fits ? "respelled: it has a cap that it cannot reach"
                     : "respelled: it runs in rounds, since its trips may not fit one counter";
  plan.type = IntType(width, false);
  plan.start = std::min(entries, highest);
  if (conditional) plan.ends = conditional->test;
  return true;
}

}  // namespace

std::vector<Respelling> PlanRespellings(const Module& module, const LoopAnalysis& analysis) {
  std::vector<Respelling> plans;
  if (analysis.loops().empty()) return plans;
  plans.reserve(analysis.loops().size());
  const PlainLoops plain(module);
  RespellingObstacles obstacles(module, analysis);
  const auto choose = [&](const LoopInfo& info) -> Respelling {
    const auto leave = [&](std::string_view reason) {
      return Respelling{info.loop, Respelling::Form::kGuarded, reason};
    };
    if (plain.Contains(info.loop)) {
      return {info.loop, Respelling::Form::kPlain, "as it is: Dawn proves it"};
    }
    if (std::holds_alternative<Unknown>(info.verdict)) return leave("left to Dawn's counter");
    if (!info.can_repeat) return leave("left to Dawn's counter: it never repeats");
    const OpeningTests tests = FindOpeningTests(module, info.loop);
    Respelling plan = {info.loop};
    if (!PlanCount(module, analysis, info, tests.first, plan) &&
        !PlanCap(module, info, tests, plan)) {
      return leave("left to Dawn's counter: its trips have no bound that two counters hold");
    }
    const std::string_view obstacle = obstacles.Admit(info, plan.form, tests.count != 0);
    return obstacle.empty() ? plan : leave(obstacle);
  };
  for (const LoopInfo& info : analysis.loops()) plans.push_back(choose(info));
  return plans;
}

}  // namespace loopguard::transform
