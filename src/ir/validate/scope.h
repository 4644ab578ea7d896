// The values that are in scope at one point of the validator's walk.
#pragma once

#include <algorithm>
#include <cstdint>

#include "loopguard/ir/module.h"

namespace loopguard::validator {

// A type's id in half the space. Larger ids are cut down to the largest.
using SmallType = uint16_t;
inline constexpr uint32_t kSmallTypeBound = UINT16_MAX;

// It does not own its tables, so that a loop can work on a copy in registers and then put that
// back.
class Scope {
 public:
  // Values leave scope in the opposite order, back to a mark.
  using Mark = uint32_t*;

  // Both tables have a slot for each value, which is enough for the stack as none is defined twice.
  Scope(const Module& module, SmallType* zeroed, Mark stack)
      : insts_(&module[InstId()]), types_(zeroed), top_(stack), bound_(module.inst_bound()) {}

  // These two take any number, and the others only a value that exists.
  bool Exists(ValueId value) const { return value.index < bound_; }
  // None unless the value is in scope.
  TypeId TypeOf(ValueId value) const {
    if (!Exists(value)) [[unlikely]]
      return {};
    return TypeId(types_[value.index]);
  }

  const Inst& operator[](ValueId value) const { return insts_[value.index]; }

  // A constant stays in scope for good.
  void Admit(ValueId constant, SmallType type) { types_[constant.index] = type; }
  void Admit(ValueId constant) { Admit(constant, SmallTypeOf(constant)); }
  void Define(ValueId value, SmallType type) {
    types_[value.index] = type;
    *top_++ = value.index;
  }
  void Define(ValueId value) { Define(value, SmallTypeOf(value)); }

  Mark mark() const { return top_; }
  void ForgetSince(Mark mark) {
    for (Mark at = mark; at != top_; ++at) types_[*at] = 0;
    top_ = mark;
  }

 private:
  SmallType SmallTypeOf(ValueId value) const {
    return std::min(insts_[value.index].type.index, kSmallTypeBound);
  }

  const Inst* insts_;
  SmallType* types_;
  Mark top_;
  uint32_t bound_;
};

}  // namespace loopguard::validator
