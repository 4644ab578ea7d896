#include "loopguard/ir/builder.h"

#include <array>

#include "src/ir/types/type_rules.h"

namespace loopguard {

ValueId Builder::Apply(Op op, ValueList operands) {
  const Values values = operands.span();
  std::array<TypeId, kMaxOverloadOperands> types;
  TypeId result;
  if (values.size() <= types.size()) {
    for (size_t at = 0; at < values.size(); ++at) types[at] = module().type_of(values[at]);
    result = ResolveOverload(module().types(), op, {types.data(), values.size()});
  }
  return Emit(op, result ? result : kVoid, operands);
}

InstId Builder::Builtin(const UnknownName& name, TypeId type, ValueList operands, Op effects) {
  const Op op = FindOp(name.word).value_or(Op::kNone);
  if (!Has(op, kBuiltin)) return Unknown(name, type, operands, effects);
  std::vector<TypeId> types;
  for (const ValueId operand : operands.span()) types.push_back(module().type_of(operand));
  const bool fits = op == Op::kBitcast || MatchesSignature(module().types(), op, types, type);
  return fits ? Emit(op, type, operands) : Unknown(name, type, operands, UnknownLike(op));
}

FunctionId Builder::StartFunction(std::string_view name, TypeId return_type) {
  const FunctionId function = module().AddFunction(name, return_type);
  AtEnd(module()[function].body);
  return function;
}

ValueId Builder::Param(std::string_view name, TypeId type, const Attributes& attributes) {
  const FunctionId function = module()[block()].function;
  LOOPGUARD_CHECK(function);
  const ValueId param = module().AddParam(module()[function].body, type);
  module().SetAttributes(param, attributes);
  return Named(name, param);
}

ValueId Builder::Global(std::string_view name, AddressSpace space, TypeId type, Access access,
                        const Attributes& attributes) {
  ValueId var;
  In(Module::root(), [&] { var = Emit(Op::kVar, module().types().Pointer(space, type, access)); });
  module().SetAttributes(var, attributes);
  return Named(name, var);
}

ValueId Builder::Override(std::string_view name, TypeId type, ValueId initializer) {
  ValueId value;
  In(Module::root(), [&] { value = Emit(Op::kOverride, type); });
  if (initializer) module().AddOperand(value, initializer);
  return Named(name, value);
}

ValueId Builder::Var(std::string_view name, TypeId type) {
  return Named(name, Emit(Op::kVar, module().types().Pointer(AddressSpace::kFunction, type)));
}

ValueId Builder::Var(std::string_view name, ValueId initializer) {
  const ValueId var = Var(name, module().type_of(initializer));
  module().AddOperand(var, initializer);
  return var;
}

ValueId Builder::Let(std::string_view name, ValueId value) {
  return Named(name, Emit(Op::kLet, module().type_of(value), {value}));
}

ValueId Builder::Swizzle(ValueId vector, std::initializer_list<uint32_t> lanes) {
  LOOPGUARD_CHECK(lanes.size() >= 1 && lanes.size() <= 4);
  Lanes picked;
  uint32_t count = 0;
  for (const uint32_t lane : lanes) {
    LOOPGUARD_CHECK(lane < 4);
    picked.Set(count++, lane);
  }
  const TypeId type = module().type_of(vector);
  return Emit(Op::kSwizzle, IsVector(type) ? VectorOf(ScalarOf(type), count) : kVoid, {vector},
              picked.packed);
}

ValueId Builder::Part(ValueId base, ValueList indices) {
  Types& types = module().types();
  const Type whole = module().type_info(base);
  const bool is_pointer = whole.kind == TypeKind::kPointer;
  TypeId type = is_pointer ? whole.element : module().type_of(base);
  std::vector<ValueId> operands = {base};
  for (const ValueId index : indices.span()) {
    const bool known = module().IsConstant(index);
    type = types.Part(type, known ? static_cast<uint32_t>(module().bits(index)) : UINT32_MAX);
    operands.push_back(index);
  }
  if (type && is_pointer) type = types.Pointer(whole.space, type, whole.access);
  return Emit(Op::kAccess, type ? type : kVoid, operands);
}

InstId Builder::Exit(const ControlView& control, ValueList results) {
  Op exit = Op::kExitLoop;
  if (control.op() == Op::kIf) exit = Op::kExitIf;
  if (control.op() == Op::kSwitch) exit = Op::kExitSwitch;
  return Emit(exit, kVoid, results, control.id().index);
}

InstId Builder::BreakIf(const LoopView& loop, ValueId condition, ValueList next,
                        ValueList results) {
  std::vector<ValueId> operands = {condition};
  operands.insert(operands.end(), next.span().begin(), next.span().end());
  operands.insert(operands.end(), results.span().begin(), results.span().end());
  return Emit(Op::kBreakIf, kVoid, operands, loop.id().index);
}

}  // namespace loopguard
