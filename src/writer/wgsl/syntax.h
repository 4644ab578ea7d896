// WGSL's operators, and the shapes of IR that stand for its sugar.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "loopguard/ir/module.h"
#include "src/ir/early_operands.h"

namespace loopguard::wgsl_writer {

// The grammar rule that an expression comes from. These form no total order: WGSL wants parentheses
// between many pairs of them.
enum class Rank : uint8_t {
  kPrimary,
  kUnary,
  kProduct,
  kSum,
  kShift,
  kComparison,
  kBitAnd,
  kBitOr,
  kBitXor,
  kLogicalAnd,
  kLogicalOr,
};

struct Operator {
  Rank rank = Rank::kPrimary;
  std::string_view token;
};

constexpr Operator DescribeOperator(Op op) {
  switch (op) {
    case Op::kNegate: return {Rank::kUnary, "-"};
    case Op::kComplement: return {Rank::kUnary, "~"};
    case Op::kNot: return {Rank::kUnary, "!"};
    case Op::kMul: return {Rank::kProduct, "*"};
    case Op::kDiv: return {Rank::kProduct, "/"};
    case Op::kMod: return {Rank::kProduct, "%"};
    case Op::kAdd: return {Rank::kSum, "+"};
    case Op::kSub: return {Rank::kSum, "-"};
    case Op::kShiftLeft: return {Rank::kShift, "<<"};
    case Op::kShiftRight: return {Rank::kShift, ">>"};
    case Op::kEqual: return {Rank::kComparison, "=="};
    case Op::kNotEqual: return {Rank::kComparison, "!="};
    case Op::kLess: return {Rank::kComparison, "<"};
    case Op::kLessEqual: return {Rank::kComparison, "<="};
    case Op::kGreater: return {Rank::kComparison, ">"};
    case Op::kGreaterEqual: return {Rank::kComparison, ">="};
    case Op::kAnd: return {Rank::kBitAnd, "&"};
    case Op::kOr: return {Rank::kBitOr, "|"};
    case Op::kXor: return {Rank::kBitXor, "^"};
    default: return {};
  }
}

inline constexpr auto kOperators = [] {
  std::array<Operator, kOpCount> table = {};
  for (uint32_t op = 0; op < kOpCount; ++op) table[op] = DescribeOperator(static_cast<Op>(op));
  return table;
}();

// Has the rank kPrimary if `op` is no operator.
constexpr const Operator& OperatorOf(Op op) { return kOperators[static_cast<size_t>(op)]; }

constexpr bool IsBinary(Rank rank) { return rank > Rank::kUnary; }
constexpr bool IsLogical(Rank rank) { return rank >= Rank::kLogicalAnd; }

enum class Side : uint8_t { kLeft, kRight };

// Whether an operand of a binary operator needs parentheses. A shift in a comparison gets them too,
// since `a < b >> c` opens a template list.
constexpr bool NeedsParentheses(Rank parent, Side side, Rank operand) {
  if (!IsBinary(operand)) return false;
  if (operand == parent) {
    return side == Side::kRight || parent == Rank::kShift || parent == Rank::kComparison;
  }
  if (parent == Rank::kSum || parent == Rank::kComparison) return operand > Rank::kSum;
  return !IsLogical(parent) || operand != Rank::kComparison;
}

// An `if` that yields `condition && right` or `condition || right`.
struct ShortCircuit {
  explicit operator bool() const { return static_cast<bool>(right); }

  Rank rank = Rank::kPrimary;
  ValueId left = {};
  ValueId right = {};
  BlockId block = {};  // It computes `right`.
};

// False if `control` is anything else.
ShortCircuit AsShortCircuit(const Module& module, InstId control);

// Whether `control` is an `if true` that stands for a compound statement.
bool IsCompoundStatement(const Module& module, InstId control);

inline bool IsHandle(const Type& type) {
  return type.kind >= TypeKind::kSampler && type.kind <= TypeKind::kTexture;
}

}  // namespace loopguard::wgsl_writer
