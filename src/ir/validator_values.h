// The validator's knowledge of types and values: which are well formed, and which are in scope.
#pragma once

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
};

class ValueTable {
 public:
  ValueTable(const Module& module, Capabilities capabilities, Fault& fault);

  // `type` may be any number.
  bool Allows(TypeId type, uint8_t uses) const {
    return type.index < type_bound_ && (uses_[type.index] & uses) != 0;
  }

  // Checks that `value`, which may be any number, can be an operand here.
  bool Use(ValueId value) {
    return (value.index < value_bound_ && visible_[value.index]) || UseForTheFirstTime(value);
  }
  // For a value that `Use` has accepted.
  TypeId TypeOf(ValueId value) const { return visible_[value.index]; }

  void Define(ValueId value, TypeId type) {
    visible_[value.index] = type;
    defined_[defined_count_++] = value;
  }
  // Values leave scope in the opposite order, back to a mark.
  uint32_t Mark() const { return defined_count_; }
  void ForgetSince(uint32_t mark) {
    for (uint32_t at = mark, end = defined_count_; at < end; ++at)
      visible_[defined_[at].index] = {};
    defined_count_ = mark;
  }

 private:
  uint8_t UsesOf(TypeId id) const;
  uint8_t UsesOfPointer(const Type& pointer) const;
  uint8_t UsesOfStruct(TypeId id) const;
  bool IsSize(ValueId size) const;
  bool IsTexture(const Type& texture) const;

  bool UseForTheFirstTime(ValueId value);
  bool CheckLeaf(ValueId value, const Inst& constant);
  bool CheckComposite(ValueId whole);

  const Module& module_;
  const Types& types_;
  Capabilities capabilities_;
  Fault& fault_;
  bool is_wgsl_;
  uint32_t type_bound_;
  uint32_t value_bound_;
  uint32_t defined_count_ = 0;
  std::vector<uint8_t> uses_;
  std::vector<TypeId> visible_;   // A value's type while it is in scope, and otherwise none.
  std::vector<ValueId> defined_;  // No value is defined twice, so one slot for each is enough.
  std::vector<ValueId> pending_;
};

}  // namespace loopguard::validator
