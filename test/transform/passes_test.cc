// What fixtures cannot say about passes: the runner's contract, side tables, and budgets.
#include "loopguard/passes.h"

#include <gtest/gtest.h>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "src/support/status_macros.h"

namespace loopguard {
namespace {

struct Log : PassObserver {
  void OnRemark(const Remark& remark) override { remarks.push_back(remark); }
  void AfterPass(const PassSpec& pass, const Module& /*module*/,
                 std::chrono::nanoseconds /*elapsed*/) override {
    events += pass.name + " ";
  }
  void AfterValidation(std::chrono::nanoseconds /*elapsed*/) override { events += "check "; }

  std::vector<Remark> remarks;
  std::string events;
};

class Passes : public testing::Test {
 protected:
  Passes() {
    b.StartFunction("f", kVoid);
    n = b.Param("n", kU32);
  }

  // for (var i = 0u; i < bound; i++) { body }
  template <typename Body>
  LoopView Count(ValueId bound, const Body& body) {
    ValueId i;
    const ValueId one = b.U32(1);
    return b.For([&] { i = b.Var("i", b.U32(0)); }, [&] { return b.Less(b.Load(i), bound); },
                 [&] { b.Store(i, b.Add(b.Load(i), one)); }, body);
  }

  absl::Status Apply(std::string_view passes) {
    return RunPasses(module, *ParsePasses(passes), {.observer = &log});
  }

  std::vector<InstId> All(Op op) const {
    std::vector<InstId> found;
    ForEachInst(module, [&](InstId inst) {
      if (module.op(inst) == op) found.push_back(inst);
    });
    return found;
  }

  Module module;
  Builder b{module};
  ValueId n;
  Log log;
};

TEST(ParsePasses, TakesNamesAndNumbers) {
  const std::vector<PassSpec> passes = *ParsePasses("peel=-2,unroll");
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_EQ(passes[0].argument, -2);
  EXPECT_EQ(passes[1].name, "unroll");
  EXPECT_EQ(passes[1].argument, std::nullopt);
  EXPECT_TRUE(ParsePasses("")->empty());
}

TEST(ParsePasses, SaysWhatIsWrong) {
  const auto error = [](const char* list) {
    return std::string(MessageOf(ParsePasses(list).status()));
  };
  EXPECT_TRUE(error("peel,").starts_with("there is no pass called ''; the passes are prevent-"));
  EXPECT_EQ(error("break-aliasing=2"), "the pass 'break-aliasing' takes no number");
  EXPECT_EQ(error("peel=0"), "the pass 'peel' takes a number from -128 to 128, but not 0");
  for (const char* list :
       {"unroll=", "unroll=-1", "unroll=129", "unroll=2x", "unroll=4294967298"}) {
    EXPECT_EQ(error(list), "the pass 'unroll' takes a number from 1 to 128") << list;
  }
}

TEST_F(Passes, ValidatesOnceBetweenPasses) {
  b.Return();
  EXPECT_TRUE(Apply("peel,unroll").ok());
  EXPECT_EQ(log.events, "check peel check unroll check ");
}

TEST_F(Passes, InvalidInputIsNotAPassesFault) {
  EXPECT_TRUE(absl::IsInvalidArgument(Apply("peel")));
  EXPECT_EQ(log.events, "check ");
}

TEST_F(Passes, TheCallersOwnRunsBetweenValidationsAndMayRefuse) {
  b.Return();
  const auto own = [](const absl::Status& result) {
    return PassSpec{.name = "own", .run = [=](Module&) { return result; }};
  };
  const PassSpec passes[] = {own({}), {"peel"}, own(absl::AbortedError("no")), {"unroll"}};
  EXPECT_EQ(RunPasses(module, passes, {.observer = &log}), absl::AbortedError("no"));
  EXPECT_EQ(log.events, "check own check peel check ");
}

TEST_F(Passes, NamesThePassThatBrokeTheIr) {
  b.Return();
  const PassSpec vandal = {.name = "vandal", .run = [](Module& victim) {
                             victim.Remove(victim[victim[FunctionId(1)].body].last);
                             return absl::OkStatus();
                           }};
  const absl::Status status = RunPasses(module, {&vandal, 1});
  EXPECT_TRUE(absl::IsInternal(status));
  EXPECT_TRUE(MessageOf(status).starts_with("the pass 'vandal' broke the IR: ")) << status;
}

TEST_F(Passes, ARemarkSaysWhereTheLoopIs) {
  module.SetPosition({7, 3});
  const LoopView loop = Count(n, [](LoopView) {});
  b.Return();
  EXPECT_TRUE(Apply("unroll").ok());
  ASSERT_EQ(log.remarks.size(), 1U);
  EXPECT_EQ(log.remarks[0].loop, loop.id());
  EXPECT_EQ(log.remarks[0].position, (SourcePosition{7, 3}));
}

TEST_F(Passes, CopiesKeepPositionsAndOrigins) {
  Count(b.U32(3), [&](LoopView) {
    module.SetPosition({9, 5});
    module.SetOrigin(b.ForwardProgress(), 42);
    module.SetPosition({});
  });
  b.Return();
  EXPECT_TRUE(Apply("unroll").ok());
  EXPECT_EQ(All(Op::kForwardProgress).size(), 3U);
  for (const InstId copy : All(Op::kForwardProgress)) {
    EXPECT_EQ(module.position(copy), (SourcePosition{9, 5}));
    EXPECT_EQ(module.origin(copy), 42U);
  }
}

TEST_F(Passes, UnrollingStopsAtTheModulesBudget) {
  for (int loops = 0; loops < 40; ++loops) Count(b.U32(300), [](LoopView) {});
  b.Return();
  EXPECT_TRUE(Apply("unroll").ok());
  ASSERT_FALSE(log.remarks.empty());
  EXPECT_EQ(log.remarks[0].reason, "other loops have used up the module's budget");
  EXPECT_LT(log.remarks.size(), 40U);
  EXPECT_EQ(All(Op::kLoop).size(), log.remarks.size());
}

TEST_F(Passes, PromotionStopsAtItsBudget) {
  constexpr size_t kCount = 400;
  std::vector<ValueId> variables(kCount);
  for (ValueId& variable : variables) variable = b.Var("v", n);
  const ValueId condition = b.Equal(n, n);
  b.While([&] { return condition; },
          [&](LoopView loop) {
            for (const ValueId variable : variables) {
              b.Store(variable, b.Add(b.Load(variable), n));
              b.If(condition, [&] { b.Continue(loop); });
            }
          });
  b.Return();
  EXPECT_TRUE(Apply("promote-variables").ok());
  EXPECT_GT(All(Op::kVar).size(), 0U);
  EXPECT_LT(All(Op::kVar).size(), kCount);
}

TEST_F(Passes, ALoopWithTooManyResultsIsLeft) {
  const LoopView loop = Count(n, [](LoopView) {});
  b.Return();
  for (int count = 0; count < 257; ++count) {
    module.AddResult(loop.id(), kU32);
    module.AddOperand(All(Op::kExitLoop)[0], n);
  }
  EXPECT_TRUE(Apply("peel").ok());
  ASSERT_EQ(log.remarks.size(), 1U);
  EXPECT_EQ(log.remarks[0].reason, "its jumps have too many arguments");
}

TEST_F(Passes, ADeeplyNestedLoopIsLeft) {
  const ValueId condition = b.Equal(n, n);
  for (int depth = 0; depth < 40; ++depth) {
    const IfView branch = b.If(condition);
    b.Return();
    b.In(branch.false_block(), [&] { b.Exit(branch); });
    b.AtEnd(branch.true_block());
  }
  Count(n, [](LoopView) {});
  b.Return();
  EXPECT_TRUE(Apply("peel").ok());
  ASSERT_EQ(log.remarks.size(), 1U);
  EXPECT_EQ(log.remarks[0].reason, "the result could exceed WGSL's limit on nesting");
}

}  // namespace
}  // namespace loopguard
