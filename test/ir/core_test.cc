// Types, overloads, constants, the builder and the walker.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "src/ir/types/type_rules.h"

namespace loopguard {
namespace {

constexpr TypeId kVec2F = VectorOf(kF32, 2);
constexpr TypeId kVec3F = VectorOf(kF32, 3);

TEST(Types, AreInternedExceptForStructs) {
  Types types;
  EXPECT_EQ(types.Array(kU32, 4), types.Array(kU32, 4));
  EXPECT_NE(types.Array(kU32, 4), types.Array(kU32, 5));
  EXPECT_NE(types.Pointer(AddressSpace::kStorage, kU32),
            types.Pointer(AddressSpace::kStorage, kU32, Access::kRead));
  const Struct same = {.name = "S", .members = {{.name = "a", .type = kU32}}};
  EXPECT_NE(types.AddStruct(same), types.AddStruct(same));
}

TEST(Types, AreLaidOutAsWgslSays) {
  Types types;
  const TypeId type = types.AddStruct({.name = "S",
                                       .members = {{.name = "a", .type = kF32},
                                                   {.name = "b", .type = kVec3F},
                                                   {.name = "c", .type = kF16, .size = 6},
                                                   {.name = "d", .type = kU32, .align = 32}}});
  std::vector<uint32_t> offsets;
  for (const Member& member : types.structure(type).members) offsets.push_back(member.offset);
  EXPECT_EQ(offsets, (std::vector<uint32_t>{0, 16, 28, 64}));
  EXPECT_EQ(types.layout(type).size, 96U);
  EXPECT_EQ(types.Stride(types.Matrix(kF32, 2, 3)), 16U);
  const TypeId huge = types.Array(types.Array(kVec3F, 1'000'000'000), 1'000'000'000);
  EXPECT_EQ(types.layout(huge).size, UINT32_MAX);
  const TypeId atomics = types.Array(types.Atomic(kU32), 2);
  EXPECT_FALSE(types.layout(atomics).constructible);
}

// The overload that is picked, as "parameters -> result".
std::string Pick(Types& types, Op op, std::vector<TypeId> operands, bool keep_abstract = false) {
  const TypeId result = ResolveOverload(types, op, operands, keep_abstract);
  if (!result) return "none";
  EXPECT_TRUE(keep_abstract || HasOverload(types, op, operands, result));
  EXPECT_FALSE(HasOverload(types, op, operands, kI8));
  std::string text;
  for (const TypeId operand : operands) {
    if (IsScalarOrVector(operand)) text += types.Name(operand) + " ";
  }
  return text + "-> " + types.Name(result);
}

TEST(Overloads, FollowWgslsConversionRanks) {
  Types t;
  EXPECT_EQ(Pick(t, Op::kAdd, {kAbstractInt, kU32}), "u32 u32 -> u32");
  EXPECT_EQ(Pick(t, Op::kAdd, {kAbstractInt, kAbstractFloat}), "f32 f32 -> f32");
  EXPECT_EQ(Pick(t, Op::kAdd, {kAbstractFloat, kU32}), "none");
  EXPECT_EQ(Pick(t, Op::kMul, {kAbstractInt, kVec2F}), "f32 vec2<f32> -> vec2<f32>");
  EXPECT_EQ(Pick(t, Op::kShiftLeft, {kAbstractInt, kAbstractInt}), "i32 u32 -> i32");
  EXPECT_EQ(Pick(t, Op::kCountOneBits, {kAbstractInt}, true), "i32 -> i32");
  EXPECT_EQ(Pick(t, Op::kNegate, {kU32}), "none");
  EXPECT_EQ(Pick(t, Op::kFrexp, {kVec2F}), "vec2<f32> -> __frexp_result_vec2_f32");
  TypeId operand = kAbstractInt;
  EXPECT_EQ(ResolveOverload(t, Op::kSqrt, {&operand, 1}, true), kAbstractFloat);
}

TEST(Overloads, MatchTheDimensionsOfMatricesAndTextures) {
  Types t;
  const TypeId m2x3 = t.Matrix(kF32, 2, 3);
  const TypeId m4x2 = t.Matrix(kF32, 4, 2);
  EXPECT_EQ(Pick(t, Op::kMul, {m2x3, m4x2}), "-> mat4x3<f32>");
  EXPECT_EQ(Pick(t, Op::kMul, {m4x2, m2x3}), "none");
  EXPECT_EQ(Pick(t, Op::kMul, {kVec3F, m2x3}), "vec3<f32> -> vec2<f32>");
  EXPECT_EQ(Pick(t, Op::kDeterminant, {m2x3}), "none");

  const TypeId sampler = t.Intern({.kind = TypeKind::kSampler});
  const auto texture = [&](TextureDim dim, TypeId sampled) {
    return t.Intern({.kind = TypeKind::kTexture, .dim = dim, .element = sampled});
  };
  const TypeId layers = texture(TextureDim::k2dArray, kF32);
  const TypeId cube = texture(TextureDim::kCube, kF32);
  const TypeId integers = texture(TextureDim::k2d, kU32);
  EXPECT_EQ(Pick(t, Op::kTextureSample,
                 {layers, sampler, kVec2F, kAbstractInt, VectorOf(kAbstractInt, 2)}),
            "vec2<f32> i32 vec2<i32> -> vec4<f32>");
  EXPECT_EQ(Pick(t, Op::kTextureSample, {layers, sampler, kVec2F}), "none");
  EXPECT_EQ(Pick(t, Op::kTextureSample, {cube, sampler, kVec3F, VectorOf(kI32, 3)}), "none");
  EXPECT_EQ(Pick(t, Op::kTextureSample, {integers, sampler, kVec2F}), "none");
  EXPECT_EQ(Pick(t, Op::kTextureDimensions, {cube}), "-> vec2<u32>");
}

// Abstract operands never take the quick rule.
TEST(Overloads, TheQuickRuleAgreesWithTheGeneralOne) {
  Types types;
  int compared = 0;
  for (uint32_t index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    const UniformOverload& uniform = kUniformOverloads[op];
    ASSERT_LE(uniform.arity, 3);
    for (TypeId type = kI32; IsScalarOrVector(type) && uniform.arity >= 2; ++type.index) {
      if (types.layout(type).abstract) continue;
      std::vector<TypeId> operands(uniform.arity, type);
      operands[0] = ShapedLike(kAbstractInt, type);
      EXPECT_EQ(ResolveOverload(types, op, operands),
                uniform.Takes(type) ? uniform.Result(type) : TypeId())
          << Spelling(op) << " " << types.Name(type);
      ++compared;
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST(Constants, AreEqualExactlyWhenTheirIdsAre) {
  Module module;
  EXPECT_EQ(module.Int(kI32, UINT64_MAX), module.I32(-1));
  EXPECT_EQ(module.int_value(module.I32(-1)), -1);
  EXPECT_EQ(module.int_value(module.U32(UINT32_MAX)), UINT32_MAX);
  EXPECT_NE(module.I32(1), module.U32(1));
  EXPECT_NE(module.F32(0.0F), module.F32(-0.0F));
  EXPECT_NE(module.Zero(kU32), module.Undef(kU32));
  const ValueId zeros[] = {module.F32(0), module.F32(0)};
  EXPECT_EQ(module.Composite(kVec2F, zeros), module.Zero(kVec2F));
}

TEST(Constants, AZeroCostsNothingPerElement) {
  Module module;
  const ValueId zero = module.Zero(module.types().Array(kU32, 1'000'000'000));
  EXPECT_EQ(module.part(zero, 999'999'999), module.U32(0));
  EXPECT_LT(module.bytes(), 10'000U);
}

// Writes down a walk.
struct Trace : Visitor {
  void EnterBlock(BlockId /*block*/) { text += "{ "; }
  void Visit(InstId inst) { text += std::string(Spelling(module.op(inst))) + " "; }
  void LeaveBlock(BlockId /*block*/) { text += "} "; }
  void LeaveControl(InstId /*control*/) { text += "; "; }

  const Module& module;
  std::string text = {};
};

std::string TraceOf(const Module& module, FunctionId function) {
  Trace trace = {{}, module};
  Walk(module, module[function].body, trace);
  return trace.text;
}

TEST(Builder, ClosesTheBlocksOfWholeStatements) {
  Module module;
  Builder b(module);
  const FunctionId function = b.StartFunction("count", kVoid);
  const ValueId n = b.Param("n", kU32);
  const ValueId i = b.Var("i", b.U32(0));
  b.While([&] { return b.Less(b.Load(i), n); }, [&](LoopView) { b.Store(i, b.Add(b.Load(i), n)); });
  b.Return();
  EXPECT_EQ(Validate(module), absl::OkStatus());
  EXPECT_EQ(TraceOf(module, function),
            "{ var loop { next_iteration } { load lt if { exit_if } { exit_loop } ; load add store "
            "continue } { next_iteration } ; ret } ");
  EXPECT_EQ(module.name(i), "i");
}

TEST(Builder, LeavesBadOperandsToTheValidator) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  const ValueId one = b.U32(1);
  b.Add(one, b.Bool(true));
  b.Return();
  EXPECT_FALSE(Validate(module).ok());
}

TEST(Walker, LetsAVisitRemoveAndInsert) {
  Module module;
  Builder b(module);
  const FunctionId function = b.StartFunction("f", kBool);
  const ValueId p = b.Param("p", kBool);
  b.Return(b.Not(b.Not(p)));
  IdMap<ValueId, ValueId> replacements(module.inst_bound());
  int visits = 0;
  ForEachInst(module, [&](InstId inst) {
    ++visits;
    if (module.op(inst) != Op::kNot) return;
    b.After(inst);
    replacements[inst] = b.Let("copy", p);
    module.Remove(inst);
  });
  ReplaceUses(module, module[function].body, replacements);
  EXPECT_EQ(visits, 3);
  EXPECT_EQ(TraceOf(module, function), "{ let let ret } ");
  EXPECT_EQ(Validate(module), absl::OkStatus());
}

TEST(Module, KeepsListsApartAsTheyGrow) {
  Module module;
  const InstId first = module.NewInst(Op::kConstruct, kVoid, {});
  const InstId second = module.NewInst(Op::kConstruct, kVoid, {});
  constexpr uint32_t kCount = 1000;
  for (uint32_t at = 0; at < kCount; ++at) {
    module.AddOperand(first, module.U32(at));
    module.AddOperand(second, module.U32(kCount + at));
  }
  for (uint32_t at = 0; at < kCount; ++at) {
    ASSERT_EQ(module.bits(module.operands(first)[at]), at);
    ASSERT_EQ(module.bits(module.operands(second)[at]), kCount + at);
  }
}

}  // namespace
}  // namespace loopguard
