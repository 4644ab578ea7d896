// SPIR-V that SPIRV-Cross prints as HLSL of another meaning, or that FXC refuses.
#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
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
  if (args.empty() || b.type_of(args[0]) != type) return {};
  if (carried.opcode() == SpvOpVectorInsertDynamic && args.size() == 3 && IsVector(type) &&
      b.type_of(args[1]) == ScalarOf(type) && IsScalar(b.type_of(args[2])) &&
      b.IsInt(b.type_of(args[2]))) {
    return WithLane(b, args[0], args[1], args[2]);
  }
  if (!b.IsFloat(type)) return {};
  if (carried.opcode() == SpvOpFwidthFine) return FineWidth(b, args[0]);
  // Only the instructions of GLSL.std.450 are pure.
  const bool is_glsl = carried.opcode() == SpvOpExtInst && b.op(inst) == Op::kSpirvPure;
  return is_glsl && carried.arguments()[1] == GLSLstd450FSign ? FloatSign(b, args[0]) : ValueId();
}

}  // namespace

absl::Status RespellForHlsl(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) { return Respell(b, inst); });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
