// What becomes of each kind of instruction and declaration, and how it is written back.
#include "gtest/gtest.h"
#include "loopguard/ir/views.h"
#include "loopguard/passes.h"
#include "src/writer/spirv/writer.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

// `text` defines %x.
Words WithX(const std::string& text) { return Assemble("@name OpName %x \"x\" / " + text); }

size_t Count(const Words& words, uint32_t opcode) { return Find(words, opcode).size(); }

struct Lifting {
  const char* text;
  Op op;
  TypeId first_operand = {};
};

constexpr Lifting kLiftings[] = {
    {"%x = OpSLessThan %bool %p0 %p1", Op::kLess, kI32},
    {"%x = OpULessThan %bool %i0 %i10", Op::kLess, kU32},
    {"%x = OpIEqual %bool %i0 %p0", Op::kEqual, kU32},
    {"%x = OpIAdd %int %p0 %p1", Op::kAdd, kI32},
    {"%x = OpSRem %uint %p0 %p1", Op::kMod, kI32},
    {"%x = OpShiftRightLogical %int %i10 %i1", Op::kShiftRight, kU32},
    {"%x = OpConvertSToF %float %p0", Op::kConvert, kI32},
    {"@capability OpCapability Int64 / @global %long = OpTypeInt 64 1 / %x = OpSConvert %long %p0",
     Op::kConvert, kI32},
    {"@capability OpCapability Int8 / @global %byte = OpTypeInt 8 1 / "
     "@global %minus = OpConstant %byte -3 / %x = OpULessThan %bool %minus %minus",
     Op::kLess, kU8},
    {"%x = OpExtInst %uint %glsl SMax %p0 %p1", Op::kMax, kI32},
    {"%x = OpExtInst %float %glsl FClamp %f1 %f1 %f1", Op::kClamp, kF32},
    {"%x = OpExtInst %uint %glsl UClamp %p0 %u0 %p1", Op::kClamp, kU32},
    {"%x = OpFUnordNotEqual %bool %f1 %f1", Op::kNotEqual, kF32},
    {"%x = OpVectorShuffle %uint3 %ps %ps 3 1 0", Op::kSwizzle},
    {"%at = OpAccessChain %input_uint %local_id %u1 / %x = OpLoad %uint %at", Op::kLoadLane},
    {"@decorate OpDecorate %B BufferBlock / @decorate OpMemberDecorate %B 0 Offset 0 / "
     "@global %B = OpTypeStruct %uint3 / @global %pointer = OpTypePointer Uniform %B / "
     "@global %v = OpVariable %pointer Uniform / "
     "%at = OpAccessChain %uniform_uint %v %u0 %u2 / %x = OpLoad %uint %at",
     Op::kLoadLane},
    // The IR's nearest operations would promise more than these do.
    {"@global %f2 = OpConstant %float 2 / %x = OpExtInst %float %glsl FClamp %f1 %f2 %f1",
     Op::kSpirvPure},
    {"%x = OpSMod %int %p0 %p1", Op::kSpirvPure},
    {"%x = OpConvertFToU %uint %f1", Op::kSpirvPure},
    {"%x = OpFUnordLessThan %bool %f1 %f1", Op::kSpirvPure},
    {"%x = OpVectorShuffle %uint3 %ps %ps 3 1 0xffffffff", Op::kSpirvPure},
    {"%x = OpLoad %uint4 %p_all Volatile", Op::kSpirvEffect},
    {"%x = OpAtomicIAdd %uint %o0 %u1 %u0 %p0", Op::kSpirvEffect},
    {"@global %local_float = OpTypePointer Function %float / "
     "@local %whole = OpVariable %local_float Function / "
     "%x = OpExtInst %float %glsl Modf %f1 %whole",
     Op::kSpirvEffect},
    {"@capability OpCapability Linkage / @decorate OpDecorate %f LinkageAttributes \"f\" Import / "
     "@global %getter = OpTypeFunction %uint / @function %f = OpFunction %uint None %getter / "
     "@function OpFunctionEnd / %x = OpFunctionCall %uint %f",
     Op::kSpirvUnknown},
    {"@decorate OpDecorate %x SpecId 7 / @global %x = OpSpecConstant %uint 3", Op::kOverride, kU32},
    {"@global %n = OpSpecConstant %uint 3 / @global %x = OpSpecConstantOp %uint IMul %n %u2 / "
     "OpStore %o0 %x",
     Op::kMul, kU32},
};

TEST(Lifting, OperationsKeepTheirOpcodes) {
  for (const Lifting& lifting : kLiftings) {
    SCOPED_TRACE(lifting.text);
    const Words words = WithX(lifting.text);
    EXPECT_EQ(Faults(words), "");
    const Module module = Read(words);
    const InstId x = Named(module, "x");
    ASSERT_EQ(Spelling(module.op(x)), Spelling(lifting.op));
    if (lifting.first_operand) {
      EXPECT_EQ(module.type_of(module.operands(x)[0]), lifting.first_operand);
    }
    const Words output = Rewrite(module);
    EXPECT_EQ(Faults(output), "");
    EXPECT_EQ(Disassemble(output).find("StorageBuffer"), std::string::npos);
    for (const Instruction inst : Instructions(WordSpan(words).subspan(kHeaderWords))) {
      EXPECT_GE(Count(output, inst.opcode()), Count(words, inst.opcode())) << inst.opcode();
    }
  }
}

TEST(Lifting, CastsDoNotMultiply) {
  const Words words = Assemble("%a = OpSLessThan %bool %p0 %p1 / %b = OpSDiv %uint %p0 %p1");
  const Words once = Rewrite(Read(words));
  EXPECT_EQ(Count(once, SpvOpBitcast), 1U);  // For the quotient's type.
  EXPECT_EQ(Count(Rewrite(Read(once)), SpvOpBitcast), 1U);
}

constexpr const char* kBlock =
    "@decorate OpMemberDecorate %B 0 Offset 0 / @global %B = OpTypeStruct %uint / ";

struct Placement {
  std::string text;
  AddressSpace space;
  Access access;
};

std::string Variable(const std::string& storage_class, const std::string& decorations) {
  return kBlock + ("@global %pointer = OpTypePointer " + storage_class) +
         " %B / @global %x = OpVariable %pointer " + storage_class + " / " + decorations;
}

TEST(Lifting, MemoryThatChangesIsNeverReadOnly) {
  const std::string buffer = "@decorate OpDecorate %B BufferBlock / ";
  const std::string read_only = "@decorate OpMemberDecorate %B 0 NonWritable / ";
  const std::string changing = "@decorate OpMemberDecorate %B 0 Volatile / ";
  const Placement placements[] = {
      {Variable("Uniform", ""), AddressSpace::kUniform, Access::kRead},
      {Variable("Uniform", changing), AddressSpace::kOther, Access::kReadWrite},
      {Variable("Uniform", buffer), AddressSpace::kStorage, Access::kReadWrite},
      {Variable("Uniform", buffer + read_only), AddressSpace::kStorage, Access::kRead},
      {Variable("StorageBuffer", read_only + changing), AddressSpace::kStorage, Access::kReadWrite},
      {Variable("PushConstant", ""), AddressSpace::kImmediate, Access::kRead},
      {Variable("Input", ""), AddressSpace::kIn, Access::kRead},
      {Variable("Input", "@decorate OpDecorate %x Volatile"), AddressSpace::kOther,
       Access::kReadWrite},
      {Variable("Input", "@decorate OpDecorate %x BuiltIn HelperInvocation"), AddressSpace::kOther,
       Access::kReadWrite},
      {Variable("RayPayloadKHR", ""), AddressSpace::kOther, Access::kReadWrite},
  };
  for (const Placement& placement : placements) {
    SCOPED_TRACE(placement.text);
    const Module module = Read(WithX(placement.text));
    EXPECT_EQ(module.type_info(Named(module, "x")).space, placement.space);
    EXPECT_EQ(module.type_info(Named(module, "x")).access, placement.access);
  }
}

TEST(Lifting, WeakeningDecorationsBecomeFlags) {
  const std::string load =
      "@global %pointer = OpTypePointer Function %B / "
      "@local %v = OpVariable %pointer Function / "
      "%at = OpAccessChain %local_uint %v %u0 / %x = OpLoad %uint %at / ";
  const std::pair<std::string, uint8_t> cases[] = {
      {"@decorate OpDecorate %x NoSignedWrap / %x = OpIAdd %uint %p0 %p1", kNoSignedWrap},
      {"@decorate OpDecorate %g NoUnsignedWrap / @decorate %g = OpDecorationGroup / "
       "@decorate OpGroupDecorate %g %x / %x = OpIAdd %uint %p0 %p1",
       kNoUnsignedWrap},
      {"@decorate OpDecorate %x RelaxedPrecision / OpBranch %a / %a = OpLabel / "
       "%x = OpPhi %uint %p0 %entry",
       kRelaxedPrecision},
      {kBlock + load, 0},
      {kBlock + load + "@decorate OpMemberDecorate %B 0 RelaxedPrecision", kRelaxedPrecision},
      {kBlock + load +
           "@decorate OpDecorate %g RelaxedPrecision / @decorate %g = OpDecorationGroup / "
           "@decorate OpGroupMemberDecorate %g %B 0",
       kRelaxedPrecision},
      {kBlock + load + "@decorate OpDecorate %v RelaxedPrecision", kRelaxedPrecision},
  };
  for (const auto& [text, flags] : cases) {
    for (const Words& words : {WithX(text), Rewrite(Read(WithX(text)))}) {
      const Module module = Read(words);
      EXPECT_EQ(module[Named(module, "x")].flags, flags) << text;
    }
  }
}

TEST(Lifting, AClearedFlagTakesItsDecorationAlong) {
  Module module = Read(WithX("@decorate OpDecorate %x NoSignedWrap / %x = OpIAdd %uint %p0 %p1"));
  module.SetFlags(Named(module, "x"), 0);
  EXPECT_EQ(Disassemble(Write(module)).find("NoSignedWrap"), std::string::npos);
}

TEST(Lifting, WhatIsSaidOfAMissingMemberReachesNoOther) {
  const Module module = Read(Assemble(Variable(
      "Uniform",
      "@name OpName %x \"x\" / @name OpMemberName %B 0 \"first\" / "
      "@decorate OpMemberDecorate %B 1 Volatile / @decorate OpMemberDecorate %uint 0 Volatile / "
      "@decorate OpMemberDecorate %B 4294967295 Volatile")));
  EXPECT_EQ(module.type_info(Named(module, "x")).space, AddressSpace::kUniform);
}

TEST(Lifting, ANamelessBlockGoesByItsType) {
  const Module module = Read(Assemble(Variable("Uniform", "@name OpName %B \"Lights\"")));
  EXPECT_EQ(module.op(Named(module, "Lights")), Op::kVar);
}

constexpr const char* kSizedByOverride =
    "@decorate OpDecorate %x SpecId 7 / @decorate OpDecorate %size BuiltIn WorkgroupSize / "
    "@global %x = OpSpecConstant %uint 3 / @global %size = OpSpecConstantComposite %uint3 %x %u2 "
    "%u1";

TEST(Interface, AWorkgroupSizeConstantOutranksLocalSize) {
  const Module plain = Read(Assemble(""));
  EXPECT_EQ(plain[FunctionId(1)].stage, Stage::kCompute);
  EXPECT_EQ(plain.bits(plain[FunctionId(1)].workgroup_size[1]), 1U);
  const Module module = Read(WithX(kSizedByOverride));
  EXPECT_EQ(module[FunctionId(1)].workgroup_size[0], Named(module, "x"));
  EXPECT_EQ(module.bits(module[FunctionId(1)].workgroup_size[1]), 2U);
}

TEST(Interface, AnOverridesValueReachesDeclarationsAndItsOwnStays) {
  Module module = Read(WithX(kSizedByOverride));
  ASSERT_TRUE(SubstituteOverrides(module, {.overrides = {{"7", "64"}}}).ok());
  const Words output = Write(module);
  EXPECT_EQ(Faults(output), "");
  const Module again = Read(output);
  const ValueId size = again[FunctionId(1)].workgroup_size[0];
  EXPECT_TRUE(again.IsConstant(size) && again.bits(size) == 64);
  EXPECT_EQ(again.attributes(Named(again, "x")).id, 7U);
}

constexpr const char* kLoop =
    "OpBranch %h / %h = OpLabel / %i = OpPhi %uint %u0 %entry %x %c / "
    "%more = OpULessThan %bool %i %u10 / OpLine %file 12 3 / "
    "OpLoopMerge %m %c MinIterations|MaxIterations 10 20 / OpBranchConditional %more %c %m / "
    "%c = OpLabel / OpLine %file 13 5 / %x = OpIAdd %uint %i %u1 / OpBranch %h / %m = OpLabel / "
    "@decorate OpDecorate %x NoUnsignedWrap";

TEST(Writing, LinesNamesAndLoopControlsStay) {
  const Words output =
      Rewrite(Read(Assemble(std::string("@name OpName %x \"x\" / ") + kLoop, Version(1, 4))));
  const Module module = Read(output);
  EXPECT_EQ(output[1], Version(1, 4));
  EXPECT_EQ(module.position(Named(module, "x")), (SourcePosition{13, 5}));
  EXPECT_EQ(module.position(module.Parent(Named(module, "x"))), (SourcePosition{12, 3}));
  EXPECT_NE(Disassemble(output).find("MinIterations|MaxIterations 10 20"), std::string::npos);
}

TEST(Writing, CopiesInheritDecorationsAndEndPromisesAboutTrips) {
  const Words words = WithX(kLoop);
  const Words output = AfterPasses(words, "peel");
  EXPECT_EQ(Count(output, SpvOpDecorate), Count(words, SpvOpDecorate) + 1);
  EXPECT_NE(Disassemble(output).find(" MaxIterations 20"), std::string::npos)
      << Disassemble(output);
}

TEST(Writing, OnlyChangedFunctionsAreRewritten) {
  const Words words = Assemble(FlowFixture("stride"));
  const Words output = AfterPasses(words, "prevent-infinite-loops");
  const auto last_function = [](const Words& all) {
    return Words(Find(all, SpvOpFunction).back().words().data(), all.data() + all.size());
  };
  EXPECT_NE(output, words);
  EXPECT_EQ(last_function(output), last_function(words));
}

constexpr const char* kEndless =
    "OpBranch %h / %h = OpLabel / %x = OpLoad %uint %o0 / %more = OpINotEqual %bool %x %u0 / ";
constexpr const char* kEndlessTail =
    "OpLoopMerge %m %h None / OpBranchConditional %more %h %m / %m = OpLabel / ";

// Gives each OpBitReverse an opcode that no grammar has.
Words WithUnknownOpcode(Words words, uint32_t from = SpvOpBitReverse, uint32_t to = 0xfff0) {
  for (const Instruction inst : Find(words, from)) {
    words[inst.words().data() - words.data()] = inst.size() << SpvWordCountShift | to;
  }
  return words;
}

TEST(UnknownOpcodes, KeepTheirOperandsAcrossAGuard) {
  const Words words = WithUnknownOpcode(Assemble(std::string(kEndless) + kEndlessTail +
                                                 "%y = OpBitReverse %uint %x / OpStore %o1 %y"));
  const Words output = AfterPasses(words, "prevent-infinite-loops");
  ASSERT_EQ(Count(output, 0xfff0), 1U);
  EXPECT_EQ(Find(output, 0xfff0)[0][3], Find(words, 0xfff0)[0][3]);
  // The guard's exit skips the load, so that id must now be the loop's result.
  EXPECT_EQ(Faults(WithUnknownOpcode(output, 0xfff0, SpvOpBitReverse)), "");
}

TEST(UnknownOpcodes, ThatCannotKeepTheirOperandsAreAnError) {
  const Words words =
      WithUnknownOpcode(Assemble(std::string(kEndless) + "%y = OpBitReverse %uint %x / " +
                                 kEndlessTail + "%z = OpBitReverse %uint %x"));
  EXPECT_EQ(Write(Read(words)), words);
  Module module = Read(words);
  PreventInfiniteLoops(module);
  EXPECT_EQ(WriteSpirv(module).status().code(), absl::StatusCode::kUnimplemented);
}

TEST(UnknownOpcodes, HaveNoResultOfALaterType) {
  Words words = Assemble(std::string(kLoop));
  const Instruction type = Find(words, SpvOpTypeInt)[0];
  const Words unknown = {3U << SpvWordCountShift | 0xfff0, type[1], words[3]++};
  words.insert(words.begin() + (type.words().data() - words.data()), unknown.begin(),
               unknown.end());
  EXPECT_EQ(TryRead(words).status(), absl::OkStatus());
}

TEST(UnknownOpcodes, AreNotCloned) {
  const std::string text = std::string(kLoop).insert(std::string_view(kLoop).find("%x ="),
                                                     "%y = OpBitReverse %uint %i / ");
  EXPECT_EQ(Count(AfterPasses(Assemble(text), "peel"), SpvOpBitReverse), 2U);
  EXPECT_EQ(Count(AfterPasses(WithUnknownOpcode(Assemble(text)), "peel"), 0xfff0), 1U);
}

TEST(Writing, AnImageIsLoadedAgainAfterItsLoop) {
  const Words words = Assemble(
      "@capability OpCapability ImageQuery / @global %image = OpTypeImage %float 1D 0 0 0 2 R32f / "
      "@capability OpCapability Image1D / @global %pointer = OpTypePointer UniformConstant %image "
      "/ "
      "@global %v = OpVariable %pointer UniformConstant / " +
      std::string(kEndless) + "%loaded = OpLoad %image %v / " + kEndlessTail +
      "%size = OpImageQuerySize %uint %loaded / OpStore %o1 %size");
  const Words output = AfterPasses(words, "prevent-infinite-loops");
  EXPECT_EQ(Faults(output), "");
  const uint32_t image = Find(output, SpvOpTypeImage)[0][1];
  for (const Instruction phi : Find(output, SpvOpPhi)) EXPECT_NE(phi[1], image);
}

TEST(Writing, AGuardsExitReturns) {
  const Words output =
      AfterPasses(Assemble(FlowFixture("unreachable_blocks")), "prevent-infinite-loops");
  EXPECT_EQ(Count(output, SpvOpUnreachable), 0U);
  EXPECT_EQ(Count(output, SpvOpReturn), 2U);
}

}  // namespace
}  // namespace loopguard::spirv
