// Operators, constructors and conversions. WGSL mixes scalars, vectors and matrices in them, and
// converts any float to an integer. SPIR-V does neither.
#include <utility>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

bool IsMatrix(const Rewriter& b, TypeId type) { return b.info(type).kind == TypeKind::kMatrix; }

template <typename Column>
ValueId ByColumns(Rewriter& b, TypeId matrix, const Column& column) {
  ValueVector columns;
  for (uint32_t at = 0; at < b.info(matrix).count; ++at) columns.push_back(column(at));
  return b.Construct(matrix, columns);
}

ValueId MatrixOperator(Rewriter& b, Op op, TypeId type, ValueId lhs, ValueId rhs) {
  if (op != Op::kMul) {
    return ByColumns(b, type, [&](uint32_t at) {
      const ValueId left = b.Extract(lhs, at);
      return b.Apply(op, {left, b.Extract(rhs, at)});
    });
  }
  if (IsScalar(b.type_of(lhs))) return b.Pure(SpvOpMatrixTimesScalar, type, {rhs, lhs});
  if (IsScalar(b.type_of(rhs))) return b.Pure(SpvOpMatrixTimesScalar, type, {lhs, rhs});
  if (IsVector(b.type_of(lhs))) return b.Pure(SpvOpVectorTimesMatrix, type, {lhs, rhs});
  if (IsVector(b.type_of(rhs))) return b.Pure(SpvOpMatrixTimesVector, type, {lhs, rhs});
  return b.Pure(SpvOpMatrixTimesMatrix, type, {lhs, rhs});
}

ValueId LowerOperator(Rewriter& b, InstId inst) {
  const Op op = b.op(inst);
  const TypeId type = b.type_of(inst);
  const BinaryView binary(b.module(), inst);
  ValueId lhs = binary.lhs();
  ValueId rhs = binary.rhs();
  if (IsMatrix(b, b.type_of(lhs)) || IsMatrix(b, b.type_of(rhs))) {
    return MatrixOperator(b, op, type, lhs, rhs);
  }
  if (op == Op::kMul && b.IsFloat(type) && b.type_of(lhs) != b.type_of(rhs)) {
    if (IsScalar(b.type_of(lhs))) std::swap(lhs, rhs);
    return b.Pure(SpvOpVectorTimesScalar, type, {lhs, rhs});
  }
  lhs = b.Spread(lhs, type);
  rhs = b.Spread(rhs, type);
  b.module().SetOperands(inst, ValueVector{lhs, rhs});
  return {};
}

// Clamps to the floats that the integer type holds. NClamp also gives a NaN a value.
ValueId FloatToInt(Rewriter& b, TypeId type, ValueId value) {
  const TypeId from = b.type_of(value);
  const auto [low, high] = b.ConvertibleRange(from, type);
  return b.Convert(type, b.Glsl(GLSLstd450NClamp, from, {value, low, high}));
}

ValueId LowerConvert(Rewriter& b, TypeId type, ValueId value) {
  const TypeId from = b.type_of(value);
  if (from == type) return value;
  if (IsMatrix(b, type)) {
    return ByColumns(b, type, [&](uint32_t at) {
      return b.Convert(b.info(type).element, b.Extract(value, at));
    });
  }
  if (!b.IsInt(type)) return {};
  if (b.IsInt(from)) return b.As(type, value);
  return b.IsFloat(from) ? FloatToInt(b, type, value) : ValueId();
}

ValueId LowerConstruct(Rewriter& b, TypeId type, const ValueVector& parts) {
  if (parts.empty()) return b.Zero(type);
  if (b.type_of(parts[0]) == type) return parts[0];
  if (!IsMatrix(b, type) || !IsScalar(b.type_of(parts[0]))) return {};
  const TypeId column = b.info(type).element;
  const size_t rows = LanesOf(column);
  return ByColumns(b, type, [&](uint32_t at) {
    return b.Construct(column, Values(parts).subspan(at * rows, rows));
  });
}

ValueId LowerArithmetic(Rewriter& b, InstId inst) {
  Module& module = b.module();
  const TypeId type = b.type_of(inst);
  switch (b.op(inst)) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kDiv:
    case Op::kMod: return LowerOperator(b, inst);
    case Op::kBitcast: return b.As(type, UnaryView(module, inst).operand());
    case Op::kConvert: return LowerConvert(b, type, UnaryView(module, inst).operand());
    case Op::kConstruct: return LowerConstruct(b, type, b.operands(inst));
    default: return {};
  }
}

}  // namespace

absl::Status LowerOperators(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) { return LowerArithmetic(b, inst); });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
