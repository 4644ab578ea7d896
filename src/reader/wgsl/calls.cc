#include "src/reader/wgsl/calls.h"

#include <algorithm>
#include <array>

#include "src/ir/types/type_rules.h"
#include "src/reader/wgsl/argument_checks.h"
#include "src/reader/wgsl/constructors.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/wgpu_names.h"

namespace loopguard::wgsl {
namespace {

TypeId BitcastType(Context& c, TypeId to, std::span<Operand> arguments) {
  const auto is_numeric = [](TypeId type) {
    return IsScalarOrVector(type) && ScalarOf(type) != kBool;
  };
  if (arguments.size() != 1 || !is_numeric(to) || !is_numeric(arguments[0].type)) return {};
  Operand& from = arguments[0];
  // naga 27 looks only at the scalar of the type that is named.
  if (c.consumer.has_wgpu_wgsl && IsScalar(to) && c.types[to].bits == c.types[from.type].bits &&
      !c.types.layout(from.type).abstract) {
    return ShapedLike(to, from.type);
  }
  const auto has_target_size = [&](TypeId type) {
    return c.types.layout(type).size == c.types.layout(to).size;
  };
  if (!c.types.layout(from.type).abstract) return has_target_size(from.type) ? to : TypeId();
  // An abstract integer has an overload of its own to u32, which takes values past i32's.
  if (ScalarOf(to) == kU32 && IsConvertible(c.types, from.type, to)) return to;
  for (const TypeId type : {ConcreteType(c.types, from.type), ShapedLike(kF16, from.type)}) {
    if (has_target_size(type)) return ConvertAbstract(c, from, type) ? to : TypeId();
  }
  return {};
}

TypeId BufferViewType(Context& c, Op op, TypeId view, std::span<Operand> arguments) {
  if (!view || arguments.size() != (op == Op::kBufferView ? 2U : 3U)) return {};
  const Type pointer = c.types[arguments[0].type];
  if (pointer.kind != TypeKind::kPointer || c.types[pointer.element].kind != TypeKind::kBuffer) {
    return {};
  }
  for (Operand& bytes : arguments.subspan(1)) {
    if (!IsInteger(bytes.type) || !Concretize(c, bytes)) return {};
  }
  if (!CheckBufferView(c, view, arguments)) return {};
  return c.types.Pointer(pointer.space, view, pointer.access);
}

bool CallBuiltin(Context& c, Operand& callee, std::span<Operand> arguments) {
  const auto op = static_cast<Op>(callee.id);
  Operand everyone;
  if (op == Op::kSubgroupBallot && arguments.empty() && c.consumer.has_wgpu_wgsl) {
    everyone = Operand::Value(kBool, c.module.Bool(true), Phase::kConstant);
    arguments = {&everyone, 1};
  }
  TypeId type;
  if (op == Op::kBitcast) {
    type = BitcastType(c, callee.type, arguments);
  } else if (op == Op::kBufferView || op == Op::kBufferArrayView) {
    type = BufferViewType(c, op, callee.type, arguments);
  } else {
    type = Overload(c, op, arguments);
  }
  if (!type) {
    if (c.consumer.has_wgpu_wgsl && CallUnknownAtomic(c, op, callee, arguments)) return true;
    return c.Fail(callee.offset, "no overload of '{}{}' takes ({})", Spelling(op),
                  callee.type ? fmt::format("<{}>", TypeText(c, callee.type)) : "",
                  TypesText(c, arguments));
  }
  if (!CheckArguments(c, op, arguments)) return false;
  if (!Apply(c, {op, type, callee.offset}, arguments, callee)) return false;
  callee.must_use = Has(op, kMustUse) && !c.consumer.has_wgpu_wgsl;
  return true;
}

// A pointer to a buffer may be passed as one to a buffer that is smaller, or runtime-sized.
bool IsBufferPassable(const Types& types, TypeId argument, TypeId parameter) {
  Type from = types[argument];
  const Type& to = types[parameter];
  const Type& given = types[from.element];
  const Type& wanted = types[to.element];
  from.element = to.element;
  return from == to && given.kind == TypeKind::kBuffer && wanted.kind == TypeKind::kBuffer &&
         !wanted.sized_by && wanted.count <= given.count;
}

bool CallFunction(Context& c, Operand& callee, std::span<Operand> arguments) {
  const FunctionId id(callee.id);
  const Function& function = c.module[id];
  if (function.stage != Stage::kNone) {
    return c.Fail(callee.offset, "'{}' is an entry point, and cannot be called", function.name);
  }
  if (const size_t count = c.module.params(function.body).size(); count != arguments.size()) {
    return c.Fail(callee.offset, "'{}' takes {} argument{}, not {}", function.name, count,
                  count == 1 ? "" : "s", arguments.size());
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    const TypeId type = c.module.type_of(c.module.params(function.body)[at]);
    if (arguments[at].type == type || IsBufferPassable(c.types, arguments[at].type, type)) continue;
    if (!Convert(c, arguments[at], type)) return false;
  }
  Apply(c, {Op::kCall, function.return_type, callee.offset, id.index}, arguments, callee);
  if (callee.value) c.calls.push_back({callee.value, callee.offset});
  callee.must_use = function.must_use;
  return true;
}

}  // namespace

TypeId Overload(Context& c, Op op, std::span<Operand> arguments) {
  if (arguments.size() > kMaxOverloadOperands) return {};
  std::array<TypeId, kMaxOverloadOperands> types;
  bool folds = Has(op, kConst);
  for (size_t at = 0; at < arguments.size(); ++at) {
    types[at] = arguments[at].type;
    folds &= arguments[at].is_constant();
  }
  const TypeId result = ResolveOverload(c.types, op, {types.data(), arguments.size()}, folds);
  if (!result) return {};
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at].type != types[at] && !ConvertAbstract(c, arguments[at], types[at])) return {};
  }
  return result;
}

bool Call(Context& c, Operand& callee, std::span<Operand> arguments) {
  switch (callee.kind) {
    case Operand::Kind::kType:
    case Operand::Kind::kGenerator:
      if (!Construct(c, callee, arguments)) return false;
      callee.must_use = true;
      return true;
    case Operand::Kind::kBuiltin:
      if (!CallBuiltin(c, callee, arguments)) return false;
      break;
    case Operand::Kind::kUnknownFunction:
      if (!CallUnknown(c, callee, arguments)) return false;
      break;
    case Operand::Kind::kFunction:
      if (!CallFunction(c, callee, arguments)) return false;
      break;
    default: return c.Fail(callee.offset, "cannot call {}", Describe(c, callee));
  }
  if (callee.type == kVoid) callee.kind = Operand::Kind::kNothing;
  return true;
}

}  // namespace loopguard::wgsl
