#include "src/reader/wgsl/values.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "src/ir/fold/fold.h"
#include "src/ir/types/floats.h"
#include "src/ir/types/type_rules.h"
#include "src/support/labels.h"
#include "src/support/status_macros.h"

namespace loopguard::wgsl {
namespace {

bool IsScalarConvertible(TypeId from, TypeId to) {
  return from == to || (from == kAbstractInt && to != kBool) ||
         (from == kAbstractFloat && (to == kF32 || to == kF16 || to == kF64));
}

// The only abstract structures are the results of `frexp` and `modf`, whose first member has the
// argument's type.
Op MakerOf(const Struct& result) {
  if (result.name.starts_with("__frexp")) return Op::kFrexp;
  return result.name.starts_with("__modf") ? Op::kModf : Op::kNone;
}

TypeId ConcreteLanes(TypeId type) {
  return ShapedLike(ScalarOf(type) == kAbstractInt ? kI32 : kF32, type);
}

// naga rounds a number just past the largest float of `type` down to it, as in `3.40282347e38`.
// This is `value` with such lanes rounded, and none unless it is a scalar or vector of floats.
ValueId RoundedToLargest(Module& module, ValueId value, TypeId type) {
  const TypeId from = module.type_of(value);
  if (!IsScalarOrVector(from) || ScalarOf(from) != kAbstractFloat) return {};
  const double largest = ScalarOf(type) == kF16 ? kLargestHalf : FLT_MAX;
  const double half_step = ScalarOf(type) == kF16 ? 0x1p4 : 0x1p103;
  std::array<ValueId, 4> lanes;
  for (uint32_t at = 0; at < LanesOf(from); ++at) {
    const double lane = module.float_value(IsScalar(from) ? value : module.part(value, at));
    const bool is_near = std::abs(lane) < largest + half_step;
    lanes[at] = module.Float(kAbstractFloat, is_near ? std::clamp(lane, -largest, largest) : lane);
  }
  return IsScalar(from) ? lanes[0] : module.Composite(from, {lanes.data(), LanesOf(from)});
}

// Whether naga leaves to run time what WGSL would fail to fold, such as the bits of an infinity.
bool MayRunInstead(const Context& c, const Operation& operation, Values operands) {
  const auto is_abstract = [&](ValueId value) {
    return c.types.layout(c.module.type_of(value)).abstract;
  };
  return c.consumer.has_wgpu_wgsl && c.in_function && Has(operation.op, kBuiltin) &&
         std::none_of(operands.begin(), operands.end(), is_abstract) &&
         !Fold(c.module, operation.op, operation.type, operands, operation.aux).ok();
}

// Returns none after an error.
ValueId FoldOrFail(Context& c, const Operation& operation, Values operands) {
  if (c.unevaluated) return c.module.Zero(operation.type);
  const absl::StatusOr<ValueId> folded =
      Fold(c.module, operation.op, operation.type, operands, operation.aux);
  if (folded.ok()) return *folded;
  if (c.consumer.has_wgpu_wgsl && operation.op == Op::kConvert) {
    const ValueId rounded = RoundedToLargest(c.module, operands[0], operation.type);
    if (rounded && rounded != operands[0]) return FoldOrFail(c, operation, {&rounded, 1});
  }
  c.Fail(operation.offset, "{}", MessageOf(folded.status()));
  return {};
}

// Converts each array once, however many uses it has and however many others it is part of.
// Recurs once for each level of the type.
ValueId ConvertArray(Context& c, ValueId from, TypeId type, uint32_t offset) {
  if (const auto known = c.converted_arrays.find({from, type}); known != c.converted_arrays.end()) {
    return known->second;
  }
  const TypeId element = c.types[type].element;
  ValueId converted;
  if (c.types[element].kind == TypeKind::kArray) {
    std::vector<ValueId> parts(c.module.operands(from).begin(), c.module.operands(from).end());
    for (ValueId& part : parts) {
      part = ConvertArray(c, part, element, offset);
      if (!part) return {};
    }
    converted = c.module.Composite(type, parts);
  } else {
    converted = FoldOrFail(c, {Op::kConvert, type, offset}, {&from, 1});
  }
  if (converted && !c.module.name(from).empty()) c.module.SetName(converted, c.module.name(from));
  return c.converted_arrays[{from, type}] = converted;
}

}  // namespace

std::string TypeText(const Context& c, TypeId type) {
  constexpr size_t kMostShownBytes = 1024;
  return Abridged(c.types.Name(type), kMostShownBytes);
}

std::string TypesText(const Context& c, std::span<const Operand> values) {
  constexpr size_t kMostShown = 16;
  const std::string text = absl::StrJoin(
      values.first(std::min(values.size(), kMostShown)), ", ",
      [&](std::string* out, const Operand& value) { *out += TypeText(c, value.type); });
  return values.size() > kMostShown ? text + ", ..." : text;
}

std::string Describe(const Context& c, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::kValue: return fmt::format("a value of type {}", TypeText(c, operand.type));
    case Operand::Kind::kReference:
      return fmt::format("a variable of type {}", TypeText(c, operand.type));
    case Operand::Kind::kType: return fmt::format("the type {}", TypeText(c, operand.type));
    case Operand::Kind::kUnknownGenerator:
    case Operand::Kind::kGenerator: return "a type without its template arguments";
    case Operand::Kind::kFunction:
    case Operand::Kind::kUnknownFunction:
    case Operand::Kind::kBuiltin: return "a function";
    case Operand::Kind::kEnumerant: return fmt::format("'{}'", c.Text(operand.id));
    default: return "a call that returns nothing";
  }
}

bool IsHandle(const Type& type) {
  return type.kind == TypeKind::kTexture || type.kind == TypeKind::kSampler ||
         type.kind == TypeKind::kComparisonSampler || type.kind == TypeKind::kUnknownHandle;
}

bool IsConvertible(const Types& types, TypeId from, TypeId to) {
  while (!IsScalarOrVector(from) && from != to) {
    const Type& a = types[from];
    const Type& b = types[to];
    if (!types.layout(from).abstract || a.kind != b.kind || a.count != b.count) return false;
    if (a.kind == TypeKind::kStruct &&
        MakerOf(types.structure(from)) != MakerOf(types.structure(to))) {
      return false;
    }
    from = types.Part(from, 0);
    to = types.Part(to, 0);
  }
  return from == to || (IsScalarOrVector(to) && LanesOf(from) == LanesOf(to) &&
                        IsScalarConvertible(ScalarOf(from), ScalarOf(to)));
}

TypeId CommonType(const Types& types, TypeId a, TypeId b) {
  if (!a || !b) return {};
  if (IsConvertible(types, a, b)) return b;
  return IsConvertible(types, b, a) ? a : TypeId();
}

// Recurs once for each level of an abstract type, which kMaxTypeDepth bounds.
TypeId ConcreteType(Types& types, TypeId type) {
  if (IsScalarOrVector(type)) return ConcreteLanes(type);
  Type composite = types[type];
  if (composite.kind == TypeKind::kStruct) {
    std::array<TypeId, 1> argument = {ConcreteLanes(types.Part(type, 0))};
    return ResolveOverload(types, MakerOf(types.structure(type)), argument);
  }
  composite.element = ConcreteType(types, composite.element);
  return types.Intern(composite);
}

[[gnu::noinline]] bool FoldConversion(Context& c, Operand& value, TypeId type) {
  const ValueId from = ValueOf(c, value);
  value.value = c.types[type].kind == TypeKind::kArray && !c.unevaluated
                    ? ConvertArray(c, from, type, value.offset)
                    : FoldOrFail(c, {Op::kConvert, type, value.offset}, {&from, 1});
  value.type = type;
  return static_cast<bool>(value.value);
}

[[gnu::noinline]] bool ConcretizeAbstract(Context& c, Operand& value) {
  return ConvertAbstract(c, value,
                         value.type == kAbstractInt ? kI32 : ConcreteType(c.types, value.type));
}

[[gnu::noinline]] bool ConvertOther(Context& c, Operand& value, TypeId type) {
  if (IsConvertible(c.types, value.type, type)) return ConvertAbstract(c, value, type);
  return c.Fail(value.offset, "expected {}, found {}", TypeText(c, type), TypeText(c, value.type));
}

Phase LatestPhase(std::span<const Operand> values) {
  Phase phase = Phase::kConstant;
  for (const Operand& value : values) phase = std::max(phase, value.phase);
  return phase;
}

bool Apply(Context& c, const Operation& operation, std::span<const Operand> arguments,
           Operand& result) {
  Phase phase = Has(operation.op, kConst) ? Phase::kConstant : Phase::kRuntime;
  ValueId* const operands = c.RoomForOperands(arguments.size());
  ValueId* next = operands;
  for (const Operand& argument : arguments) {
    *next++ = ValueOf(c, argument);
    phase = std::max(phase, argument.phase);
  }
  const Values values(operands, arguments.size());
  if (phase == Phase::kConstant && MayRunInstead(c, operation, values)) phase = Phase::kRuntime;
  const ValueId value = phase == Phase::kConstant
                            ? FoldOrFail(c, operation, values)
                            : c.code.Emit(operation.op, operation.type, values, operation.aux);
  result = Operand::Value(operation.type, value, phase, result.offset);
  return value || phase != Phase::kConstant;
}

}  // namespace loopguard::wgsl
