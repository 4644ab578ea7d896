// Operations on values: WGSL's automatic conversions, and folding or emitting an operation.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "loopguard/ir/op.h"
#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

// A type, or the types of `values` with commas, for a message.
std::string TypeText(const Context& c, TypeId type);
std::string TypesText(const Context& c, std::span<const Operand> values);
// What kind of thing `operand` is, for a message.
std::string Describe(const Context& c, const Operand& operand);

// The enumerant that `operand` names. `what` is its kind, for a message.
template <typename Enum>
std::optional<Enum> AsEnumerant(Context& c, const Operand& operand, std::string_view what) {
  std::optional<Enum> value;
  if (operand.kind == Operand::Kind::kEnumerant) value = FromSpelling<Enum>(c.Text(operand.id));
  if (!value) c.Fail(operand.offset, "expected {}, found {}", what, Describe(c, operand));
  return value;
}

inline bool IsInteger(TypeId type) { return type == kI32 || type == kU32 || type == kAbstractInt; }
// With wgpu's other widths.
inline bool IsAnyInteger(TypeId type) {
  return IsInteger(type) || (IsScalar(type) && type >= kI8 && type <= kU64);
}
bool IsHandle(const Type& type);

// Whether `type` is an atomic that may be read and assigned like a number, as naga allows.
inline bool IsBareAtomic(const Context& c, TypeId type) {
  return c.consumer.has_wgpu_wgsl && c.types[type].kind == TypeKind::kAtomic;
}

// Whether a value of type `from` may stand where `to` is expected.
bool IsConvertible(const Types& types, TypeId from, TypeId to);
// Of `a` and `b`, the one that the other converts to, or none. Either may be none.
TypeId CommonType(const Types& types, TypeId a, TypeId b);

// The value of an operand, which may still be a literal.
inline ValueId ValueOf(Context& c, const Operand& value) {
  if (!value.is_literal()) return value.value;
  const Number& number = c.syntax.numbers[value.id];
  return number.is_float() ? c.module.Float(kAbstractFloat, number.real())
                           : c.module.Int(kAbstractInt, number.bits);
}

// Converts any value that IsConvertible, by the folder.
bool FoldConversion(Context& c, Operand& value, TypeId type);

// The usual conversions of a literal. None leaves the rest, and all errors, to the folder.
LOOPGUARD_INLINE ValueId LiteralAs(Context& c, const Number& number, TypeId type) {
  if (type == kF32) {
    const double real = number.is_float() ? number.real() : static_cast<double>(number.integer());
    return std::abs(real) <= FLT_MAX ? c.module.F32(static_cast<float>(real)) : ValueId();
  }
  if (type != kI32 && type != kU32) return {};
  const uint64_t largest = type == kI32 ? INT32_MAX : UINT32_MAX;
  return number.bits <= largest ? c.Int32(type, number.bits) : ValueId();
}

// Converts a value that IsConvertible.
LOOPGUARD_INLINE bool ConvertAbstract(Context& c, Operand& value, TypeId type) {
  if (value.is_literal()) {
    if (const ValueId literal = LiteralAs(c, c.syntax.numbers[value.id], type)) {
      value.value = literal;
      value.type = type;
      return true;
    }
  }
  return FoldConversion(c, value, type);
}

// Converts a value of another type, or fails.
bool ConvertOther(Context& c, Operand& value, TypeId type);

// Makes `value` one of `type`, if WGSL does so without being asked.
LOOPGUARD_INLINE bool Convert(Context& c, Operand& value, TypeId type) {
  if (value.type == type) return true;
  const bool is_usual = value.type == kAbstractFloat && type == kF32;
  return is_usual ? ConvertAbstract(c, value, kF32) : ConvertOther(c, value, type);
}

// The type that an abstract one has by default.
TypeId ConcreteType(Types& types, TypeId type);

bool ConcretizeAbstract(Context& c, Operand& value);

inline bool Concretize(Context& c, Operand& value) {
  return !c.types.layout(value.type).abstract || ConcretizeAbstract(c, value);
}

// Fails unless `value` is known by `phase`. `what` names it in the message.
inline bool RequirePhase(Context& c, const Operand& value, Phase phase, std::string_view what) {
  return value.phase <= phase || c.Fail(value.offset, "{} must be a constant{} expression", what,
                                        phase == Phase::kOverride ? " or override" : "");
}

// The latest phase of any of `values`.
Phase LatestPhase(std::span<const Operand> values);

struct Operation {
  Op op;
  TypeId type;
  uint32_t offset;  // Of the operator or the callee, for errors.
  uint32_t aux = 0;
};

// Folds the operation if WGSL evaluates it with the shader, and else emits it. `result` may be one
// of `arguments`, and keeps its offset.
bool Apply(Context& c, const Operation& operation, std::span<const Operand> arguments,
           Operand& result);

}  // namespace loopguard::wgsl
