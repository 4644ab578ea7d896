// Which of a module's types are well formed, and what each may be used for.
#pragma once

#include <cstdint>

#include "absl/container/fixed_array.h"
#include "loopguard/ir/module.h"
#include "loopguard/ir/validator.h"

namespace loopguard::validator {

// What a type may be used for. In WGSL, `atomic<u32>` is data and a pointee, but no value.
enum TypeUse : uint8_t {
  kAsValue = 1 << 0,    // The type of an SSA value, and so of a function's parameter.
  kAsData = 1 << 1,     // Part of a composite, or the contents of memory.
  kAsPlain = 1 << 2,    // Stored, returned, and given by a jump to its target.
  kAsHandle = 1 << 3,   // A texture or a sampler.
  kAsPointee = 1 << 4,  // What a pointer points to.
  kAsSource = 1 << 5,   // A pointer to load from.
  kAsTarget = 1 << 6,   // A pointer to store to.
};

// A type's uses, beside those fields of its Type that most instructions ask about. All are zero for
// a type without uses: `void`, an abstract type or a malformed one.
struct TypeSummary {
  bool Allows(TypeUse use) const { return (uses & use) != 0; }

  TypeId element = {};
  uint8_t uses = 0;
  TypeKind kind = TypeKind::kVoid;
  AddressSpace space = {};
  Access access = {};
};

// A front end leaves abstract types behind, so a type without uses is a fault only where it is
// used.
class TypeTable {
 public:
  TypeTable(const Module& module, Capabilities capabilities);

  // `type` may be any number.
  bool Allows(TypeId type, TypeUse use) const {
    return type.index < bound_ && (*this)[type].Allows(use);
  }
  // For a type that exists.
  const TypeSummary& operator[](TypeId type) const { return summaries_.data()[type.index]; }
  // Whether each type among them is well formed.
  bool HasArguments(const UnknownName& name) const;

 private:
  uint8_t UsesOf(TypeId id) const;
  uint8_t UsesOfPointer(const Type& pointer) const;
  uint8_t UsesOfStruct(TypeId id) const;
  bool IsUnknownType(TypeId id) const;
  bool IsSize(ValueId size) const;

  const Module& module_;
  const Types& types_;
  const Capabilities capabilities_;
  const bool is_wgsl_;
  const uint32_t bound_;
  absl::FixedArray<TypeSummary, 128> summaries_;
};

}  // namespace loopguard::validator
