// The validator's knowledge of types and values: which are well formed, and which are in scope.
#pragma once

#include <bit>
#include <cfloat>
#include <cstdint>
#include <vector>

#include "absl/container/fixed_array.h"
#include "loopguard/ir/module.h"
#include "loopguard/ir/validator.h"
#include "src/ir/validate/rules.h"
#include "src/ir/validate/scope.h"

namespace loopguard::validator {

// What a type may be used for. One that is malformed, and `void`, have none of these.
enum TypeUse : uint8_t {
  kAsValue = 1 << 0,   // The type of an SSA value, and so of a function's parameter.
  kAsData = 1 << 1,    // Part of a composite, or the contents of memory.
  kAsPlain = 1 << 2,   // Stored, returned, and carried by jumps.
  kAsHandle = 1 << 3,  // A texture or a sampler.
  kAsPointee = 1 << 4,
  kAsSource = 1 << 5,  // A pointer to load from.
  kAsTarget = 1 << 6,  // A pointer to store to.
};

// A type's uses, and the fields that the most common instructions ask about.
struct TypeFacts {
  TypeId element = {};
  uint8_t uses = 0;
  TypeKind kind = TypeKind::kVoid;  // Only if it has uses. Of the scalars, only integers have one.
  AddressSpace space = {};
  Access access = {};
};

// Whether these are the bits of a sound i32, u32 or f32 constant, as nearly all constants are. A
// float is stored as a double. This leaves out -0 and the f32s that are subnormal.
[[gnu::always_inline]] inline bool IsGoodWord(TypeId type, uint64_t bits) {
  if (type != kF32) return bits <= UINT32_MAX && (type == kU32 || type == kI32);
  constexpr uint32_t kFractionBits = DBL_MANT_DIG - 1;
  constexpr uint64_t kExtraDigits = (uint64_t{1} << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
  const int exponent = static_cast<int>((bits << 1) >> (kFractionBits + 1)) + DBL_MIN_EXP - 1;
  if (exponent < FLT_MIN_EXP || exponent > FLT_MAX_EXP) [[unlikely]]
    return bits == 0;
  return (bits & kExtraDigits) == 0;
}

[[gnu::always_inline]] inline bool IsGoodWord(const Inst& constant) {
  return constant.op == Op::kConstant && constant.inline_count == 0 &&
         IsGoodWord(constant.type, std::bit_cast<uint64_t>(constant.slots));
}

class ValueTable {
 public:
  ValueTable(const Module& module, Capabilities capabilities, Fault& fault);

  // `type` may be any number.
  bool Allows(TypeId type, uint8_t uses) const {
    return type.index < type_bound_ && (facts_[type.index].uses & uses) != 0;
  }

  // Checks that `value`, which may be any number, can be an operand here.
  bool Use(ValueId value) { return IsVisible(value) || UseForTheFirstTime(value); }
  // A constant is not, before its first use.
  bool IsVisible(ValueId value) const { return scope_.TypeOf(value) != TypeId(); }

  Scope& scope() { return scope_; }

 private:
  friend class ShortCut;

  bool Admit(ValueId constant) {
    scope_.Admit(constant);
    return true;
  }

  uint8_t UsesOf(TypeId id) const;
  uint8_t UsesOfPointer(const Type& pointer) const;
  uint8_t UsesOfStruct(TypeId id) const;
  bool IsSize(ValueId size) const;
  bool IsTexture(const Type& texture) const;

  bool UseForTheFirstTime(ValueId value);
  bool CheckLeaf(ValueId value, const Inst& constant);
  bool CheckComposite(ValueId whole);
  bool CheckElements(Values parts, TypeId type);
  bool CheckPart(ValueId part, TypeId type);
  bool CheckParts(const Inst& whole, Values parts);

  const Module& module_;
  const Types& types_;
  Capabilities capabilities_;
  Fault& fault_;
  bool is_wgsl_;
  uint32_t type_bound_;
  // A small module's tables need no allocation.
  absl::FixedArray<TypeFacts, 128> facts_storage_;
  absl::FixedArray<SmallType, 512> visible_;
  absl::FixedArray<uint32_t, 512> defined_;
  TypeFacts* const facts_;
  Scope scope_;
  std::vector<ValueId> pending_;
};

}  // namespace loopguard::validator
