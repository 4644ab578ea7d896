#include "src/reader/wgsl/operators.h"

#include <array>

#include "src/ir/types/type_rules.h"
#include "src/reader/wgsl/argument_checks.h"
#include "src/reader/wgsl/calls.h"
#include "src/reader/wgsl/values.h"
#include "src/wgsl/early_operands.h"

namespace loopguard::wgsl {
namespace {

Op OperatorOp(TokenKind token) {
  switch (token) {
    case TokenKind::kPlus: return Op::kAdd;
    case TokenKind::kMinus: return Op::kSub;
    case TokenKind::kStar: return Op::kMul;
    case TokenKind::kSlash: return Op::kDiv;
    case TokenKind::kPercent: return Op::kMod;
    case TokenKind::kAnd: return Op::kAnd;
    case TokenKind::kOr: return Op::kOr;
    case TokenKind::kXor: return Op::kXor;
    case TokenKind::kShiftLeft: return Op::kShiftLeft;
    case TokenKind::kShiftRight: return Op::kShiftRight;
    case TokenKind::kEqualEqual: return Op::kEqual;
    case TokenKind::kBangEqual: return Op::kNotEqual;
    case TokenKind::kLess: return Op::kLess;
    case TokenKind::kLessEqual: return Op::kLessEqual;
    case TokenKind::kGreater: return Op::kGreater;
    case TokenKind::kGreaterEqual: return Op::kGreaterEqual;
    case TokenKind::kTilde: return Op::kComplement;
    default: return Op::kNot;
  }
}

[[gnu::noinline]] bool FailOperator(Context& c, TokenKind token, std::span<const Operand> operands,
                                    uint32_t offset) {
  return c.Fail(offset, "no operator '{}' takes ({})", TokenText(token), TypesText(c, operands));
}

[[gnu::noinline]] bool FoldBinary(Context& c, TokenKind token, std::span<Operand, 2> operands,
                                  uint32_t offset) {
  const Op op = OperatorOp(token);
  const TypeId type = Overload(c, op, operands);
  return type ? Apply(c, {op, type, offset}, operands, operands[0])
              : FailOperator(c, token, operands, offset);
}

}  // namespace

bool ApplyUnary(Context& c, TokenKind token, Operand& operand, uint32_t offset) {
  const Op op = token == TokenKind::kMinus ? Op::kNegate : OperatorOp(token);
  if (c.consumer.has_wgpu_wgsl && op == Op::kNegate &&
      c.types[operand.type].kind == TypeKind::kMatrix) {
    std::array<Operand, 2> factors = {
        operand,
        Operand::Value(kAbstractFloat, c.module.Float(kAbstractFloat, -1), Phase::kConstant)};
    if (!ApplyAnyBinary(c, TokenKind::kStar, factors, offset)) return false;
    operand = factors[0];
    return true;
  }
  const TypeId type = Overload(c, op, {&operand, 1});
  return type ? Apply(c, {op, type, offset}, {&operand, 1}, operand)
              : FailOperator(c, token, {&operand, 1}, offset);
}

bool ApplyAnyBinary(Context& c, TokenKind token, std::span<Operand, 2> operands, uint32_t offset) {
  Operand& left = operands[0];
  Operand& right = operands[1];
  if (left.is_constant() && right.is_constant()) return FoldBinary(c, token, operands, offset);
  const uint64_t key = OverloadKey(token, left.type, right.type);
  OperatorOverload& overload = CachedOverload(c, key);
  if (overload.key != key) {
    const Op op = OperatorOp(token);
    std::array<TypeId, 2> parameters = {left.type, right.type};
    const TypeId result = ResolveOverload(c.types, op, parameters);
    if (!result) return FailOperator(c, token, operands, offset);
    overload = {key, op, ChecksEarly(op), result, parameters};
  }
  for (size_t at = 0; at < operands.size(); ++at) {
    const TypeId type = overload.parameters[at];
    if (operands[at].type != type && !ConvertAbstract(c, operands[at], type)) return false;
  }
  if (overload.checks_early && right.is_constant() && !CheckArguments(c, overload.op, operands)) {
    return false;
  }
  EmitBinary(c, overload, left, right);
  return true;
}

}  // namespace loopguard::wgsl
