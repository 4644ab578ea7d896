// The builtins through which invocations meet: atomics, barriers, subgroup operations, derivatives,
// and `discard`, after which an invocation still helps its neighbours take derivatives.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// WGSL's atomics are relaxed, and seen by all who can reach the variable.
ValueId Atomic(Rewriter& b, SpvOp opcode, TypeId type, ValueId pointer, ValueList values = {}) {
  const bool in_workgroup = b.module().type_info(pointer).space == AddressSpace::kWorkgroup;
  const ValueId scope = b.U32(in_workgroup ? SpvScopeWorkgroup : SpvScopeDevice);
  const ValueId relaxed = b.U32(SpvMemorySemanticsMaskNone);
  WordVector words = {pointer, scope, relaxed};
  if (opcode == SpvOpAtomicCompareExchange) words.emplace_back(relaxed);  // On failure too.
  words.insert(words.end(), values.span().begin(), values.span().end());
  return b.Effect(opcode, type, words);
}

ValueId CompareExchange(Rewriter& b, TypeId type, const ValueVector& args) {
  const ValueId expected = args[1];
  const ValueId old =
      Atomic(b, SpvOpAtomicCompareExchange, b.type_of(expected), args[0], {args[2], expected});
  return b.Construct(type, {old, b.Equal(old, expected)});
}

ValueId LowerAtomic(Rewriter& b, Op op, TypeId type, const ValueVector& args) {
  const auto same = [&](SpvOp opcode) {
    return Atomic(b, opcode, type, args[0], Values(args).subspan(1));
  };
  // An atomic<vec2<u32>> is declared as a 64-bit integer, whose low half is lane 0.
  const auto wide = [&](SpvOp opcode) {
    return Atomic(b, opcode, kU64, args[0], {b.Bitcast(kU64, args[1])});
  };
  switch (op) {
    case Op::kAtomicLoad: return same(SpvOpAtomicLoad);
    case Op::kAtomicStore: return same(SpvOpAtomicStore);
    case Op::kAtomicAdd: return same(SpvOpAtomicIAdd);
    case Op::kAtomicSub: return same(SpvOpAtomicISub);
    case Op::kAtomicMax: return same(type == kI32 ? SpvOpAtomicSMax : SpvOpAtomicUMax);
    case Op::kAtomicMin: return same(type == kI32 ? SpvOpAtomicSMin : SpvOpAtomicUMin);
    case Op::kAtomicAnd: return same(SpvOpAtomicAnd);
    case Op::kAtomicOr: return same(SpvOpAtomicOr);
    case Op::kAtomicXor: return same(SpvOpAtomicXor);
    case Op::kAtomicExchange: return same(SpvOpAtomicExchange);
    case Op::kAtomicCompareExchangeWeak: return CompareExchange(b, type, args);
    case Op::kAtomicStoreMax: return wide(SpvOpAtomicUMax);
    case Op::kAtomicStoreMin: return wide(SpvOpAtomicUMin);
    default: return {};
  }
}

ValueId UniformLoad(Rewriter& b, TypeId type, ValueId pointer) {
  const bool is_atomic = b.module().type_info(pointer).element != type;
  b.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
  const ValueId value = is_atomic ? Atomic(b, SpvOpAtomicLoad, type, pointer) : b.Load(pointer);
  b.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
  return value;
}

ValueId LowerBarrier(Rewriter& b, Op op, TypeId type, const ValueVector& args) {
  switch (op) {
    case Op::kStorageBarrier: return b.Barrier(SpvMemorySemanticsUniformMemoryMask);
    case Op::kTextureBarrier: return b.Barrier(SpvMemorySemanticsImageMemoryMask);
    case Op::kWorkgroupBarrier: return b.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
    case Op::kWorkgroupUniformLoad: return UniformLoad(b, type, args[0]);
    default: return {};
  }
}

ValueId LowerSubgroup(Rewriter& b, Op op, TypeId type, const ValueVector& args) {
  const auto group = [&](SpvOp opcode, WordVector words) {
    words.insert(words.begin(), b.U32(SpvScopeSubgroup));
    return b.Effect(opcode, type, words);
  };
  const auto scan = [&](SpvOp opcode, SpvGroupOperation kind = SpvGroupOperationReduce) {
    return group(opcode, {static_cast<uint32_t>(kind), args[0]});
  };
  const auto from_lane = [&](SpvOp opcode) {
    return group(opcode, {args[0], b.AsUnsigned(args[1])});
  };
  const auto swap = [&](uint32_t direction) {
    return group(SpvOpGroupNonUniformQuadSwap, {args[0], b.U32(direction)});
  };
  const auto by_type = [&](SpvOp for_float, SpvOp for_signed, SpvOp for_unsigned) {
    if (b.IsFloat(type)) return for_float;
    return b.info(type).is_signed ? for_signed : for_unsigned;
  };
  const SpvOp add = b.IsFloat(type) ? SpvOpGroupNonUniformFAdd : SpvOpGroupNonUniformIAdd;
  const SpvOp mul = b.IsFloat(type) ? SpvOpGroupNonUniformFMul : SpvOpGroupNonUniformIMul;
  switch (op) {
    case Op::kSubgroupAdd: return scan(add);
    case Op::kSubgroupExclusiveAdd: return scan(add, SpvGroupOperationExclusiveScan);
    case Op::kSubgroupInclusiveAdd: return scan(add, SpvGroupOperationInclusiveScan);
    case Op::kSubgroupMul: return scan(mul);
    case Op::kSubgroupExclusiveMul: return scan(mul, SpvGroupOperationExclusiveScan);
    case Op::kSubgroupInclusiveMul: return scan(mul, SpvGroupOperationInclusiveScan);
    case Op::kSubgroupMax:
      return scan(
          by_type(SpvOpGroupNonUniformFMax, SpvOpGroupNonUniformSMax, SpvOpGroupNonUniformUMax));
    case Op::kSubgroupMin:
      return scan(
          by_type(SpvOpGroupNonUniformFMin, SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformUMin));
    case Op::kSubgroupAnd: return scan(SpvOpGroupNonUniformBitwiseAnd);
    case Op::kSubgroupOr: return scan(SpvOpGroupNonUniformBitwiseOr);
    case Op::kSubgroupXor: return scan(SpvOpGroupNonUniformBitwiseXor);
    case Op::kSubgroupElect: return group(SpvOpGroupNonUniformElect, {});
    case Op::kSubgroupAll: return group(SpvOpGroupNonUniformAll, {args[0]});
    case Op::kSubgroupAny: return group(SpvOpGroupNonUniformAny, {args[0]});
    case Op::kSubgroupBallot: return group(SpvOpGroupNonUniformBallot, {args[0]});
    case Op::kSubgroupBroadcastFirst: return group(SpvOpGroupNonUniformBroadcastFirst, {args[0]});
    case Op::kSubgroupBroadcast: return from_lane(SpvOpGroupNonUniformBroadcast);
    case Op::kSubgroupShuffle: return from_lane(SpvOpGroupNonUniformShuffle);
    case Op::kSubgroupShuffleDown: return from_lane(SpvOpGroupNonUniformShuffleDown);
    case Op::kSubgroupShuffleUp: return from_lane(SpvOpGroupNonUniformShuffleUp);
    case Op::kSubgroupShuffleXor: return from_lane(SpvOpGroupNonUniformShuffleXor);
    case Op::kQuadBroadcast: return from_lane(SpvOpGroupNonUniformQuadBroadcast);
    case Op::kQuadSwapX: return swap(0);
    case Op::kQuadSwapY: return swap(1);
    case Op::kQuadSwapDiagonal: return swap(2);
    default: return {};
  }
}

ValueId LowerFragment(Rewriter& b, Op op, TypeId type, const ValueVector& args) {
  const auto same = [&](SpvOp opcode) {
    return b.Effect(opcode, type, {args.begin(), args.end()});
  };
  switch (op) {
    case Op::kDpdx: return same(SpvOpDPdx);
    case Op::kDpdxCoarse: return same(SpvOpDPdxCoarse);
    case Op::kDpdxFine: return same(SpvOpDPdxFine);
    case Op::kDpdy: return same(SpvOpDPdy);
    case Op::kDpdyCoarse: return same(SpvOpDPdyCoarse);
    case Op::kDpdyFine: return same(SpvOpDPdyFine);
    case Op::kFwidth: return same(SpvOpFwidth);
    case Op::kFwidthCoarse: return same(SpvOpFwidthCoarse);
    case Op::kFwidthFine: return same(SpvOpFwidthFine);
    case Op::kDiscard: return same(SpvOpDemoteToHelperInvocation);
    default: return {};
  }
}

}  // namespace

absl::Status LowerCollectives(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    const Op op = module.op(inst);
    if (!Has(op, kBuiltin) && op != Op::kDiscard) return ValueId();
    const ValueVector args = b.operands(inst);
    for (const auto lower : {LowerAtomic, LowerBarrier, LowerSubgroup, LowerFragment}) {
      if (const ValueId value = lower(b, op, module.type_of(inst), args)) return value;
    }
    return ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
