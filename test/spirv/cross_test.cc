// MSL and HLSL from SPIR-V that no WGSL lowers to. test/cases/cross has what is also run.
#include <regex>
#include <string>

#include "gtest/gtest.h"
#include "loopguard/loopguard.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

bool Matches(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern));
}

// The output, or else the error.
std::string Outcome(Language to, const Words& words, Options options = {}) {
  options.from = Language::kSpirv;
  options.to = to;
  const absl::StatusOr<Hardened> hardened = Harden({"shader", BytesOf(words)}, options);
  return hardened.ok() ? hardened->output : GetDiagnostic(hardened.status()).message;
}
std::string Msl(std::string_view text) { return Outcome(Language::kMsl, Assemble(text)); }
std::string Hlsl(std::string_view text) { return Outcome(Language::kHlsl, Assemble(text)); }

constexpr std::string_view kBallot = R"(
  @capability OpCapability SubgroupBallotKHR / @capability OpExtension "SPV_KHR_shader_ballot"
)";

TEST(Cross, RefusesAnOpcodeThatIsNotListed) {
  const std::string text = std::string(kBallot) + "%x = OpSubgroupFirstInvocationKHR %uint %p0";
  EXPECT_EQ(Msl(text), "'OpSubgroupFirstInvocationKHR' cannot be written as MSL");
  EXPECT_EQ(Hlsl(text), "'OpSubgroupFirstInvocationKHR' cannot be written as HLSL");
}

TEST(Cross, LooksOnlyAtWhatTheEntryPointReaches) {
  const std::string whole =
      "@capability OpCapability FragmentDensityEXT" + std::string(kBallot) + R"(
    @decorate OpDecorate %rate BuiltIn FragSizeEXT
    @capability OpExtension "SPV_EXT_fragment_invocation_density"
    @global %rate = OpVariable %input_uint Input
    @function %f = OpFunction %void None %action / @function %start = OpLabel
    @function %x = OpSubgroupFirstInvocationKHR %uint %u1
    @function OpReturn / @function OpFunctionEnd
  )";
  EXPECT_PRED2(Matches, Msl(whole), "kernel void");
  EXPECT_PRED2(Matches, Msl(whole + "%call = OpFunctionCall %void %f"), "'OpSubgroupFirst");
}

TEST(Cross, RefusesAnExtendedInstructionThatIsNotListed) {
  EXPECT_EQ(Hlsl(R"(
    @capability OpCapability Float64
    @global %double = OpTypeFloat 64 / @global %uint2 = OpTypeVector %uint 2
    %pair = OpCompositeConstruct %uint2 %p0 %p1
    %x = OpExtInst %double %glsl PackDouble2x32 %pair)"),
            "'PackDouble2x32' of GLSL.std.450 cannot be written as HLSL");
  EXPECT_EQ(Msl(R"(
    @capability OpExtension "SPV_KHR_non_semantic_info"
    @import %printf = OpExtInstImport "NonSemantic.DebugPrintf"
    %x = OpExtInst %void %printf 1 %file %p0)"),
            "the instruction set 'NonSemantic.DebugPrintf' cannot be written as MSL");
}

TEST(Cross, EachLanguageHasItsOwnList) {
  constexpr std::string_view kLeast = R"(
    @capability OpExtension "SPV_AMD_shader_trinary_minmax"
    @import %amd = OpExtInstImport "SPV_AMD_shader_trinary_minmax"
    %x = OpExtInst %uint %amd UMin3AMD %p0 %p1 %p2 / OpStore %o0 %x)";
  EXPECT_PRED2(Matches, Msl(kLeast), "min3\\(");
  EXPECT_PRED2(Matches, Hlsl(kLeast), "'SPV_AMD_shader_trinary_minmax' cannot be written");
  constexpr std::string_view kDouble = R"(
    @capability OpCapability Float64 / @global %double = OpTypeFloat 64
    %x = OpConvertUToF %double %p0 / %y = OpConvertFToU %uint %x / OpStore %o0 %y)";
  EXPECT_EQ(Msl(kDouble), "a 64-bit float cannot be written as MSL");
  EXPECT_PRED2(Matches, Hlsl(kDouble), "double\\(");
  constexpr std::string_view kByte = R"(
    @capability OpCapability Int8 / @global %byte = OpTypeInt 8 0
    %x = OpUConvert %byte %p0 / %y = OpUConvert %uint %x / OpStore %o0 %y)";
  EXPECT_PRED2(Matches, Msl(kByte), "uchar\\(");
  EXPECT_EQ(Hlsl(kByte), "an 8-bit integer cannot be written as HLSL");
}

TEST(Cross, DerivativesInAComputeShaderAreWrittenOnlyAsHlsl) {
  Words words = Assemble(R"(
    @capability OpCapability ComputeDerivativeGroupLinearNV
    @capability OpExtension "SPV_KHR_compute_shader_derivatives"
    %x = OpDPdx %float %f1 / %y = OpBitcast %uint %x / OpStore %o0 %y)");
  const Instruction size = Find(words, SpvOpExecutionMode)[0];
  Words mode;
  Append(mode, SpvOpExecutionMode, {size[1], SpvExecutionModeDerivativeGroupLinearNV});
  const auto at = words.begin() + (size.words().data() - words.data());
  at[3] = 4;  // The width of the workgroup.
  words.insert(at, mode.begin(), mode.end());
  EXPECT_PRED2(Matches, Outcome(Language::kHlsl, words), "ddx");
  EXPECT_EQ(Outcome(Language::kMsl, words),
            "a compute shader with derivatives cannot be written as MSL");
}

TEST(Cross, APointerChosenAtRunTimeIsWrittenOnlyAsMsl) {
  constexpr std::string_view kPointers = R"(
    @capability OpCapability VariablePointers
    @global %shared = OpTypePointer Workgroup %uint
    @global %a = OpVariable %shared Workgroup / @global %b = OpVariable %shared Workgroup
    %c = OpIEqual %bool %p0 %u1
  )";
  const std::string select =
      std::string(kPointers) + "%x = OpSelect %shared %c %a %b / OpStore %x %u2";
  const std::string phi = std::string(kPointers) + R"(
    OpSelectionMerge %m None / OpBranchConditional %c %t %m / %t = OpLabel / OpBranch %m
    %m = OpLabel / %x = OpPhi %shared %a %entry %b %t / OpStore %x %u2)";
  EXPECT_PRED2(Matches, Msl(select), R"(\? &_[0-9]+ : &_[0-9]+\) = 2u)");
  EXPECT_PRED2(Matches, Msl(phi), "threadgroup uint\\* ");
  EXPECT_PRED2(Matches, Hlsl(select), "VariablePointers capability is not supported");
  EXPECT_PRED2(Matches, Hlsl(phi), "VariablePointers capability is not supported");
}

TEST(Cross, AWorkgroupArrayOfOpenLengthIsCopiedInALoop) {
  const std::string msl = Msl(R"(
    @name OpName %n "n" / @decorate OpDecorate %n SpecId 0
    @global %n = OpSpecConstant %int 3 / @global %m = OpSpecConstantOp %int IAdd %n %i1
    @global %row = OpTypeArray %uint %n / @global %Cell = OpTypeStruct %row %uint
    @global %tile = OpTypeArray %Cell %m / @global %shared = OpTypePointer Workgroup %tile
    @global %a = OpVariable %shared Workgroup / @global %b = OpVariable %shared Workgroup
    %x = OpLoad %tile %a / OpStore %b %x)");
  EXPECT_PRED2(Matches, msl, "#define SPIRV_CROSS_CONSTANT_ID_0 3");
  EXPECT_PRED2(Matches, msl, R"(= n_n[0-9]+;\s+uint (_[0-9]+) = .*\s+for \(.* < \1;)");
  EXPECT_FALSE(Matches(msl, "spvArrayCopyFromThreadGroup")) << msl;
}

TEST(Cross, ALengthIsTakenStraightFromALaneThatExists) {
  const auto with_lane = [](const std::string& lane) {
    return Msl(R"(
      @name OpName %n "n" / @decorate OpDecorate %n SpecId 0 / @global %n = OpSpecConstant %uint 3
      @global %size = OpSpecConstantComposite %uint3 %n %u1 %u1
      @global %length = OpSpecConstantOp %uint CompositeExtract %size )" +
               lane + R"(
      @global %tile = OpTypeArray %uint %length)");
  };
  EXPECT_PRED2(Matches, with_lane("0"), R"(= \(n_n[0-9]+ \| n_n[0-9]+\);)");
  EXPECT_PRED2(Matches, with_lane("3"), "kernel void|valid SPIR-V");
}

TEST(Cross, AnOverrideSetsEachConstantWithItsId) {
  Options options;
  options.passes.overrides = {{"0", "7"}};
  const std::string hlsl = Outcome(Language::kHlsl, Assemble(R"(
    @decorate OpDecorate %n SpecId 0 / @decorate OpDecorate %m SpecId 0
    @global %n = OpSpecConstant %uint 3 / @global %m = OpSpecConstant %uint 3
    OpStore %o0 %n / OpStore %o1 %m)"),
                                   options);
  EXPECT_PRED2(Matches, hlsl, "Store\\(0, 7u\\)");
  EXPECT_PRED2(Matches, hlsl, "Store\\(4, 7u\\)");
}

}  // namespace
}  // namespace loopguard::spirv
