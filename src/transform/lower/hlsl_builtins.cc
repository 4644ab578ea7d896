// The builtins that HLSL lacks, or that SPIRV-Cross would print with another meaning or none.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

ValueId InverseHyperbolic(Rewriter& b, Op op, ValueId x) {
  const TypeId type = b.type_of(x);
  const ValueId one = b.Number(type, 1);
  if (op == Op::kAtanh) {
    const ValueId sum = b.Add(one, x);
    const ValueId log = b.Glsl(GLSLstd450Log, type, {b.Div(sum, b.Sub(one, x))});
    return b.Mul(log, b.Number(type, 0.5));
  }
  const ValueId square = b.Apply(op == Op::kAsinh ? Op::kAdd : Op::kSub, {b.Mul(x, x), one});
  return b.Glsl(GLSLstd450Log, type, {b.Add(x, b.Glsl(GLSLstd450Sqrt, type, {square}))});
}

// HLSL's frexp drops the sign of the fraction.
ValueId SignedFrexp(Rewriter& b, TypeId type, ValueId x) {
  const ValueId parts = b.Glsl(GLSLstd450FrexpStruct, type, {b.Apply(Op::kAbs, {x})});
  const ValueId sign = b.Glsl(GLSLstd450FSign, b.type_of(x), {x});
  return b.Construct(type, {b.Mul(b.Extract(parts, 0), sign), b.Extract(parts, 1)});
}

template <typename Lane>
ValueId ByLanes(Rewriter& b, ValueId value, const Lane& lane) {
  const TypeId type = b.type_of(value);
  if (IsScalar(type)) return lane(value);
  ValueVector lanes;
  for (uint32_t at = 0; at < LanesOf(type); ++at) lanes.push_back(lane(b.Extract(value, at)));
  return b.Construct(type, lanes);
}

ValueId Quantize(Rewriter& b, ValueId x) {
  constexpr TypeId kPair = VectorOf(kF32, 2);
  const ValueId packed = b.Glsl(GLSLstd450PackHalf2x16, kU32, {b.Spread(x, kPair)});
  return b.Extract(b.Glsl(GLSLstd450UnpackHalf2x16, kPair, {packed}), 0);
}

// The one cast of f16 that SPIRV-Cross prints is between a pair and a u32.
ValueId CastHalves(Rewriter& b, TypeId type, ValueId x) {
  const TypeId from = b.type_of(x);
  if ((ScalarOf(from) == kF16) == (ScalarOf(type) == kF16)) return {};
  ValueVector parts;
  if (ScalarOf(type) == kF16) {
    const ValueId words = b.AsUnsigned(x);
    for (uint32_t at = 0; at < LanesOf(from); ++at) {
      parts.push_back(b.Bitcast(VectorOf(kF16, 2), IsScalar(from) ? words : b.Extract(words, at)));
    }
    return b.Construct(type, parts);
  }
  for (uint32_t at = 0; at < LanesOf(type); ++at) {
    parts.push_back(b.Bitcast(kU32, b.Swizzle(x, {2 * at, (2 * at) + 1})));
  }
  return b.As(type, b.Construct(ShapedLike(kU32, type), parts));
}

ValueId LowerForHlsl(Rewriter& b, InstId inst) {
  const Op op = b.op(inst);
  const TypeId type = b.type_of(inst);
  if (b.module().operands(inst).size() != 1) return {};
  const ValueId x = UnaryView(b.module(), inst).operand();
  switch (op) {
    case Op::kAcosh:
    case Op::kAsinh:
    case Op::kAtanh: return InverseHyperbolic(b, op, x);
    case Op::kFrexp: return SignedFrexp(b, type, x);
    case Op::kQuantizeToF16: return ByLanes(b, x, [&](ValueId lane) { return Quantize(b, lane); });
    case Op::kBitcast: return CastHalves(b, type, x);
    case Op::kSubgroupAnd:
    case Op::kSubgroupOr:
    case Op::kSubgroupXor: return b.As(type, b.Apply(op, {b.AsUnsigned(x)}));
    default: return {};
  }
}

}  // namespace

absl::Status LowerHlslBuiltins(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) { return LowerForHlsl(b, inst); });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
