// The overloads of WGSL's builtins that SPIRV-Cross cannot print as HLSL.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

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
