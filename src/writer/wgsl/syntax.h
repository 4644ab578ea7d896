// WGSL's operators, and the shapes of IR that stand for its sugar.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"
#include "src/ir/types/op_table.h"
#include "src/ir/types/symbols.h"
#include "src/wgsl/early_operands.h"
#include "src/writer/wgsl/padded_text.h"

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

constexpr Rank RankOf(Op op) {
  switch (op) {
    case Op::kNegate:
    case Op::kComplement:
    case Op::kNot: return Rank::kUnary;
    case Op::kMul:
    case Op::kDiv:
    case Op::kMod: return Rank::kProduct;
    case Op::kAdd:
    case Op::kSub: return Rank::kSum;
    case Op::kShiftLeft:
    case Op::kShiftRight: return Rank::kShift;
    case Op::kAnd: return Rank::kBitAnd;
    case Op::kOr: return Rank::kBitOr;
    case Op::kXor: return Rank::kBitXor;
    default: return IsComparison(op) ? Rank::kComparison : Rank::kPrimary;
  }
}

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

// A binary operator, with what the functions above say of it worked out ahead.
struct Operator {
  constexpr Operator() = default;
  constexpr Operator(Rank its_rank, std::string_view symbol) : rank(its_rank) {
    std::array<char, 5> text = {' ', ' ', ' ', ' ', ' '};
    std::copy(symbol.begin(), symbol.end(), text.begin() + 1);
    spaced = PaddedText({text.data(), symbol.size() + 2});
    text[symbol.size() + 1] = '=';
    assigning = PaddedText({text.data(), symbol.size() + 3});
    for (uint32_t inner = 0; inner <= static_cast<uint32_t>(Rank::kLogicalOr); ++inner) {
      if (NeedsParentheses(rank, Side::kLeft, static_cast<Rank>(inner))) left |= 1U << inner;
      if (NeedsParentheses(rank, Side::kRight, static_cast<Rank>(inner))) right |= 1U << inner;
    }
  }

  constexpr bool Parenthesises(Side side, Rank operand) const {
    return ((side == Side::kLeft ? left : right) >> static_cast<uint32_t>(operand) & 1) != 0;
  }

  PaddedText spaced;     // As in " + ".
  PaddedText assigning;  // As in " += ".
  Rank rank = Rank::kPrimary;
  uint16_t left = 0;  // The ranks that need parentheses on each side, as bits.
  uint16_t right = 0;
};

inline constexpr auto kOperators =
    TableOfOps([](Op op) { return Operator(RankOf(op), SymbolOf(op)); });
inline constexpr Operator kLogicalAnd(Rank::kLogicalAnd, "&&");
inline constexpr Operator kLogicalOr(Rank::kLogicalOr, "||");

// If `op` is no binary operator, only the rank has a meaning.
constexpr const Operator& OperatorOf(Op op) { return kOperators[op]; }

// An `if` that yields `condition && right` or `condition || right`.
struct ShortCircuit {
  explicit operator bool() const { return static_cast<bool>(right); }

  Rank rank = Rank::kPrimary;
  ValueId left = {};
  ValueId right = {};
  BlockId block = {};  // It computes `right`.
};

// `branch` has one result.
ShortCircuit MatchShortCircuit(const Module& module, const IfView& branch);

// False if `control` is anything else.
inline ShortCircuit AsShortCircuit(const Module& module, InstId control) {
  const auto branch = As<IfView>(module, control);
  if (!branch || branch->results().size() != 1) return {};
  return MatchShortCircuit(module, *branch);
}

inline bool IsBoolConstant(const Module& module, ValueId value, bool expected) {
  return module.IsConstant(value) && (module.bits(value) != 0) == expected;
}

// Whether `control` is an `if true` that stands for a compound statement.
inline bool IsCompoundStatement(const Module& module, InstId control) {
  const auto branch = As<IfView>(module, control);
  return branch && IsBoolConstant(module, branch->condition(), true) &&
         module.op(module[branch->false_block()].first) == Op::kUnreachable;
}

// All types but the scalars and vectors that every module has.
inline IdRange<TypeId> AddedTypes(const Types& types) { return {kFixedTypeBound, types.bound()}; }

inline bool IsAggregate(const Type& type) {
  return type.kind == TypeKind::kArray || type.kind == TypeKind::kStruct;
}

inline bool IsHandle(const Type& type) {
  return (type.kind >= TypeKind::kSampler && type.kind <= TypeKind::kTexture) ||
         type.kind == TypeKind::kUnknownHandle;
}

}  // namespace loopguard::wgsl_writer
