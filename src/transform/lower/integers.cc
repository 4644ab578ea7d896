// Integer division and shifts, which WGSL defines on every operand and SPIR-V does not. A constant
// operand that is safe gets no check, so that the loops of the output stay provable.
#include <algorithm>
#include <cmath>

#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// Dividing by 1 gives what WGSL wants of x / 0, x % 0, and the lowest integer over -1.
ValueId SafeDivisor(Rewriter& b, ValueId dividend, ValueId divisor) {
  const TypeId type = b.type_of(divisor);
  ValueVector lanes = b.ConstantLanes(divisor);
  const auto may_overflow = [&](ValueId lane) { return b.module().int_value(lane) == -1; };
  if (!lanes.empty() && std::none_of(lanes.begin(), lanes.end(), may_overflow)) {
    for (ValueId& lane : lanes) {
      if (b.module().bits(lane) == 0) lane = b.Number(ScalarOf(type), 1);
    }
    return b.VectorConstant(type, lanes);
  }
  const ValueId one = b.Number(type, 1);
  if (!b.info(type).is_signed) return b.Max(divisor, one);
  const ValueId is_zero = b.Equal(divisor, b.Zero(type));
  const ValueId is_lowest =
      b.Equal(dividend, b.Number(type, std::ldexp(-1.0, b.info(type).bits - 1)));
  const ValueId overflows = b.And(is_lowest, b.Equal(divisor, b.Number(type, -1)));
  return b.Select(divisor, one, b.Or(is_zero, overflows));
}

void DefineDivision(Rewriter& b, const BinaryView& division) {
  const ValueId dividend = division.lhs();
  const ValueId divisor = SafeDivisor(b, dividend, division.rhs());
  b.module().SetOperand(division.id(), 1, divisor);
  if (division.op() != Op::kMod || !b.info(b.type_of(divisor)).is_signed) return;
  // Vulkan leaves the remainder of a negative operand undefined.
  const ValueId whole = b.Mul(b.Div(dividend, divisor), divisor);
  b.module().Replace(division.id(), Op::kSub, ValueVector{dividend, whole});
}

// The remainder that takes the divisor's sign, which only SPIR-V input has.
void DefineModulo(Rewriter& b, const BinaryView& modulo) {
  const TypeId type = b.type_of(modulo.rhs());
  const TypeId as_signed = ShapedLike(IntType(b.info(type).bits, /*is_signed=*/true), type);
  const ValueId dividend = b.As(as_signed, modulo.lhs());
  const ValueId divisor = SafeDivisor(b, dividend, b.As(as_signed, modulo.rhs()));
  b.module().SetOperand(modulo.id(), 1, b.As(type, divisor));
}

ValueId MaskCount(Rewriter& b, ValueId count, uint32_t mask) {
  const TypeId type = b.type_of(count);
  ValueVector lanes = b.ConstantLanes(count);
  if (lanes.empty()) return b.And(count, b.Number(type, mask));
  for (ValueId& lane : lanes) lane = b.module().Int(ScalarOf(type), b.module().bits(lane) & mask);
  return b.VectorConstant(type, lanes);
}

bool IsModulo(const Rewriter& b, InstId inst) {
  if (!Has(b.op(inst), kForeign) || CarriedView(b.module(), inst).opcode() != SpvOpSMod)
    return false;
  const ValueVector operands = b.operands(inst);
  return operands.size() == 2 && b.IsInt(b.type_of(operands[1]));
}

}  // namespace

absl::Status DefineIntegers(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    const std::optional<BinaryView> binary = As<BinaryView>(module, inst);
    if (!binary || !b.IsInt(b.type_of(inst))) return ValueId();
    const Op op = binary->op();
    if (op == Op::kDiv || op == Op::kMod) DefineDivision(b, *binary);
    if (op == Op::kShiftLeft || op == Op::kShiftRight) {
      module.SetOperand(inst, 1, MaskCount(b, binary->rhs(), module.type_info(inst).bits - 1U));
    }
    if (IsModulo(b, inst)) DefineModulo(b, *binary);
    return ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
