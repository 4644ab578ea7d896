// The numeric builtins: one SPIR-V instruction where that has WGSL's meaning, and else a few. What
// this pass makes is still in WGSL's terms, since LowerOperators runs after it.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// The instruction of GLSL.std.450 that is exactly this builtin, or GLSLstd450Bad.
GLSLstd450 SameInGlsl(Op op) {
  switch (op) {
    case Op::kAcos: return GLSLstd450Acos;
    case Op::kAcosh: return GLSLstd450Acosh;
    case Op::kAsin: return GLSLstd450Asin;
    case Op::kAsinh: return GLSLstd450Asinh;
    case Op::kAtan: return GLSLstd450Atan;
    case Op::kAtan2: return GLSLstd450Atan2;
    case Op::kAtanh: return GLSLstd450Atanh;
    case Op::kCeil: return GLSLstd450Ceil;
    case Op::kCos: return GLSLstd450Cos;
    case Op::kCosh: return GLSLstd450Cosh;
    case Op::kCross: return GLSLstd450Cross;
    case Op::kDegrees: return GLSLstd450Degrees;
    case Op::kDeterminant: return GLSLstd450Determinant;
    case Op::kDistance: return GLSLstd450Distance;
    case Op::kExp: return GLSLstd450Exp;
    case Op::kExp2: return GLSLstd450Exp2;
    case Op::kFaceForward: return GLSLstd450FaceForward;
    case Op::kFirstTrailingBit: return GLSLstd450FindILsb;
    case Op::kFloor: return GLSLstd450Floor;
    case Op::kFma: return GLSLstd450Fma;
    case Op::kFract: return GLSLstd450Fract;
    case Op::kFrexp: return GLSLstd450FrexpStruct;
    case Op::kInverseSqrt: return GLSLstd450InverseSqrt;
    case Op::kLdexp: return GLSLstd450Ldexp;
    case Op::kLength: return GLSLstd450Length;
    case Op::kLog: return GLSLstd450Log;
    case Op::kLog2: return GLSLstd450Log2;
    case Op::kModf: return GLSLstd450ModfStruct;
    case Op::kNormalize: return GLSLstd450Normalize;
    case Op::kPack2x16float: return GLSLstd450PackHalf2x16;
    case Op::kPack2x16snorm: return GLSLstd450PackSnorm2x16;
    case Op::kPack2x16unorm: return GLSLstd450PackUnorm2x16;
    case Op::kPack4x8snorm: return GLSLstd450PackSnorm4x8;
    case Op::kPack4x8unorm: return GLSLstd450PackUnorm4x8;
    case Op::kPow: return GLSLstd450Pow;
    case Op::kRadians: return GLSLstd450Radians;
    case Op::kReflect: return GLSLstd450Reflect;
    case Op::kRefract: return GLSLstd450Refract;
    case Op::kRound: return GLSLstd450RoundEven;
    case Op::kSin: return GLSLstd450Sin;
    case Op::kSinh: return GLSLstd450Sinh;
    case Op::kSqrt: return GLSLstd450Sqrt;
    case Op::kStep: return GLSLstd450Step;
    case Op::kTan: return GLSLstd450Tan;
    case Op::kTanh: return GLSLstd450Tanh;
    case Op::kTrunc: return GLSLstd450Trunc;
    case Op::kUnpack2x16float: return GLSLstd450UnpackHalf2x16;
    case Op::kUnpack2x16snorm: return GLSLstd450UnpackSnorm2x16;
    case Op::kUnpack2x16unorm: return GLSLstd450UnpackUnorm2x16;
    case Op::kUnpack4x8snorm: return GLSLstd450UnpackSnorm4x8;
    case Op::kUnpack4x8unorm: return GLSLstd450UnpackUnorm4x8;
    default: return GLSLstd450Bad;
  }
}

constexpr TypeId kVec4I = VectorOf(kI32, 4);
constexpr TypeId kVec4U = VectorOf(kU32, 4);
constexpr uint32_t kWordBits = 32;

// SPIR-V's clamp is undefined if low > high, so only constant bounds in order keep it.
ValueId LowerClamp(Rewriter& b, ValueId value, ValueId low, ValueId high) {
  const Module& module = b.module();
  const ValueVector lows = b.ConstantLanes(low);
  const ValueVector highs = b.ConstantLanes(high);
  bool ordered = !lows.empty() && !highs.empty();
  for (size_t at = 0; ordered && at < lows.size(); ++at) {
    ordered = b.IsFloat(b.type_of(value))
                  ? module.float_value(lows[at]) <= module.float_value(highs[at])
                  : module.int_value(lows[at]) <= module.int_value(highs[at]);
  }
  return ordered ? ValueId() : b.Min(b.Max(value, low), high);
}

ValueId ClampBetween(Rewriter& b, ValueId value, double low, double high) {
  const TypeId type = b.type_of(value);
  return b.Apply(Op::kClamp, {value, b.Number(type, low), b.Number(type, high)});
}

// SPIR-V's is undefined unless the edges rise.
ValueId Smoothstep(Rewriter& b, ValueId from, ValueId to, ValueId x) {
  const TypeId type = b.type_of(x);
  const ValueId offset = b.Sub(x, from);
  const ValueId t = ClampBetween(b, b.Div(offset, b.Sub(to, from)), 0, 1);
  const ValueId square = b.Mul(t, t);
  const ValueId twice = b.Add(t, t);
  return b.Mul(square, b.Sub(b.Number(type, 3), twice));
}

ValueId CombineLanes(Rewriter& b, Op op, ValueId vector) {
  ValueId total = b.Extract(vector, 0);
  for (uint32_t lane = 1; lane < LanesOf(b.type_of(vector)); ++lane) {
    total = b.Apply(op, {total, b.Extract(vector, lane)});
  }
  return total;
}

ValueId ByteOffsets(Rewriter& b, uint32_t first, int32_t step) {
  ValueVector lanes;
  for (int32_t lane = 0; lane < 4; ++lane) lanes.push_back(b.U32(first + (lane * step)));
  return b.VectorConstant(kVec4U, lanes);
}

ValueId PackBytes(Rewriter& b, ValueId vector) {
  const ValueId words = b.AsUnsigned(vector);
  const ValueId bytes = b.And(words, b.Number(kVec4U, UINT8_MAX));
  return CombineLanes(b, Op::kOr, b.ShiftLeft(bytes, ByteOffsets(b, 0, 8)));
}

// Moves each byte to the top of its lane, and back down with or without its sign.
ValueId UnpackBytes(Rewriter& b, TypeId type, ValueId word) {
  const ValueId words = b.Spread(word, kVec4U);
  const ValueId tops = b.As(type, b.ShiftLeft(words, ByteOffsets(b, 24, -8)));
  return b.ShiftRight(tops, b.Number(kVec4U, 24));
}

ValueId PackedDot(Rewriter& b, TypeId type, const ValueVector& words) {
  const ValueId lhs = UnpackBytes(b, type, words[0]);
  return CombineLanes(b, Op::kAdd, b.Mul(lhs, UnpackBytes(b, type, words[1])));
}

// The last two operands are an offset and a count, which must not go beyond the top of the word.
ValueId BitField(Rewriter& b, SpvOp opcode, const ValueVector& operands) {
  WordVector words(operands.begin(), operands.end());
  ValueId& offset = words[words.size() - 2].value;
  ValueId& count = words.back().value;
  const Module& module = b.module();
  if (!module.IsConstant(offset) || !module.IsConstant(count) ||
      module.bits(offset) + module.bits(count) > kWordBits) {
    const ValueId width = b.U32(kWordBits);
    offset = b.Min(offset, width);
    count = b.Min(count, b.Sub(width, offset));
  }
  return b.Pure(opcode, b.type_of(operands[0]), words);
}

// The searches for a bit give all ones where there is none, which makes both counts 32.
ValueId CountZeros(Rewriter& b, Op op, ValueId value) {
  const ValueId bits = b.AsUnsigned(value);
  const TypeId type = b.type_of(bits);
  const bool leading = op == Op::kCountLeadingZeros;
  const ValueId found = b.Glsl(leading ? GLSLstd450FindUMsb : GLSLstd450FindILsb, type, {bits});
  return b.As(b.type_of(value), leading ? b.Sub(b.Number(type, kWordBits - 1), found)
                                        : b.Min(found, b.Number(type, kWordBits)));
}

ValueId LowerNumericBuiltin(Rewriter& b, Op op, TypeId type, const ValueVector& args) {
  if (const GLSLstd450 same = SameInGlsl(op); same != GLSLstd450Bad) {
    return b.Glsl(same, type, args);
  }
  const ValueId x = args[0];
  const bool is_float = b.IsFloat(type);
  const bool is_signed = b.info(type).is_signed;
  switch (op) {
    case Op::kAbs: return is_float || is_signed ? ValueId() : x;
    case Op::kSign: return b.Glsl(is_float ? GLSLstd450FSign : GLSLstd450SSign, type, args);
    case Op::kClamp: return LowerClamp(b, x, args[1], args[2]);
    case Op::kSaturate: return ClampBetween(b, x, 0, 1);
    case Op::kSmoothstep: return Smoothstep(b, x, args[1], args[2]);
    case Op::kMix: return b.Glsl(GLSLstd450FMix, type, {x, args[1], b.Spread(args[2], type)});
    case Op::kDot:
      if (is_float) return b.Pure(SpvOpDot, type, {x, args[1]});
      return CombineLanes(b, Op::kAdd, b.Mul(x, args[1]));
    case Op::kTranspose: return b.Pure(SpvOpTranspose, type, {x});
    case Op::kQuantizeToF16: return b.Pure(SpvOpQuantizeToF16, type, {x});
    case Op::kCountOneBits: return b.Pure(SpvOpBitCount, type, {x});
    case Op::kReverseBits: return b.Pure(SpvOpBitReverse, type, {x});
    case Op::kCountLeadingZeros:
    case Op::kCountTrailingZeros: return CountZeros(b, op, x);
    case Op::kFirstLeadingBit:
      return b.Glsl(is_signed ? GLSLstd450FindSMsb : GLSLstd450FindUMsb, type, args);
    case Op::kExtractBits:
      return BitField(b, is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, args);
    case Op::kInsertBits: return BitField(b, SpvOpBitFieldInsert, args);
    case Op::kDot4I8Packed: return PackedDot(b, kVec4I, args);
    case Op::kDot4U8Packed: return PackedDot(b, kVec4U, args);
    case Op::kPack4xI8:
    case Op::kPack4xU8: return PackBytes(b, x);
    case Op::kPack4xI8Clamp: return PackBytes(b, ClampBetween(b, x, INT8_MIN, INT8_MAX));
    case Op::kPack4xU8Clamp: return PackBytes(b, ClampBetween(b, x, 0, UINT8_MAX));
    case Op::kUnpack4xI8:
    case Op::kUnpack4xU8: return UnpackBytes(b, type, x);
    default: return {};
  }
}

}  // namespace

absl::Status LowerMath(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    const Op op = module.op(inst);
    if (!Has(op, kBuiltin) || !Has(op, kConst)) return ValueId();
    return LowerNumericBuiltin(b, op, module.type_of(inst), b.operands(inst));
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
