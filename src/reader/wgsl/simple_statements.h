#pragma once

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"

namespace loopguard::wgsl {

// Checks and emits a statement that has no part in control flow.
bool ReadSimpleStatement(Context& c, Evaluator& evaluator, const Stmt& stmt);

// Adds a name to the innermost scope.
bool DeclareLocal(Context& c, Name name, const Operand& meaning);

}  // namespace loopguard::wgsl
