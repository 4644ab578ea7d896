// The rules for using a value as an operand: it is in scope, or it is a well-formed constant.
#pragma once

#include "src/ir/validate/state.h"

namespace loopguard::validator {

// Fails, unless `value` is a constant or `undef`. That is checked now, at its first use, and is in
// scope from then on.
bool CheckUseOutOfScope(State& state, ValueId value);

// `value` may be any number.
inline bool CheckUse(State& state, ValueId value) {
  if (state.Exists(value) && state.scope.contains(value)) [[likely]]
    return true;
  return CheckUseOutOfScope(state, value);
}

}  // namespace loopguard::validator
