#include "src/reader/wgsl/simple_statements.h"

#include <array>

#include "src/reader/wgsl/operators.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/variables.h"

namespace loopguard::wgsl {
namespace {

bool CheckWritable(Context& c, const Operand& target) {
  if (target.kind != Operand::Kind::kReference) {
    return c.Fail(target.offset, "cannot assign to {}, which is not a variable",
                  Describe(c, target));
  }
  if (target.access == Access::kRead) {
    return c.Fail(target.offset, "cannot assign to read-only memory");
  }
  return c.types.layout(target.type).constructible || IsBareAtomic(c, target.type) ||
         c.Fail(target.offset, "{} cannot be assigned as a whole", TypeText(c, target.type));
}

LOOPGUARD_INLINE bool Assign(Context& c, Accessor& accessor, const Operand& target,
                             Operand& value) {
  if (value.type != target.type && IsBareAtomic(c, target.type)) {
    return accessor.Atomically(Op::kAtomicStore, target, value, value);
  }
  return Convert(c, value, target.type) && accessor.Store(target, value.value);
}

}  // namespace

// The old value is loaded before the right side is evaluated.
bool ReadAssignment(Context& c, Evaluator& evaluator, const Stmt& stmt) {
  Accessor& accessor = evaluator.accessor();
  Operand* left = evaluator.One(stmt.first);
  if (left == nullptr || !CheckWritable(c, *left)) return false;
  accessor.Flush(*left);
  const Operand target = *left;
  if (stmt.op == TokenKind::kEqual) {
    Operand* value = evaluator.One(stmt.second);
    return value != nullptr && Assign(c, accessor, target, *value);
  }
  std::array<Operand, 2> operands = {target};
  if (!accessor.ToValue(operands[0])) return false;
  if (stmt.kind == StmtKind::kAssign) {
    const Operand* right = evaluator.One(stmt.second);
    if (right == nullptr) return false;
    operands[1] = *right;
  } else if (IsInteger(target.type)) {
    operands[1] = Operand::Value(target.type, c.Int32(target.type, 1), Phase::kConstant);
  } else if (IsAnyInteger(target.type)) {
    operands[1] = Operand::Value(target.type, c.module.Int(target.type, 1), Phase::kConstant);
  } else {
    return c.Fail(target.offset, "'{0}{0}' needs an integer, not {1}", TokenText(stmt.op),
                  TypeText(c, target.type));
  }
  return ApplyBinary(c, stmt.op, operands, stmt.offset) && Assign(c, accessor, target, operands[0]);
}

bool ReadOtherSimpleStatement(Context& c, Evaluator& evaluator, const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::kPhony: {
      const Operand* value = evaluator.One(stmt.first);
      if (value != nullptr && !value->is_constant()) c.code.Emit(Op::kPhony, kVoid, {value->value});
      return value != nullptr;
    }
    case StmtKind::kCall: {
      const Operand* result = evaluator.One(stmt.first);
      return result != nullptr &&
             (!result->must_use || c.Fail(stmt.offset, "the result of this call must be used"));
    }
    case StmtKind::kConstAssert: return CheckAssertion(c, evaluator, stmt.first);
    case StmtKind::kDiscard: c.code.Emit(Op::kDiscard, kVoid); return true;
    default: return true;
  }
}

}  // namespace loopguard::wgsl
