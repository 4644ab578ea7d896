#pragma once

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"
#include "src/reader/wgsl/variables.h"

namespace loopguard::wgsl {

// `a = b`, `a += b` or `a++`.
bool ReadAssignment(Context& c, Evaluator& evaluator, const Stmt& stmt);
bool ReadOtherSimpleStatement(Context& c, Evaluator& evaluator, const Stmt& stmt);

// Checks and emits a statement that has no part in control flow.
inline bool ReadSimpleStatement(Context& c, Evaluator& evaluator, const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::kDeclaration:
      return ReadLocal(c, evaluator, stmt.op, c.syntax.variables[stmt.variable]);
    case StmtKind::kAssign:
    case StmtKind::kIncrement: return ReadAssignment(c, evaluator, stmt);
    default: return ReadOtherSimpleStatement(c, evaluator, stmt);
  }
}

}  // namespace loopguard::wgsl
