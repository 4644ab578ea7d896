// The loop descriptor's public API. Verdicts are tested by the fixtures in test/analysis/rules.
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/reader/wgsl/reader.h"
#include "src/writer/wgsl/writer.h"

namespace loopguard {
namespace {

Module Read(std::string_view text) { return ReadWgsl({"test.wgsl", text}).value(); }

InstId Named(const Module& module, std::string_view name) {
  InstId found;
  ForEachInst(module, [&](InstId inst) {
    if (module.name(inst) == name) found = inst;
  });
  EXPECT_TRUE(found) << name;
  return found;
}

std::string ReasonOf(std::string_view text) {
  const Module module = Read(text);
  return Explain(module, LoopAnalysis(module).loops().at(0));
}

constexpr std::string_view kNest = R"(
  @group(0) @binding(0) var<uniform> table: array<vec4u, 4>;
  @group(0) @binding(1) var<storage, read_write> data: array<u32>;
  fn f(n: u32) {
    let before = n;
    for (var i = 0u; i < 4u; i++) {
      for (var j = 0u; j < n; j++) {
        let fixed = n + table[1].x;
        let outer = i * 2u;
        let stray = table[n].x;
        let racy = data[0];
        if j == racy { return; }
      }
      loop { let once = n; workgroupBarrier(); break; }
    }
  })";

TEST(Descriptor, KnowsTheForest) {
  const Module module = Read(kNest);
  const LoopAnalysis analysis(module);
  ASSERT_EQ(analysis.loops().size(), 3);
  const LoopInfo* const outer = analysis.loops().data();
  const LoopInfo* const inner = outer + 1;
  const LoopInfo* const once = outer + 2;
  EXPECT_EQ(outer->parent, nullptr);
  EXPECT_EQ(inner->parent, outer);
  EXPECT_EQ(outer->children, (std::vector{inner, once}));
  EXPECT_EQ(inner->depth, 2);
  EXPECT_EQ(analysis.InnerFirst(), (std::vector{inner, once, outer}));
  EXPECT_EQ(&analysis.Find(inner->loop.id()), inner);
  EXPECT_EQ(analysis.InnermostLoop(Named(module, "before")), nullptr);
  EXPECT_EQ(analysis.InnermostLoop(Named(module, "j")), outer);  // An initializer runs once.
  EXPECT_EQ(analysis.InnermostLoop(Named(module, "racy")), inner);
  EXPECT_TRUE(analysis.IsInside(Named(module, "racy"), *outer));
  EXPECT_FALSE(analysis.IsInside(Named(module, "once"), *inner));
}

TEST(Descriptor, KnowsHowLoopsAreLeft) {
  const Module module = Read(kNest);
  const std::vector<LoopInfo> loops = LoopAnalysis(module).loops();
  EXPECT_EQ(loops[1].exits.size(), 2);
  EXPECT_TRUE(loops[0].may_return);
  EXPECT_FALSE(loops[0].exit_test);
  EXPECT_EQ(loops[0].trip_count(), std::nullopt);
  EXPECT_EQ(loops[0].max_trip_count(), 4);
  EXPECT_TRUE(loops[0].convergent);
  EXPECT_FALSE(loops[1].convergent);
  EXPECT_TRUE(loops[1].can_repeat);
  EXPECT_FALSE(loops[2].can_repeat);

  const Module plain = Read("fn f() { var i = 0; loop { continuing { i++; break if i == 3; } } }");
  const LoopInfo loop = LoopAnalysis(plain).loops().at(0);
  ASSERT_TRUE(loop.exit_test);
  EXPECT_EQ(plain.op(loop.exit_test->branch), Op::kBreakIf);
  EXPECT_EQ(plain.op(loop.exit_test->condition), Op::kEqual);
  EXPECT_TRUE(loop.exit_test->exits_when);
}

TEST(Descriptor, TellsInvariantFromHoistable) {
  const Module module = Read(kNest);
  const LoopAnalysis analysis(module);
  const LoopInfo& outer = analysis.loops()[0];
  const LoopInfo& inner = analysis.loops()[1];
  EXPECT_TRUE(analysis.IsInvariant(Named(module, "fixed"), outer));
  EXPECT_TRUE(analysis.IsInvariant(Named(module, "outer"), inner));
  EXPECT_FALSE(analysis.CanHoist(Named(module, "outer"), outer));
  EXPECT_FALSE(analysis.IsInvariant(Named(module, "stray"), inner));
  EXPECT_TRUE(analysis.CanHoist(Named(module, "stray"), inner));
  EXPECT_FALSE(analysis.CanHoist(Named(module, "racy"), inner));
}

TEST(Descriptor, FindsInductionVariablesInAnyPlace) {
  Module module = Read(R"(
    struct State { weight: f32, at: vec2u }
    fn f(s: i32, d: i32) {
      var state = State(1.0, vec2(0u, 10u));
      var doubled = 1u;
      for (var i = s; i < 9; i += d) { state.at.y -= 4u; doubled *= 2u; }
    })");
  const LoopInfo loop = LoopAnalysis(module).loops().at(0);
  ASSERT_EQ(loop.induction_variables.size(), 2);
  const InductionVariable& lane = loop.induction_variables[1];
  EXPECT_EQ(lane.counter.variable, Named(module, "state"));
  EXPECT_EQ(lane.counter.path, (std::vector<uint32_t>{1, 1}));
  EXPECT_EQ(lane.start.constant(), 10);
  EXPECT_EQ(lane.After(3).constant(), 0xfffffffe);

  const InductionVariable& i = loop.induction_variables[0];
  EXPECT_EQ(i.step.constant(), std::nullopt);
  module.SetName(EmitAtEntry(module, loop.loop, i.After(3)), "third");
  ASSERT_TRUE(Validate(module).ok());
  const std::string text = WriteWgsl(module).value();
  EXPECT_NE(text.find("let third = i + d * 3"), std::string::npos) << text;
}

TEST(Descriptor, FindsBlockParameters) {
  Module module = Read("fn f() { for (var i = 9; i > 0; i -= 2) { } }");
  PromoteVariables(module);
  const LoopInfo loop = LoopAnalysis(module).loops().at(0);
  ASSERT_EQ(loop.induction_variables.size(), 1);
  EXPECT_EQ(module.op(loop.induction_variables[0].counter.variable), Op::kParam);
  EXPECT_EQ(loop.trip_count(), 5);
}

TEST(DescriptorDeathTest, RefusesToBeReadWhenStale) {
  Module module = Read(kNest);
  const LoopAnalysis analysis(module);
  const InstId loop = analysis.loops()[2].loop.id();
  Builder b(module);
  b.Before(loop);
  b.Let("added", b.U32(1));
  EXPECT_FALSE(analysis.stale());
  module.Remove(loop);
  EXPECT_TRUE(analysis.stale());
  EXPECT_DEATH(analysis.InnerFirst(), "stale");
}

TEST(Descriptor, ListsAssumptions) {
  const Module module = Read(R"(
    fn plain(n: i32) { for (var i = 0; i < n; i++) { } }
    fn laps(n: i32) { for (var i = 0; i != n; i++) { } }
    fn called(step: u32) { for (var i = 0u; i < 9u; i += step) { } }
    fn caller() { called(2u); })");
  std::string found;
  for (const LoopInfo& loop : LoopAnalysis(module, {.find_assumptions = true}).loops()) {
    found += loop.assumptions.signed_wrap ? 'w' : '-';
    found += loop.assumptions.call_sites ? 'c' : '-';
  }
  EXPECT_EQ(found, "--w--c");
}

TEST(Explain, SaysWhatToChange) {
  EXPECT_EQ(ReasonOf("fn f() { for (var i = 0; i < 10; i++) { } }"),
            "i rises on every trip, without wrapping");
  EXPECT_EQ(ReasonOf("fn f(n: u32) { for (var i = 0u; i < n; i += 256u) { } }"),
            "never ends when n > 4294967040; use min(n, 4294967040) as the bound");
}

}  // namespace
}  // namespace loopguard
