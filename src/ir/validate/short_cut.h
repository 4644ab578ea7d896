// The validator's inner loop. It accepts runs of the most common instructions and never refuses: it
// stops at the first that it is unsure of, which the full rules then judge.
#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/ir/validate/control.h"
#include "src/ir/validate/values.h"

namespace loopguard::validator {

// Between two instructions of the innermost open block. `next` is not checked yet.
struct Place {
  InstId previous;
  InstId next;
};

// Moves `place` on in a function, into and out of nested blocks, and keeps the two tables in step.
// Returns true if it has reached the function's end. Type ids must fit SmallType.
bool TakeShortCut(ValueTable& values, ControlChecker& control, Place& place);
// The same in the root block, whose end it leaves to the caller.
void TakeShortCutInRoot(ValueTable& values, ControlChecker& control, Place& place);

// `Validate` without the short cut, for the test that the two agree.
absl::Status ValidateInFull(const Module& module);

}  // namespace loopguard::validator
