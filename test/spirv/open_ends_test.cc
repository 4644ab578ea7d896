// Kills, and `unreachable`s that are reached, through each pass and writer. See "Open ends" in
// docs/ir.md.
#include <fmt/format.h>

#include <string>
#include <tuple>
#include <vector>

#include "gtest/gtest.h"
#include "loopguard/analysis.h"
#include "loopguard/ir/walker.h"
#include "loopguard/loopguard.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

// Each `discard` stands for an open end.
struct Shape {
  std::string_view name;
  std::string_view body;
  bool in_continuing = false;
};

constexpr Shape kShapes[] = {
    {"body", "loop { discard; continuing { break if o == 7; } }"},
    {"step", "for (var i = 0u; i < 4; i++) { if o == 1 { o++; continue; } discard; }"},
    {"only_way_to_the_step", "for (var i = 0u; i < 4; i++) { o++; discard; }"},
    {"both_arms", "while o != 0 { if o == 1 { discard; } else { o++; discard; } }"},
    {"alone", "while o != 0 { if o == 1 { discard; } o++; }"},
    {"case", "while o != 0 { switch o { case 1: { discard; } default: { continue; } } o++; }"},
    {"step_in_body",
     "var i = 0u; while i < 4 { i++; if o == 1 { if o == 2 { continue; } discard; } o += i; }"},
    {"nested", "while o != 0 { for (var i = 0u; i < o; i += 4) { discard; } discard; }"},
    {"complex_test", "for (var i = 0u; i < 4 && o > 1; i++) { if o == 2 { continue; } discard; }"},
    {"continuing", "loop { if o == 7 { break; } continuing { o++; discard; } }", true},
    {"under_continuing",
     "loop { if o == 7 { break; } continuing { while o > 1 { if o > 2 { discard; } } } }", true},
};

Module WithEnds(const Shape& shape, Op end) {
  const std::string text = fmt::format(
      "@group(0) @binding(0) var<storage, read_write> o: u32;"
      "fn f() -> u32 {{ {} return o; }}"
      "@fragment fn main() {{ o = f(); }}",
      shape.body);
  Module module = ReadModule({"shape", text}, Language::kWgsl).value();
  std::vector<InstId> discards;
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kDiscard) discards.push_back(inst);
  });
  for (const InstId discard : discards) {
    module.Remove(module[discard].next);
    module.Replace(discard, end, {});
  }
  return module;
}

void RunNamedPasses(Module& module, std::string_view passes) {
  const absl::Status status = RunPasses(module, ParsePasses(passes).value());
  ASSERT_TRUE(status.ok()) << status;
}

void ExpectFinite(const Module& module) {
  const LoopAnalysis analysis(module);
  for (const LoopInfo& loop : analysis.loops()) {
    EXPECT_EQ(VerdictName(loop.verdict), "finite") << *WriteModule(Module(module), Language::kIr);
  }
}

size_t CountOp(const Module& module, Op op) {
  size_t count = 0;
  ForEachInst(module, [&](InstId inst) { count += module.op(inst) == op ? 1 : 0; });
  return count;
}

class OpenEnds : public testing::TestWithParam<std::tuple<Shape, Op>> {
 protected:
  const Shape shape_ = std::get<Shape>(GetParam());
  const Op end_ = std::get<Op>(GetParam());
  Module module_ = WithEnds(shape_, end_);
};

TEST_P(OpenEnds, LoseNoStepInSpirv) {
  RunNamedPasses(module_, "prevent-infinite-loops");
  const absl::StatusOr<std::string> bytes = WriteModule(Module(module_), Language::kSpirv);
  if (shape_.in_continuing && end_ == Op::kTerminate) {
    EXPECT_EQ(bytes.status().code(), absl::StatusCode::kUnimplemented);
    EXPECT_NE(bytes.status().message().find("in a continuing block"), std::string::npos);
    return;
  }
  ASSERT_TRUE(bytes.ok()) << bytes.status();
  const Words words = WordsOf(*bytes);
  EXPECT_EQ(Faults(words), "");
  EXPECT_TRUE(Find(words, SpvOpUnreachable).empty());
  EXPECT_EQ(Find(words, SpvOpKill).size(), CountOp(module_, Op::kTerminate));
  const Module again = Read(words);
  ExpectFinite(again);
  for (const Op op : {Op::kAdd, Op::kSub}) EXPECT_GE(CountOp(again, op), CountOp(module_, op));
  EXPECT_EQ(AfterPasses(words, "prevent-infinite-loops"), words);
  EXPECT_EQ(Find(Rewrite(again), SpvOpLabel).size(), Find(words, SpvOpLabel).size());
}

TEST_P(OpenEnds, KeepTheirLoopsFiniteThroughEachPass) {
  RunNamedPasses(module_, "prevent-infinite-loops");
  for (const std::string_view passes :
       {"peel", "peel=2", "promote-variables", "hoist-invariants", "break-aliasing"}) {
    SCOPED_TRACE(passes);
    Module module(module_);
    RunNamedPasses(module, passes);
    ExpectFinite(module);
  }
}

// These passes may cost a proof, so the guard comes last. A loop that they add must need none.
TEST_P(OpenEnds, SurviveEachPass) {
  for (const std::string_view passes :
       {"peel=-1", "unroll=3", "simplify-loop-conditions", "promote-variables,peel=2,unroll=2"}) {
    SCOPED_TRACE(passes);
    Module module(module_);
    RunNamedPasses(module, fmt::format("{},prevent-infinite-loops", passes));
    ExpectFinite(module);
    const Language to = end_ == Op::kTerminate ? Language::kIr : Language::kWgsl;
    const absl::StatusOr<std::string> text = WriteModule(std::move(module), to);
    ASSERT_TRUE(text.ok()) << text.status();
    const absl::StatusOr<Module> again = ReadModule({"output", *text}, to);
    ASSERT_TRUE(again.ok()) << again.status();
    ExpectFinite(*again);
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, OpenEnds,
                         testing::Combine(testing::ValuesIn(kShapes),
                                          testing::Values(Op::kTerminate, Op::kUnreachable)),
                         [](const auto& info) {
                           return fmt::format("{}_{}", std::get<Shape>(info.param).name,
                                              Spelling(std::get<Op>(info.param)));
                         });

// for (i = 0; i < 10; i++) { if (p0 == 0) continue; END }
std::string SkippedStep(std::string_view end) {
  return fmt::format(
      "OpBranch %h / %h = OpLabel / %i = OpPhi %uint %u0 %entry %next %c / "
      "%more = OpULessThan %bool %i %u10 / OpLoopMerge %m %c None / "
      "OpBranchConditional %more %b %m / %b = OpLabel / %skip = OpIEqual %bool %p0 %u0 / "
      "OpBranchConditional %skip %c %e / %e = OpLabel / OpStore %o0 %i / {} / "
      "%c = OpLabel / %next = OpIAdd %uint %i %u1 / OpBranch %h / %m = OpLabel",
      end);
}

// A kill is followed by a return, as test/cases/cross shows.
TEST(OpenEndsOfBinaries, AreFollowedByTheStepInMslAndHlsl) {
  for (const Language to : {Language::kMsl, Language::kHlsl}) {
    if (!CanWrite(to)) GTEST_SKIP() << "this build has no SPIRV-Cross";
    const absl::StatusOr<std::string> text =
        WriteModule(Read(Assemble(SkippedStep("OpUnreachable"))), to);
    ASSERT_TRUE(text.ok()) << text.status();
    // The store to `o` is the last thing before the end.
    const size_t store = text->rfind(to == Language::kMsl ? "[0u] = " : ".Store(");
    ASSERT_NE(store, std::string::npos) << *text;
    EXPECT_NE(text->find("continue;", store), std::string::npos) << *text;
  }
}

TEST(OpenEndsOfBinaries, AreHardenedOnce) {
  for (const std::string_view end : {"OpKill", "OpUnreachable"}) {
    const Words words = Assemble(fmt::format(
        "@function %f = OpFunction %void None %action / @function %f0 = OpLabel / "
        "@function OpBranch %h / @function %h = OpLabel / @function OpLoopMerge %m %c None / "
        "@function OpBranch %b / @function %b = OpLabel / @function {} / @function %c = OpLabel / "
        "@function OpBranch %h / @function %m = OpLabel / @function OpReturn / "
        "@function OpFunctionEnd",
        end));
    const Words hardened = AfterPasses(words, "prevent-infinite-loops");
    EXPECT_EQ(Faults(hardened), "");
    // Only the kill leads to the counter's decrement. The `unreachable` becomes a return.
    EXPECT_EQ(CountOp(Read(hardened), Op::kSub), end == "OpKill" ? 2U : 0U);
    EXPECT_EQ(Write(Read(words)), words);
    ExpectFinite(Read(hardened));
    EXPECT_EQ(AfterPasses(hardened, "prevent-infinite-loops"), hardened);
  }
}

}  // namespace
}  // namespace loopguard::spirv
