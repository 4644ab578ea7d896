// The instructions with two results. SPIRV-Cross prints a carry or a wide product in HLSL as GLSL's
// function, and a signed one in MSL with a multiplication that may overflow. HLSL's `modf` and
// `frexp` cannot write to a buffer, or to a lane that is chosen at run time.
#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

ValueId ShiftDown(Rewriter& b, ValueId x, uint32_t bits) {
  return b.ShiftRight(x, b.Number(ShapedLike(kU32, b.type_of(x)), bits));
}

// Long multiplication of two unsigned numbers, each of two digits. No sum here overflows.
ValueId HighProduct(Rewriter& b, ValueId x, ValueId y) {
  const uint32_t half = b.info(ScalarOf(b.type_of(x))).bits / 2;
  const ValueId mask = b.Number(b.type_of(x), static_cast<double>((uint64_t{1} << half) - 1));
  const ValueId x0 = b.And(x, mask);
  const ValueId x1 = ShiftDown(b, x, half);
  const ValueId y0 = b.And(y, mask);
  const ValueId y1 = ShiftDown(b, y, half);
  const auto product_plus = [&](ValueId p, ValueId q, ValueId r) { return b.Add(b.Mul(p, q), r); };
  const ValueId first = product_plus(x1, y0, ShiftDown(b, b.Mul(x0, y0), half));
  const ValueId second = product_plus(x0, y1, b.And(first, mask));
  const ValueId third = product_plus(x1, y1, ShiftDown(b, first, half));
  return b.Add(third, ShiftDown(b, second, half));
}

// Read as unsigned, a negative factor is too large by 2^bits, and the high half by the other
// factor.
ValueId SignedHighProduct(Rewriter& b, ValueId x, ValueId y) {
  const uint32_t sign = b.info(ScalarOf(b.type_of(x))).bits - 1;
  ValueId high = HighProduct(b, x, y);
  high = b.Sub(high, b.Mul(ShiftDown(b, x, sign), y));
  return b.Sub(high, b.Mul(ShiftDown(b, y, sign), x));
}

ValueId SplitArithmetic(Rewriter& b, InstId inst, uint32_t opcode) {
  const ValueVector operands = b.operands(inst);
  const TypeId pair = b.type_of(inst);
  if (operands.size() != 2 || b.info(pair).kind != TypeKind::kStruct || b.info(pair).count != 2)
    return {};
  const TypeId part = b.type_of(operands[0]);
  if (!b.IsInt(part) || b.type_of(operands[1]) != part || b.types().Part(pair, 0) != part ||
      b.types().Part(pair, 1) != part) {
    return {};
  }
  const TypeId type = ShapedLike(IntType(b.info(ScalarOf(part)).bits, /*is_signed=*/false), part);
  const ValueId x = b.As(type, operands[0]);
  const ValueId y = b.As(type, operands[1]);
  ValueId low;
  ValueId high;
  if (opcode == SpvOpIAddCarry) {
    low = b.Add(x, y);
    high = b.Convert(type, b.Less(low, x));
  } else if (opcode == SpvOpISubBorrow) {
    low = b.Sub(x, y);
    high = b.Convert(type, b.Less(x, y));
  } else {
    low = b.Mul(x, y);
    high = opcode == SpvOpUMulExtended ? HighProduct(b, x, y) : SignedHighProduct(b, x, y);
  }
  return b.Construct(pair, {b.As(part, low), b.As(part, high)});
}

// The second result goes to a new variable, and from there by a store, which later passes know.
void WriteThroughVariable(Rewriter& b, InstId inst) {
  Module& module = b.module();
  const ValueVector operands = b.operands(inst);
  if (operands.size() != 2) return;
  const ValueId pointer = operands[1];
  const Type type = module.type_info(pointer);
  if (type.kind != TypeKind::kPointer || type.access == Access::kRead ||
      !IsScalarOrVector(type.element)) {
    return;
  }
  const ValueId variable = b.Temporary(type.element);
  module.SetOperand(inst, 1, variable);
  b.After(inst);
  const ValueId value = b.Load(variable);
  const ValueVector path = b.operands(pointer);
  if (IsCarriedAs(module, pointer, SpvOpAccessChain) && path.size() == 2 &&
      IsVector(module.type_info(path[0]).element)) {
    b.StoreLane(path[0], path[1], value);
  } else {
    b.Store(pointer, value);
  }
}

}  // namespace

absl::Status SplitTwoResults(Module& module, Lowering& lowering) {
  const bool is_hlsl = lowering.consumer == SpirvConsumer::kHlsl;
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    if (!Has(b.op(inst), kForeign)) return ValueId();
    const uint32_t opcode = CarriedView(module, inst).opcode();
    if (opcode == SpvOpSMulExtended ||
        (is_hlsl && opcode >= SpvOpIAddCarry && opcode <= SpvOpUMulExtended)) {
      return SplitArithmetic(b, inst, opcode);
    }
    const uint32_t glsl = GlslNumberOf(module, inst);
    if (glsl == GLSLstd450Modf || glsl == GLSLstd450Frexp) WriteThroughVariable(b, inst);
    return ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
