// Signed overflow is undefined in C++, and so in MSL, and in DXC. Whatever could overflow is
// therefore computed in unsigned integers.
#include "src/spirv/context.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

// The type in which `op` wraps. Narrow operands are promoted to int, which only the product of two
// u16 can overflow.
TypeId WrappingType(const Type& info, TypeId type, Op op) {
  if (info.bits >= 32) return ShapedLike(IntType(info.bits, /*is_signed=*/false), type);
  return ScalarOf(type) == kU16 && op == Op::kMul ? ShapedLike(kI16, type) : type;
}

void Wrap(Rewriter& b, InstId inst) {
  const Op op = b.op(inst);
  const TypeId type = b.type_of(inst);
  const bool may_overflow = op == Op::kAdd || op == Op::kSub || op == Op::kMul ||
                            op == Op::kShiftLeft || op == Op::kNegate || op == Op::kAbs;
  // SPIRV-Cross computes in the type of the operands, so a cast that SPIR-V implies has to be
  // there.
  if (op == Op::kBitcast && b.module().origin(inst) == kImpliedCast) {
    b.module().SetOrigin(inst, 0);
    b.module().SetFlags(inst, 0);  // Has the function written again.
  }
  if (!may_overflow || !b.IsInt(type)) return;
  const TypeId wrapping = WrappingType(b.info(type), type, op);
  if (wrapping == type) return;

  const ValueVector operands = b.operands(inst);
  const ValueId first = b.As(wrapping, operands[0]);
  ValueId result;
  if (operands.size() == 2) {
    result = b.Emit(op, wrapping,
                    {first, op == Op::kShiftLeft ? operands[1] : b.As(wrapping, operands[1])});
  } else {
    result = b.Sub(b.Zero(wrapping), first);
    // Of a number and its negation, the magnitude is the smaller when both are read as unsigned.
    if (op == Op::kAbs) result = b.Min(first, result);
  }
  b.module().Replace(inst, Op::kBitcast, {&result, 1});
  b.module().SetFlags(inst, 0);
}

}  // namespace

absl::Status WrapArithmetic(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    Wrap(b, inst);
    return ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
