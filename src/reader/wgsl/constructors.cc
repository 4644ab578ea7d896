#include "src/reader/wgsl/constructors.h"

#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/values.h"

namespace loopguard::wgsl {
namespace {

// The scalar of a scalar, a vector or a matrix; else none.
TypeId ScalarWithin(const Types& types, TypeId type) {
  if (types[type].kind == TypeKind::kMatrix) type = types[type].element;
  return IsScalarOrVector(type) ? ScalarOf(type) : TypeId();
}

// The type that `vec2(...)`, `mat2x2(...)` or `array(...)` makes; else none.
TypeId InferType(Context& c, const Operand& callee, std::span<const Operand> arguments) {
  const Generator& generator = GeneratorOf(callee);
  if (arguments.empty()) {
    return generator.kind == TypeKind::kVector ? VectorOf(kAbstractInt, generator.rows) : TypeId();
  }
  const bool is_array = generator.kind == TypeKind::kArray;
  const auto element_of = [&](const Operand& argument) {
    return is_array ? argument.type : ScalarWithin(c.types, argument.type);
  };
  TypeId element = element_of(arguments[0]);
  for (const Operand& argument : arguments.subspan(1)) {
    element = CommonType(c.types, element, element_of(argument));
  }
  if (!element) return {};
  if (is_array) {
    return MakeArray(c, element, static_cast<uint32_t>(arguments.size()), {}, callee.offset);
  }
  if (generator.kind == TypeKind::kVector) return VectorOf(element, generator.rows);
  if (element == kAbstractInt) element = kAbstractFloat;
  const bool is_float =
      element == kAbstractFloat || element == kF32 || element == kF16 || element == kF64;
  if (generator.kind != TypeKind::kMatrix || !is_float) return {};
  return c.types.Matrix(element, generator.columns, generator.rows);
}

// Whether the two are scalars, or vectors or matrices of one size.
bool HaveOneShape(const Types& types, TypeId a, TypeId b) {
  if (types[a].kind == TypeKind::kMatrix && types[b].kind == TypeKind::kMatrix &&
      types[a].count == types[b].count) {
    a = types[a].element;
    b = types[b].element;
  }
  return IsScalarOrVector(a) && IsScalarOrVector(b) && LanesOf(a) == LanesOf(b);
}

// Whether the arguments have the right number of parts, or of lanes.
bool FillsExactly(const Types& types, TypeId type, std::span<const Operand> arguments) {
  const Type& whole = types[type];
  if (whole.kind == TypeKind::kVector) {
    size_t lanes = 0;
    for (const Operand& argument : arguments) {
      if (!IsScalarOrVector(argument.type)) return false;
      lanes += LanesOf(argument.type);
    }
    return lanes == whole.count || lanes == 1;
  }
  const bool by_scalars = whole.kind == TypeKind::kMatrix && IsScalar(arguments[0].type);
  return arguments.size() == whole.count * (by_scalars ? LanesOf(whole.element) : 1);
}

bool ConvertArguments(Context& c, TypeId type, std::span<Operand> arguments) {
  const Type whole = c.types[type];
  if (whole.kind == TypeKind::kArray || whole.kind == TypeKind::kMatrix) {
    const bool by_scalars = whole.kind == TypeKind::kMatrix && IsScalar(arguments[0].type);
    const TypeId part = by_scalars ? ScalarOf(whole.element) : whole.element;
    for (Operand& argument : arguments) {
      if (!Convert(c, argument, part)) return false;
    }
    return true;
  }
  for (uint32_t at = 0; at < arguments.size(); ++at) {
    const TypeId part =
        IsVector(type) ? ShapedLike(ScalarOf(type), arguments[at].type) : c.types.Part(type, at);
    if (!Convert(c, arguments[at], part)) return false;
  }
  return true;
}

// The value if each argument is a constant that is a whole part, or a matrix's scalar. Else none.
// Tables of constants can be long, and have nothing to fold.
ValueId Assemble(Context& c, TypeId type, std::span<const Operand> arguments) {
  const Type whole = c.types[type];
  const bool by_scalars = whole.kind == TypeKind::kMatrix && IsScalar(arguments[0].type);
  if (c.unevaluated || (!by_scalars && arguments.size() != whole.count)) return {};
  ValueId* const parts = c.RoomForOperands(arguments.size());
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (!arguments[at].is_constant()) return {};
    parts[at] = ValueOf(c, arguments[at]);
  }
  const size_t rows = by_scalars ? LanesOf(whole.element) : 0;
  for (uint32_t column = 0; by_scalars && column < whole.count; ++column) {
    parts[column] = c.module.Composite(whole.element, {parts + (column * rows), rows});
  }
  return c.module.Composite(type, {parts, whole.count});
}

}  // namespace

bool Construct(Context& c, Operand& callee, std::span<Operand> arguments) {
  const uint32_t offset = callee.offset;
  const bool infers = callee.kind == Operand::Kind::kGenerator;
  const TypeId type = infers ? InferType(c, callee, arguments) : callee.type;
  if (!type) {
    return c.Fail(offset, "cannot make '{}' from ({})", GeneratorOf(callee).name,
                  TypesText(c, arguments));
  }
  if (!c.types.layout(type).constructible) {
    return c.Fail(offset, "{} has no constructor", TypeText(c, type));
  }
  if (arguments.empty()) {
    if (IsVector(type)) c.empty_vectors.push_back({offset, ScalarOf(type) == kBool});
    callee = Operand::Value(type, c.module.Zero(type), Phase::kConstant, offset);
    return true;
  }
  if (arguments.size() == 1 && HaveOneShape(c.types, type, arguments[0].type)) {
    if (type != arguments[0].type) return Apply(c, {Op::kConvert, type, offset}, arguments, callee);
    callee = Operand::Value(type, arguments[0].value, arguments[0].phase, offset);
    return true;
  }
  // naga 27 converts the scalar of a splat, as in `vec2f(count)`.
  if (c.consumer.has_wgpu_wgsl && arguments.size() == 1 && IsVector(type) &&
      IsScalar(arguments[0].type) && !IsConvertible(c.types, arguments[0].type, ScalarOf(type)) &&
      !Apply(c, {Op::kConvert, ScalarOf(type), offset}, arguments, arguments[0])) {
    return false;
  }
  if (!FillsExactly(c.types, type, arguments)) {
    return c.Fail(offset, "cannot make {} from ({})", TypeText(c, type), TypesText(c, arguments));
  }
  if (!ConvertArguments(c, type, arguments)) return false;
  const ValueId constant = Assemble(c, type, arguments);
  if (!constant) return Apply(c, {Op::kConstruct, type, offset}, arguments, callee);
  callee = Operand::Value(type, constant, Phase::kConstant, offset);
  return true;
}

}  // namespace loopguard::wgsl
