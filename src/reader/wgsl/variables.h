// The declarations that give a name to data, at module scope and in functions.
#pragma once

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"

namespace loopguard::wgsl {

// Checks and emits a `const`, `override`, `let` or `var`, and gives the `meaning` of its name.
bool ReadVariable(Context& c, Evaluator& evaluator, TokenKind keyword, const Variable& variable,
                  Operand& meaning);

bool CheckAssertion(Context& c, Evaluator& evaluator, Expr condition);

}  // namespace loopguard::wgsl
