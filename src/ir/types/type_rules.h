// The types that each operator and builtin function takes and gives, as ops.inc declares them.
#pragma once

#include <span>

#include "loopguard/ir/op.h"
#include "loopguard/ir/type.h"
#include "src/ir/types/op_table.h"

namespace loopguard {

inline constexpr size_t kMaxOverloadOperands = 8;

// Picks the overload of an operator or builtin function by WGSL's rules, and returns its result:
// kVoid if it yields nothing, and none if no overload fits. Each abstract type in `operands` is
// replaced by its parameter's type, which stays abstract only if `keep_abstract` allows: that is
// for operands that are all constant. Not for operations whose result type is given, such as
// `bitcast`.
TypeId ResolveOverload(Types& types, Op op, std::span<TypeId> operands, bool keep_abstract = false);

// An overload whose operands are all of one concrete scalar or vector type, such as "TT:T". Nearly
// all code uses these, so callers in a hurry try it before the general rule.
struct UniformOverload {
  bool Takes(TypeId type) const { return type.index < 64 && ((types >> type.index) & 1) != 0; }
  TypeId Result(TypeId type) const { return TypeId((type.index & keep) | set); }

  // The type that stands for two operands: their own, or the vector's beside its scalar. Else none.
  TypeId Join(TypeId a, TypeId b) const {
    if (a == b) return a;
    const TypeId wider = a < b ? b : a;
    return mixes_scalars && (a < b ? a : b) == ScalarOf(wider) ? wider : TypeId();
  }

  uint64_t types = 0;  // One bit for each type id; none if the operation has no such overload.
  uint8_t arity = 0;
  bool mixes_scalars = false;  // It also has "VS:V" and "SV:V".
  uint8_t keep = 0;  // The bits that the result's id shares with the operands', and its others.
  uint8_t set = 0;
};

extern const OpTable<UniformOverload> kUniformOverloads;

// The result of the uniform overload of `op`, or none if that does not take these types.
[[gnu::always_inline]] inline TypeId ResolveUniform(Op op, std::span<const TypeId> operands) {
  const UniformOverload& uniform = kUniformOverloads[op];
  if (operands.empty() || operands.size() != uniform.arity) return {};
  const TypeId type = uniform.Join(operands[0], operands.back());
  const bool fits = uniform.Takes(type) && (operands.size() < 3 || operands[1] == type);
  return fits ? uniform.Result(type) : TypeId();
}

// HasOverload, by matching the types against each overload in the signature of `op`.
bool MatchesSignature(const Types& types, Op op, std::span<const TypeId> operands, TypeId result);

// Whether an overload of `op` takes these types, which are concrete, and gives `result`.
[[gnu::always_inline]] inline bool HasOverload(const Types& types, Op op,
                                               std::span<const TypeId> operands, TypeId result) {
  if (const TypeId uniform = ResolveUniform(op, operands)) return uniform == result;
  return MatchesSignature(types, op, operands, result);
}

}  // namespace loopguard
