// Loops whose verdicts rest on what the reader says about SPIR-V, each beside its nearest loop that
// may hang.
#include <string>

#include "gtest/gtest.h"
#include "loopguard/analysis.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

bool IsFinite(const std::string& text) {
  const Module module = Read(Assemble(text));
  const std::vector<LoopInfo> loops = LoopAnalysis(module).loops();
  EXPECT_EQ(loops.size(), 1U);
  return !loops.empty() && loops[0].IsFinite();
}

// `head` defines %more from the phi %i, and `step` defines %next.
std::string Loop(const std::string& head, const std::string& step = "%next = OpIAdd %uint %i %u1") {
  return "\nOpBranch %h / %h = OpLabel / %i = OpPhi %uint %p1 %entry %next %c / " + head +
         " / OpLoopMerge %m %c None / OpBranchConditional %more %c %m / %c = OpLabel / " + step +
         " / OpBranch %h / %m = OpLabel\n";
}

// `i != bound`, which ends only by wrapping, and only if the bound stays the same.
std::string UpTo(const std::string& bound) {
  return Loop(bound + " / %more = OpINotEqual %bool %i %bound");
}

TEST(Verdicts, TheOpcodeGivesTheSignedness) {
  const std::string down = "%next = OpISub %uint %i %u1";
  EXPECT_TRUE(IsFinite(Loop("%more = OpSGreaterThanEqual %bool %i %u0", down)));
  EXPECT_FALSE(IsFinite(Loop("%more = OpUGreaterThanEqual %bool %i %u0", down)));
}

TEST(Verdicts, WrappingNeedsAnUndecoratedStep) {
  const std::string loop = UpTo("%bound = OpCopyObject %uint %p0");
  EXPECT_TRUE(IsFinite(loop));
  for (const std::string decoration : {"NoSignedWrap", "NoUnsignedWrap", "RelaxedPrecision"}) {
    EXPECT_FALSE(IsFinite(loop + "@decorate OpDecorate %next " + decoration)) << decoration;
  }
}

TEST(Verdicts, ABoundInMemoryMustBeSteady) {
  const std::string load =
      "%at = OpAccessChain %uniform_uint %p %u0 %u0 / %bound = OpLoad %uint %at";
  EXPECT_TRUE(IsFinite(UpTo(load)));
  EXPECT_FALSE(IsFinite(UpTo(load + " Volatile")));
  EXPECT_FALSE(IsFinite(UpTo(load) + "@decorate OpMemberDecorate %In 0 Volatile"));
  EXPECT_FALSE(IsFinite(UpTo("%bound = OpLoad %uint %o0")));
}

TEST(Verdicts, AnUndefinedBoundMayMove) {
  EXPECT_TRUE(IsFinite("%bound = OpUDiv %uint %p0 %u2" + UpTo("OpNop")));
  for (const std::string bound :
       {"OpUndef %uint", "OpUDiv %uint %p0 %p2", "OpSMod %uint %p0 %p2",
        "OpShiftLeftLogical %uint %p0 %p2", "OpExtInst %uint %glsl UClamp %p0 %u10 %u1",
        "OpVectorExtractDynamic %uint %ps %p2"}) {
    EXPECT_FALSE(IsFinite(UpTo("%bound = " + bound))) << bound;
  }
}

// `head` stands before the loop and defines %bound.
bool IsFiniteUpTo(const std::string& head) { return IsFinite(head + UpTo("OpNop")); }

TEST(Verdicts, AnUndefinedPartOfAConstantMayMove) {
  const auto with = [](const std::string& part) {
    return IsFiniteUpTo(
        "@global %none = OpUndef %uint / @global %lanes = OpConstantComposite %uint3 " + part +
        " %u1 %u1 / %bound = OpCompositeExtract %uint %lanes 0");
  };
  EXPECT_TRUE(with("%u2"));
  EXPECT_FALSE(with("%none"));
}

TEST(Verdicts, AnUndefinedLaneOfAShuffleMayMove) {
  const auto with = [](const std::string& lane) {
    return IsFiniteUpTo("%lanes = OpVectorShuffle %uint3 %ps %ps " + lane +
                        " 0 0 / %bound = OpCompositeExtract %uint %lanes 0");
  };
  EXPECT_TRUE(with("5"));
  EXPECT_FALSE(with("0xFFFFFFFF"));
}

TEST(Verdicts, ACopyOfUndefinedMemoryMayMove) {
  const auto with = [](const std::string& write) {
    return IsFiniteUpTo(
        "@local %v = OpVariable %local_uint Function %u1 / "
        "@local %w = OpVariable %local_uint Function / " +
        write + " / %bound = OpLoad %uint %v");
  };
  EXPECT_TRUE(with("OpStore %v %p0"));
  EXPECT_FALSE(with("OpCopyMemory %v %w"));
}

TEST(Verdicts, AResultThatFoldsToUndefinedMayMove) {
  EXPECT_TRUE(IsFiniteUpTo("%bound = OpShiftLeftLogical %uint %p0 %u10"));
  EXPECT_TRUE(IsFiniteUpTo("%bound = OpExtInst %uint %glsl UClamp %p0 %u1 %u10"));
  for (const std::string bound : {"OpShiftLeftLogical %uint %p0 %u40", "OpUDiv %uint %p0 %u0",
                                  "OpExtInst %uint %glsl UClamp %p0 %u10 %u1"}) {
    const std::string defined = "@global %u40 = OpConstant %uint 40 / %first = " + bound;
    EXPECT_FALSE(IsFiniteUpTo(defined + " / %bound = OpCopyObject %uint %first")) << bound;
    EXPECT_FALSE(IsFiniteUpTo(defined + " / %bound = OpBitReverse %uint %first")) << bound;
  }
}

TEST(Verdicts, ACarriedResultIsTrustedOnlyIfItIsKnownToBeDefined) {
  EXPECT_TRUE(IsFiniteUpTo("%bound = OpBitReverse %uint %p0"));
  EXPECT_FALSE(IsFiniteUpTo("%bound = OpVectorExtractDynamic %uint %ps %p2"));
  EXPECT_FALSE(IsFiniteUpTo("%bound = OpBitFieldUExtract %uint %p0 %p1 %p2"));
}

// Counts to 10 in the variable %v, and runs `extra` on each trip.
std::string InVariable(const std::string& extra) {
  return "@local %v = OpVariable %local_uint Function %u0 / "
         "@local %w = OpVariable %local_uint Function %u0" +
         Loop("%n = OpLoad %uint %v / %more = OpULessThan %bool %n %u10",
              "%raised = OpIAdd %uint %n %u1 / OpStore %v %raised / %next = OpCopyObject %uint %i "
              "/ " +
                  extra);
}

TEST(Verdicts, CarriedInstructionsWriteWhatTheyAreGiven) {
  EXPECT_TRUE(IsFinite(InVariable("OpMemoryBarrier %u1 %u0")));
  EXPECT_TRUE(IsFinite(InVariable("OpStore %w %u0 Volatile")));
  EXPECT_FALSE(IsFinite(InVariable("OpStore %v %u0 Volatile")));
  EXPECT_FALSE(IsFinite(InVariable("OpCopyMemory %v %w")));
  EXPECT_FALSE(IsFinite(InVariable("%alias = OpCopyObject %local_uint %v / OpStore %alias %u0")));
  EXPECT_FALSE(IsFinite(InVariable("%alias = OpAccessChain %local_uint %v / OpStore %alias %u0")));
}

TEST(Verdicts, DebugInformationBlocksNothing) {
  const std::string loop =
      "@import %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n" +
      InVariable("%note = OpExtInst %void %debug DebugDeclare %file %v %file");
  EXPECT_TRUE(IsFinite(loop));
  EXPECT_EQ(Find(Rewrite(Read(Assemble(loop))), SpvOpExtInst).size(), 1U);
}

TEST(Verdicts, DebugInformationMayFollowATerminator) {
  const auto after_return = [](const std::string& set) {
    return TryRead(Assemble("@import %set = OpExtInstImport \"" + set +
                            "\" / OpReturn / %end = OpExtInst %void %set 24"));
  };
  EXPECT_TRUE(after_return("NonSemantic.Other").ok());
  EXPECT_FALSE(TryRead(Assemble("OpReturn / %end = OpExtInst %float %glsl Floor %f1")).ok());
}

TEST(Verdicts, ARustRangeNeedsEachTagAccountedFor) {
  const auto with = [](const std::string& from, const std::string& to) {
    std::string text = FlowFixture("rust_range");
    return IsFinite(text.replace(text.find(from), from.size(), to));
  };
  EXPECT_TRUE(with("%no_bool %never", "%true %never"));
  EXPECT_FALSE(with("%Pair %u0 %no_pair 0", "%Pair %u2 %no_pair 0"));
  EXPECT_FALSE(with("%false %is_none", "%true %is_none"));
  EXPECT_FALSE(with("%rest %is_some", "%no_pair %is_some"));
}

TEST(Verdicts, AnUndefinedStepMustOnlyLeave) {
  const auto with = [](const std::string& bound, const std::string& goes_on) {
    return IsFinite(
        "@global %none = OpUndef %uint / OpBranch %h / %h = OpLabel / "
        "%i = OpPhi %uint %u0 %entry %next %c / OpLoopMerge %m %c None / OpBranch %t / "
        "%t = OpLabel / %more = OpULessThan %bool %i " +
        bound +
        " / "
        "%nearly = OpULessThanEqual %bool %i %p0 / OpSelectionMerge %j None / "
        "OpBranchConditional %more %b %j / %b = OpLabel / %raised = OpIAdd %uint %i %u1 / "
        "OpBranch %j / %j = OpLabel / %next = OpPhi %uint %raised %b %none %t / OpBranch %c / "
        "%c = OpLabel / OpBranchConditional " +
        goes_on + " %h %m / %m = OpLabel");
  };
  EXPECT_TRUE(with("%p0", "%more"));
  EXPECT_FALSE(with("%p0", "%nearly"));
  EXPECT_FALSE(with("%none", "%more"));  // The two branches need not agree.
}

// glslang's `i < first && i < 10`.
TEST(Verdicts, AnAndThroughAPhiNeedsADefinedFirstOperand) {
  const auto with = [](const std::string& first) {
    return IsFinite(
        "@global %none = OpUndef %uint / OpBranch %h / %h = OpLabel / "
        "%i = OpPhi %uint %u0 %entry %next %c / OpLoopMerge %m %c None / OpBranch %t / "
        "%t = OpLabel / %a = OpULessThan %bool %i " +
        first +
        " / OpSelectionMerge %j None / "
        "OpBranchConditional %a %r %j / %r = OpLabel / %b = OpULessThan %bool %i %u10 / "
        "OpBranch %j / %j = OpLabel / %more = OpPhi %bool %b %r %a %t / "
        "OpBranchConditional %more %c %m / %c = OpLabel / %next = OpIAdd %uint %i %u4 / "
        "OpBranch %h / %m = OpLabel");
  };
  EXPECT_TRUE(with("%p0"));
  EXPECT_FALSE(with("%none"));
}

TEST(Verdicts, RelaxedPrecisionIsExactWithin16Bits) {
  const auto up_to = [](const std::string& bound, const std::string& relaxed) {
    return IsFinite(
        "@local %v = OpVariable %local_uint Function %u0 / "
        "@global %u65535 = OpConstant %uint 65535 / "
        "@global %u65536 = OpConstant %uint 65536 / "
        "%clamped = OpExtInst %uint %glsl UMin %p0 %u10 / "
        "@decorate OpDecorate " +
        relaxed + " RelaxedPrecision" +
        Loop("%n = OpLoad %uint %v / %more = OpULessThan %bool %n " + bound,
             "%raised = OpIAdd %uint %n %u1 / OpStore %v %raised / "
             "%next = OpCopyObject %uint %i"));
  };
  for (const std::string relaxed : {"%v", "%n", "%raised"}) {
    EXPECT_TRUE(up_to("%u65535", relaxed)) << relaxed;
    EXPECT_TRUE(up_to("%clamped", relaxed)) << relaxed;
    EXPECT_FALSE(up_to("%u65536", relaxed)) << relaxed;
    EXPECT_FALSE(up_to("%p0", relaxed)) << relaxed;
  }
  // The bound may keep all its bits while the counter does not.
  EXPECT_FALSE(up_to("%p0", "%p0 RelaxedPrecision / @decorate OpDecorate %v"));
}

TEST(Verdicts, ASubgroupSizeIsSmallAtAnyPrecision) {
  const auto by = [](const std::string& builtin) {
    return IsFinite(
        "@global %size = OpVariable %input_uint Input / "
        "@decorate OpDecorate %size RelaxedPrecision / "
        "@decorate OpDecorate %size BuiltIn " +
        builtin +
        Loop("%more = OpULessThan %bool %i %u10",
             "%step = OpLoad %uint %size / %next = OpIAdd %uint %i %step"));
  };
  EXPECT_TRUE(by("SubgroupSize"));
  EXPECT_FALSE(by("SubgroupLocalInvocationId"));
}

}  // namespace
}  // namespace loopguard::spirv
