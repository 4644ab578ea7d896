#pragma once

#include <cstdint>

#include "loopguard/ir/attributes.h"
#include "loopguard/ir/id.h"

namespace loopguard::wgsl {

// When a value is known, from earliest to latest.
enum class Phase : uint8_t { kConstant, kOverride, kRuntime };

// What a name or an expression stands for.
struct Operand {
  enum class Kind : uint8_t {
    kUnbound,  // A name that has not been looked up.
    kValue,
    kReference,
    kType,
    kGenerator,         // A type that still needs template arguments. `id` says which.
    kFunction,          // `id` is its FunctionId.
    kBuiltin,           // `id` is its Op, and `type` its template argument, if any.
    kUnknownGenerator,  // These two are wgpu's, and otherwise like kGenerator and kBuiltin.
    kUnknownFunction,
    kEnumerant,  // `id` is its symbol.
    kNothing,    // A call of a function without a result.
    kSkipped,    // A declaration that a `continue` jumps over.
  };

  static constexpr Operand Value(TypeId type, ValueId value, Phase phase, uint32_t offset = 0) {
    return {.kind = Kind::kValue, .phase = phase, .type = type, .value = value, .offset = offset};
  }
  static Operand OfType(TypeId type) { return {.kind = Kind::kType, .type = type}; }
  static Operand Reference(AddressSpace space, TypeId stored, Access access, ValueId pointer) {
    return {.kind = Kind::kReference,
            .space = space,
            .access = access,
            .type = stored,
            .value = pointer};
  }

  bool is_constant() const { return phase == Phase::kConstant; }
  // Nearly every abstract literal is converted at once, so it becomes a constant only then. Until
  // that time `id` is the index of its Number.
  bool is_literal() const { return !value && is_constant(); }

  Kind kind = Kind::kUnbound;
  Phase phase = Phase::kRuntime;
  bool must_use = false;  // Of the result of a call.
  AddressSpace space = AddressSpace::kFunction;
  Access access = Access::kReadWrite;

  // A reference to lanes of a vector keeps the pointer to the whole, which has `vector_size` lanes.
  // `lane` is the index of a single lane; several are in `swizzle`, packed as Lanes packs them.
  uint8_t vector_size = 0;
  uint16_t swizzle = 0;
  ValueId lane = {};

  TypeId type = {};    // For a reference, the type that a load gives.
  ValueId value = {};  // For a reference, the pointer. In unreachable code only constants have one.
  // How many operands are waiting in the Accessor to become one `access`, which replaces `value`.
  uint32_t pending = 0;
  uint32_t id = 0;
  uint32_t offset = 0;  // Where the expression starts.
};

}  // namespace loopguard::wgsl
