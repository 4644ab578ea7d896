// Control flow in and out. Each file of flow/ gives its results in `; run:` lines, and each loop's
// verdict in an `; expect:` comment.
#include <fmt/format.h>

#include <array>
#include <sstream>

#include "gtest/gtest.h"
#include "loopguard/analysis.h"
#include "loopguard/passes.h"
#include "src/writer/spirv/writer.h"
#include "test/reference/interpreter.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

using Four = std::array<uint64_t, 4>;

Four Numbers(const std::string& text) {
  Four numbers = {};
  std::istringstream in(text);
  for (uint64_t& number : numbers) in >> number;
  return numbers;
}

// What follows each `marker`, to the end of its line.
std::vector<std::string> Marked(const std::string& text, std::string_view marker) {
  std::vector<std::string> found;
  for (size_t at = 0; (at = text.find(marker, at)) != std::string::npos;) {
    at += marker.size();
    found.push_back(text.substr(at, text.find('\n', at) - at));
  }
  return found;
}

void ExpectResults(const std::string& fixture, const Words& words) {
  const Module module = Read(words);
  const absl::StatusOr<reference::Bytecode> code = reference::Compile(module);
  ASSERT_TRUE(code.ok()) << code.status();
  const std::vector<std::string> runs = Marked(fixture, "; run: ");
  ASSERT_FALSE(runs.empty());
  for (const std::string& run : runs) {
    reference::Interpreter interpreter(*code);
    reference::Adversary honest;
    const Four given = Numbers(run);
    std::copy(given.begin(), given.end(), interpreter.storage(Named(module, "p")).begin());
    const FunctionId main(module.function_bound() - 1);
    EXPECT_EQ(interpreter.Run(main, honest, 1000), reference::Ending::kReturned) << run;
    Four found = {};
    std::copy_n(interpreter.storage(Named(module, "o")).begin(), 4, found.begin());
    EXPECT_EQ(found, Numbers(run.substr(run.find("->") + 2))) << run;
  }
}

std::vector<std::string> Verdicts(const Words& words) {
  const Module module = Read(words);
  std::vector<std::string> verdicts;
  for (const LoopInfo& loop : LoopAnalysis(module).loops()) {
    verdicts.emplace_back(VerdictName(loop.verdict));
  }
  return verdicts;
}

class Flow : public testing::TestWithParam<std::string> {
 protected:
  const std::string text_ = FlowFixture(GetParam());
  const Words words_ = Assemble(text_);
};

TEST_P(Flow, IsReadWithItsMeaning) {
  EXPECT_EQ(Faults(words_), "");
  ExpectResults(text_, words_);
}

TEST_P(Flow, ComesBackWordForWord) { EXPECT_EQ(Write(Read(words_)), words_); }

TEST_P(Flow, ComesBackInTheOtherByteOrder) {
  Words swapped = words_;
  for (uint32_t& word : swapped) word = SwapBytes(word);
  EXPECT_EQ(Write(Read(swapped)), swapped);
  ExpectResults(text_, Rewrite(Read(swapped)));
}

TEST_P(Flow, IsRewrittenWithItsMeaning) {
  const Words once = Rewrite(Read(words_));
  EXPECT_EQ(Faults(once), "");
  ExpectResults(text_, once);
  EXPECT_EQ(Verdicts(once), Verdicts(words_));
}

TEST_P(Flow, HasItsVerdicts) { EXPECT_EQ(Verdicts(words_), Marked(text_, "; expect: ")); }

TEST_P(Flow, IsFiniteOnceHardened) {
  const Words hardened = AfterPasses(words_, "prevent-infinite-loops");
  const std::vector<std::string> finite(Verdicts(words_).size(), "finite");
  EXPECT_EQ(Verdicts(hardened), finite);
  EXPECT_EQ(hardened == words_, Verdicts(words_) == finite);
}

TEST_P(Flow, SurvivesEachPass) {
  std::vector<std::string> lists = {"peel=-1", "unroll=3", "promote-variables,peel=2,unroll=2"};
  for (const PassInfo& pass : ListPasses()) lists.emplace_back(pass.name);
  for (const std::string& list : lists) {
    SCOPED_TRACE(list);
    const Words output = AfterPasses(words_, list);
    EXPECT_EQ(Faults(output), "");
    // The volatile store of this one is carried, which the interpreter cannot run.
    if (list != "ensure-forward-progress") ExpectResults(text_, output);
  }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, Flow, testing::ValuesIn(FlowFixtures()),
                         [](const auto& info) { return info.param; });

// These never end, so they have no results to compare.
TEST(EndlessLoops, AreHardenedWhereverTheyStand) {
  const std::string endless =
      "%q = OpLabel / OpLoopMerge %after %q None / OpBranch %q / %after = OpLabel / ";
  const std::string outer =
      "OpBranch %h / %h = OpLabel / %x = OpLoad %uint %o0 / %more = OpINotEqual %bool %x %u0 / "
      "OpLoopMerge %m %c None / OpBranchConditional %more %c %m / %c = OpLabel / ";
  const std::string texts[] = {
      "OpBranch %q / " + endless + "OpUnreachable / %dead = OpLabel",
      outer + "OpBranch %q / " + endless + "OpBranch %h / %m = OpLabel",
      outer + "OpSelectionMerge %e None / OpBranchConditional %more %q %e / " + endless +
          "OpBranch %e / %e = OpLabel / OpBranch %h / %m = OpLabel",
  };
  for (const std::string& text : texts) {
    SCOPED_TRACE(text);
    const Words words = Assemble(text);
    EXPECT_EQ(Faults(words), "");
    EXPECT_EQ(Faults(Rewrite(Read(words))), "");
    const Words hardened = AfterPasses(words, "prevent-infinite-loops");
    EXPECT_EQ(Faults(hardened), "");
    EXPECT_EQ(Verdicts(hardened),
              std::vector<std::string>(Find(words, SpvOpLoopMerge).size(), "finite"));
  }
}

std::string FallingCases(uint32_t count) {
  std::string text = "OpSelectionMerge %merge None / OpSwitch %p0 %merge";
  for (uint32_t n = 0; n < count; ++n) text += fmt::format(" {0} %case{0}", n);
  for (uint32_t n = 0; n < count; ++n) {
    const std::string next = n + 1 == count ? "merge" : fmt::format("case{}", n + 1);
    text += fmt::format("\n%case{} = OpLabel\nOpStore %o0 %p1\nOpBranch %{}", n, next);
  }
  return text + "\n%merge = OpLabel";
}

TEST(Growth, FallthroughIsNotCopied) {
  const Words output = Rewrite(Read(Assemble(FallingCases(4000))));
  EXPECT_EQ(Find(output, SpvOpStore).size(), 4000U);
  EXPECT_LT(output.size(), 4000U * 50);
}

std::string NestedIfs(uint32_t depth) {
  std::string text;
  for (uint32_t n = 0; n < depth; ++n) {
    text += fmt::format(
        "OpSelectionMerge %merge{0} None\nOpBranchConditional %true %then{0} %merge{0}\n"
        "%then{0} = OpLabel\n",
        n);
  }
  for (uint32_t n = depth; n-- > 0;)
    text += fmt::format("OpBranch %merge{0}\n%merge{0} = OpLabel\n", n);
  return text;
}

TEST(Growth, NestingStopsAtTheLimitOfSpirv) {
  EXPECT_EQ(Find(Rewrite(Read(Assemble(NestedIfs(1023)))), SpvOpSelectionMerge).size(), 1023U);
  const std::string error = TryRead(Assemble(NestedIfs(1024))).status().ToString();
  EXPECT_NE(error.find("deeper than the limit of 1023"), std::string::npos) << error;
}

// `count` values of a loop, each used after it, and as many exits.
std::string ValuesTimesExits(uint32_t count) {
  std::string text = "OpBranch %head\n%head = OpLabel\n";
  for (uint32_t n = 0; n < count; ++n) text += fmt::format("%v{} = OpIAdd %uint %p0 %p1\n", n);
  text += "OpLoopMerge %merge %step None\nOpBranch %b0\n";
  for (uint32_t n = 0; n < count; ++n) {
    text += fmt::format("%b{} = OpLabel\nOpBranchConditional %true %merge %b{}\n", n, n + 1);
  }
  text += fmt::format("%b{} = OpLabel\nOpBranch %step\n", count);
  text += "%step = OpLabel\nOpBranch %head\n%merge = OpLabel\n";
  for (uint32_t n = 0; n < count; ++n) text += fmt::format("OpStore %o0 %v{}\n", n);
  return text;
}

TEST(Growth, ValuesTimesExitsIsBounded) {
  EXPECT_EQ(Faults(Rewrite(Read(Assemble(ValuesTimesExits(100))))), "");
  const std::string error = TryRead(Assemble(ValuesTimesExits(2000))).status().ToString();
  EXPECT_NE(error.find("the limit of 16 steps for each word"), std::string::npos) << error;
}

TEST(Growth, CopiesTimesNamesIsBounded) {
  std::string text =
      "@name OpName %at \"" + std::string(200000, 'a') +
      "\" / OpBranch %h / %h = OpLabel / %at = OpAccessChain %uniform_uint %o %u0 %p0 / "
      "OpLoopMerge %m %h None / OpBranchConditional %true %m %h / %m = OpLabel\n";
  for (int n = 0; n < 1000; ++n) text += "OpStore %at %p1\n";
  Module module = Read(Assemble(text));
  ++module.edit(FunctionId(1)).revision;
  EXPECT_EQ(WriteSpirv(module).status().code(), absl::StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace loopguard::spirv
