// The validator's knowledge of types and values: which are well formed, and which are in scope.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "loopguard/ir/module.h"
#include "loopguard/ir/validator.h"
#include "src/ir/validator_rules.h"

namespace loopguard::validator {

// What a type may be used for. One that is malformed, and `void`, have none of these.
enum TypeUse : uint8_t {
  kAsValue = 1 << 0,   // The type of an SSA value, and so of a function's parameter.
  kAsData = 1 << 1,    // Part of a composite, or the contents of memory.
  kAsPlain = 1 << 2,   // Stored, returned, and carried by jumps.
  kAsHandle = 1 << 3,  // A texture or a sampler.
  kAsPointee = 1 << 4,
  kAsNumber = 1 << 5,  // A scalar or vector for arithmetic.
  kAsSource = 1 << 6,  // A pointer to load from.
  kAsTarget = 1 << 7,  // A pointer to store to.
};

// A type's uses, and the fields that the most common instructions ask about.
struct TypeFacts {
  TypeId element = {};
  uint8_t uses = 0;
  TypeKind kind = TypeKind::kVoid;  // Only if it has uses. Of the scalars, only integers have one.
  AddressSpace space = {};
  Access access = {};
};

// Whether this is a sound i32, u32 or f32 constant, as nearly all constants are.
[[gnu::always_inline]] inline bool IsGoodWord(const Inst& constant) {
  const auto bits = std::bit_cast<uint64_t>(constant.slots);
  if (constant.op != Op::kConstant || constant.inline_count != 0) return false;
  if (constant.type == kU32 || constant.type == kI32) return bits <= UINT32_MAX;
  const auto real = std::bit_cast<double>(bits);
  return constant.type == kF32 && std::abs(real) <= FLT_MAX && static_cast<float>(real) == real;
}

// A type's id in half the space. The short cut is only for modules whose ids all fit.
using SmallType = uint16_t;

class ValueTable {
 public:
  ValueTable(const Module& module, Capabilities capabilities, Fault& fault);

  // `type` may be any number.
  bool Allows(TypeId type, uint8_t uses) const {
    return type.index < type_bound_ && (facts_[type.index].uses & uses) != 0;
  }

  // Checks that `value`, which may be any number, can be an operand here.
  bool Use(ValueId value) {
    if (value.index < value_bound_ && visible_[value.index]) [[likely]]
      return true;
    return UseForTheFirstTime(value);
  }

  // For a value that is no constant, and whose id is sound.
  bool IsVisible(ValueId value) const { return visible_[value.index] != 0; }

  void Define(ValueId value) {
    visible_[value.index] = Shrink(module_.type_of(value));
    *top_++ = value.index;
  }
  // Values leave scope in the opposite order, back to a mark.
  using Mark = uint32_t*;
  Mark mark() const { return top_; }
  void ForgetSince(Mark mark) {
    for (Mark at = top_; at != mark;) visible_[*--at] = 0;
    top_ = mark;
  }

 private:
  friend class ShortCut;

  static SmallType Shrink(TypeId type) { return std::min<uint32_t>(type.index, UINT16_MAX); }
  bool Admit(ValueId constant) {
    visible_[constant.index] = Shrink(module_.type_of(constant));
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
  bool CheckParts(const Inst& whole, Values parts);

  const Module& module_;
  const Types& types_;
  Capabilities capabilities_;
  Fault& fault_;
  bool is_wgsl_;
  uint32_t type_bound_;
  uint32_t value_bound_;
  std::vector<TypeFacts> facts_;
  std::vector<SmallType> visible_;  // A value's type while it is in scope, and otherwise 0.
  // A stack of the visible values. None is defined twice, so one slot for each is enough.
  std::unique_ptr<uint32_t[]> defined_;
  Mark top_;
  std::vector<ValueId> pending_;
};

}  // namespace loopguard::validator
