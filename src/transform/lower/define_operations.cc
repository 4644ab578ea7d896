// What SPIR-V leaves undefined for some operands, besides division and shifts. In MSL and HLSL a
// compiler may assume that those operands never come, and drop a test that follows.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

// A NaN fails the first comparison, and gives the lowest.
void DefineConversion(Rewriter& b, InstId inst, bool is_signed) {
  const ValueVector operands = b.operands(inst);
  if (operands.size() != 1 || !b.IsFloat(b.type_of(operands[0]))) return;
  const ValueId x = operands[0];
  const TypeId to = IntType(b.module().type_info(inst).bits, is_signed);
  const auto [low, high] = b.ConvertibleRange(b.type_of(x), to);
  const ValueId raised = b.Select(low, x, b.GreaterEqual(x, low));
  b.module().SetOperand(inst, 0, b.Min(raised, high));
}

// Its last two operands are the offset and the count.
void DefineBitField(Rewriter& b, InstId inst) {
  const ValueVector operands = b.operands(inst);
  if (operands.size() < 3) return;
  const auto first = static_cast<uint32_t>(operands.size() - 2);
  const auto is_number = [&](ValueId value) {
    return IsScalar(b.type_of(value)) && b.IsInt(b.type_of(value));
  };
  if (!is_number(operands[first]) || !is_number(operands[first + 1])) return;
  const uint32_t bits = b.module().type_info(inst).bits;
  if (b.module().IsConstant(operands[first]) && b.module().IsConstant(operands[first + 1]) &&
      b.module().bits(operands[first]) < bits &&
      b.module().bits(operands[first + 1]) <= bits - b.module().bits(operands[first])) {
    return;
  }
  const ValueId width = b.U32(bits);
  const ValueId offset = b.Min(b.Convert(kU32, operands[first]), width);
  const ValueId count = b.Convert(kU32, operands[first + 1]);
  b.module().SetOperand(inst, first, offset);
  b.module().SetOperand(inst, first + 1, b.Min(count, b.Sub(width, offset)));
}

void DefineOperation(Rewriter& b, InstId inst) {
  const auto is = [&](SpvOp opcode) { return IsCarriedAs(b.module(), inst, opcode); };
  if (is(SpvOpConvertFToS) || is(SpvOpConvertFToU)) {
    DefineConversion(b, inst, /*is_signed=*/is(SpvOpConvertFToS));
  } else if (is(SpvOpBitFieldInsert) || is(SpvOpBitFieldSExtract) || is(SpvOpBitFieldUExtract)) {
    DefineBitField(b, inst);
  } else if (b.op(inst) == Op::kClamp) {
    const ValueVector operands = b.operands(inst);
    b.module().Replace(inst, Op::kMin, ValueVector{b.Max(operands[0], operands[1]), operands[2]});
  }
}

}  // namespace

absl::Status DefineOperations(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    if (b.IsInt(b.type_of(inst))) DefineOperation(b, inst);
    return ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
