// The declarations that give a name to data, at module scope and in functions.
#pragma once

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"

namespace loopguard::wgsl {

// Checks and emits a `const`, `override` or `var`, and gives the `meaning` of its name.
bool ReadVariable(Context& c, Evaluator& evaluator, TokenKind keyword, const Variable& variable,
                  Operand& meaning);

// The same for a `const`, `let` or `var` in a function, whose name it declares.
bool ReadLocal(Context& c, Evaluator& evaluator, TokenKind keyword, const Variable& variable);
// Adds a name to the innermost scope.
bool DeclareLocal(Context& c, Name name, const Operand& meaning);

bool CheckAssertion(Context& c, Evaluator& evaluator, Expr condition);

}  // namespace loopguard::wgsl
