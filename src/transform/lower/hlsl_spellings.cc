// SPIR-V that HLSL lacks, that SPIRV-Cross prints with another meaning, or that FXC refuses.
#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/redeclarer.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

// HLSL's `sign` gives an int.
ValueId FloatSign(Rewriter& b, ValueId x) {
  const TypeId type = b.type_of(x);
  const ValueId above = b.Convert(type, b.Greater(x, b.Zero(type)));
  return b.Sub(above, b.Convert(type, b.Less(x, b.Zero(type))));
}

// HLSL's `fwidth` is coarse.
ValueId FineWidth(Rewriter& b, ValueId x) {
  const ValueId across = b.Apply(Op::kAbs, {b.Effect(SpvOpDPdxFine, b.type_of(x), {x})});
  return b.Add(across, b.Apply(Op::kAbs, {b.Effect(SpvOpDPdyFine, b.type_of(x), {x})}));
}

ValueId InverseHyperbolic(Rewriter& b, uint32_t glsl, ValueId x) {
  const TypeId type = b.type_of(x);
  const ValueId one = b.Number(type, 1);
  if (glsl == GLSLstd450Atanh) {
    const ValueId sum = b.Add(one, x);
    const ValueId log = b.Glsl(GLSLstd450Log, type, {b.Div(sum, b.Sub(one, x))});
    return b.Mul(log, b.Number(type, 0.5));
  }
  const ValueId square = b.Apply(glsl == GLSLstd450Asinh ? Op::kAdd : Op::kSub, {b.Mul(x, x), one});
  return b.Glsl(GLSLstd450Log, type, {b.Add(x, b.Glsl(GLSLstd450Sqrt, type, {square}))});
}

// HLSL's frexp drops the sign of the fraction, which is the result or the first member of that.
ValueId SignedFrexp(Rewriter& b, InstId inst, ValueId x) {
  const TypeId type = b.type_of(inst);
  const bool is_alone = type == b.type_of(x);
  if (!is_alone && (b.info(type).kind != TypeKind::kStruct || b.info(type).count != 2 ||
                    b.types().Part(type, 0) != b.type_of(x))) {
    return {};
  }
  ValueVector operands = b.operands(inst);
  operands[0] = b.Apply(Op::kAbs, {x});
  const ValueId parts = b.Emit(b.op(inst), type, operands, b.module()[inst].aux);
  const ValueId sign = FloatSign(b, x);
  if (is_alone) return b.Mul(parts, sign);
  return b.Construct(type, {b.Mul(b.Extract(parts, 0), sign), b.Extract(parts, 1)});
}

ValueId Quantize(Rewriter& b, ValueId x) {
  constexpr TypeId kPair = VectorOf(kF32, 2);
  const TypeId type = b.type_of(x);
  ValueVector lanes;
  for (uint32_t at = 0; at < LanesOf(type); ++at) {
    const ValueId lane = IsScalar(type) ? x : b.Extract(x, at);
    const ValueId packed = b.Glsl(GLSLstd450PackHalf2x16, kU32, {b.Spread(lane, kPair)});
    lanes.push_back(b.Extract(b.Glsl(GLSLstd450UnpackHalf2x16, kPair, {packed}), 0));
  }
  return IsScalar(type) ? lanes[0] : b.Construct(type, lanes);
}

ValueId IsIndex(Rewriter& b, ValueId index, uint32_t number) {
  return b.Equal(index, b.Number(b.type_of(index), number));
}

ValueId WithLane(Rewriter& b, ValueId vector, ValueId lane, ValueId index) {
  const TypeId type = b.type_of(vector);
  ValueVector numbers;
  for (uint32_t at = 0; at < LanesOf(type); ++at) numbers.push_back(b.Number(b.type_of(index), at));
  const ValueId all = b.VectorConstant(ShapedLike(b.type_of(index), type), numbers);
  const ValueId is_chosen = b.Equal(b.Spread(index, type), all);
  return b.Select(vector, b.Spread(lane, type), is_chosen);
}

// Stores the lane, if there is one, and otherwise the whole vector. Another invocation may own the
// other lanes of a vector in workgroup memory.
InstId StoreInVector(Rewriter& b, ValueId pointer, ValueId lane, ValueId value) {
  if (!lane) return b.Store(pointer, value);
  if (b.module().IsConstant(lane)) return b.StoreLane(pointer, lane, value);
  const Type type = b.module().type_info(pointer);
  if (type.space != AddressSpace::kWorkgroup)
    return b.Store(pointer, WithLane(b, b.Load(pointer), value, lane));
  InstId last;
  for (uint32_t at = 0; at < LanesOf(type.element); ++at) {
    last = b.If(IsIndex(b, lane, at), [&] { b.StoreLane(pointer, b.U32(at), value); }).id();
  }
  return last;
}

// FXC stores to no lane or column that is chosen at run time.
InstId StoreAtConstants(Rewriter& b, const MemoryView& store) {
  const std::optional<AccessView> access = As<AccessView>(b.module(), store.pointer());
  const bool is_access = access && access->op() == Op::kAccess;
  const Type whole = b.info(is_access ? WholeOf(b.module(), *access) : kVoid);
  if (whole.kind != TypeKind::kMatrix || b.module().IsConstant(access->indices().back()))
    return StoreInVector(b, store.pointer(), store.lane(), store.stored());
  ValueVector indices(access->indices().begin(), access->indices().end());
  const ValueId column = indices.back();
  InstId last;
  for (uint32_t at = 0; at < whole.count; ++at) {
    indices.back() = b.U32(at);
    const auto store_column = [&] {
      StoreInVector(b, b.Part(access->base(), indices), store.lane(), store.stored());
    };
    last = b.If(IsIndex(b, column, at), store_column).id();
  }
  return last;
}

ValueId Respell(Rewriter& b, InstId inst) {
  const Module& module = b.module();
  if (RunTimePart(module, inst)) return StoreAtConstants(b, {module, inst});
  if (!Has(b.op(inst), kForeign)) return {};
  const CarriedView carried(module, inst);
  const ValueVector args = b.operands(inst);
  const TypeId type = b.type_of(inst);
  if (args.empty()) return {};
  const uint32_t glsl = GlslNumberOf(module, inst);
  if ((glsl == GLSLstd450Frexp || glsl == GLSLstd450FrexpStruct) && b.IsFloat(b.type_of(args[0])))
    return SignedFrexp(b, inst, args[0]);
  if (b.type_of(args[0]) != type) return {};
  if (carried.opcode() == SpvOpVectorInsertDynamic && args.size() == 3 && IsVector(type) &&
      b.type_of(args[1]) == ScalarOf(type) && IsScalar(b.type_of(args[2])) &&
      b.IsInt(b.type_of(args[2]))) {
    return WithLane(b, args[0], args[1], args[2]);
  }
  if (!b.IsFloat(type)) return {};
  if (carried.opcode() == SpvOpFwidthFine) return FineWidth(b, args[0]);
  if (carried.opcode() == SpvOpQuantizeToF16 && ScalarOf(type) == kF32) return Quantize(b, args[0]);
  if (glsl >= GLSLstd450Asinh && glsl <= GLSLstd450Atanh)
    return InverseHyperbolic(b, glsl, args[0]);
  return glsl == GLSLstd450FSign ? FloatSign(b, args[0]) : ValueId();
}

}  // namespace

absl::Status RespellForHlsl(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  Redeclarer redeclarer(module);
  b.set_glsl_import(redeclarer.declarations().Import("GLSL.std.450"));
  redeclarer.Commit();
  b.Rewrite([&](InstId inst) { return Respell(b, inst); });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
