#include "src/reader/wgsl/expression_parser.h"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "src/reader/wgsl/inlining.h"
#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {
namespace {

// No type has more.
constexpr uint32_t kMaxTemplateArguments = 3;

enum Precedence : uint8_t { kNone, kLogical, kRelational, kShift, kSum, kProduct, kBitwise };

constexpr Precedence RankOperator(TokenKind op) {
  using enum TokenKind;
  switch (op) {
    case kAndAnd:
    case kOrOr: return kLogical;
    case kLess:
    case kLessEqual:
    case kGreater:
    case kGreaterEqual:
    case kEqualEqual:
    case kBangEqual: return kRelational;
    case kShiftLeft:
    case kShiftRight: return kShift;
    case kPlus:
    case kMinus:
    case kMinusMinus: return kSum;
    case kStar:
    case kSlash:
    case kPercent: return kProduct;
    case kAnd:
    case kOr:
    case kXor: return kBitwise;
    default: return kNone;
  }
}

constexpr auto kPrecedences = [] {
  std::array<Precedence, UINT8_MAX + 1> table{};
  for (size_t kind = 0; kind < table.size(); ++kind) {
    table[kind] = RankOperator(static_cast<TokenKind>(kind));
  }
  return table;
}();

Precedence PrecedenceOf(TokenKind op) { return kPrecedences[static_cast<uint8_t>(op)]; }

// WGSL's precedence is a partial order: whether `a left b right c` needs no parentheses.
bool CanMix(TokenKind left, TokenKind right) {
  const Precedence a = PrecedenceOf(left);
  const Precedence b = PrecedenceOf(right);
  if (a == kBitwise || b == kBitwise) return left == right;
  if (a == b) return a >= kSum || (a == kLogical && left == right);
  return (a != kShift || b < kShift) && (b != kShift || a < kShift);
}

}  // namespace

// Most operands are one token, and those need no call.
LOOPGUARD_INLINE void ExpressionParser::Unary() {
  // Rounding and range do not depend on a float's sign, so the literal may as well have it.
  if (in_.At(kMinus) && in_.second().kind == kNumber && numbers_[in_.second().payload].is_float()) {
    Number& number = numbers_[in_.second().payload];
    number.bits = std::bit_cast<uint64_t>(-number.real());
    in_.JoinSecond();
  }
  const bool is_name =
      in_.At(kIdentifier) && in_.second().kind != kLeftParen && in_.second().kind != kTemplateStart;
  if (is_name || in_.At(kNumber)) {
    const Token token = in_.Take();
    const NodeKind kind = is_name ? NodeKind::kName : NodeKind::kNumber;
    nodes_.push_back({.kind = kind, .offset = token.offset, .payload = token.payload});
  } else {
    Compound();
  }
  if (in_.At(kPeriod) || in_.At(kLeftBracket)) Accesses();
}

LOOPGUARD_INLINE void ExpressionParser::Binary() {
  Unary();
  if (PrecedenceOf(in_.kind()) != kNone) Operators();
}

LOOPGUARD_INLINE void ExpressionParser::TemplatedName() {
  const Token name = in_.Take();
  uint32_t count = 0;
  if (in_.Accept(kTemplateStart)) {
    nodes_.push_back({.kind = NodeKind::kTemplate, .offset = name.offset});
    count = List(kTemplateEnd);
    if (count > kMaxTemplateArguments) in_.Fail(name.offset, "too many template arguments");
  }
  nodes_.push_back({.kind = NodeKind::kName,
                    .count = static_cast<uint8_t>(count),
                    .offset = name.offset,
                    .payload = name.payload});
}

Expr ExpressionParser::Value() {
  const uint32_t begin = position();
  Binary();
  UseAsValue();
  return {begin, position()};
}

Expr ExpressionParser::Target() {
  const uint32_t begin = position();
  Unary();
  return {begin, position()};
}

Expr ExpressionParser::Type() {
  const uint32_t begin = position();
  if (in_.At(kIdentifier)) {
    TemplatedName();
  } else {
    in_.FailExpecting("a type");
  }
  return {begin, position()};
}

void ExpressionParser::Word() {
  const Name name = in_.ExpectName();
  nodes_.push_back({.kind = NodeKind::kWord, .offset = name.offset, .payload = name.symbol});
}

uint32_t ExpressionParser::List(TokenKind close) {
  uint32_t count = 0;
  do {
    Binary();
    nodes_.back().use = close == kTemplateEnd ? Use::kTemplateArgument : Use::kValue;
    ++count;
  } while (in_.Accept(kComma) && in_.Before(close));
  in_.Expect(close);
  return count;
}

// Each operator waits until one comes that binds no tighter, and then follows its right operand.
void ExpressionParser::Operators() {
  uint32_t count = 0;
  UseAsValue();
  while (true) {
    const TokenKind op = in_.At(kMinusMinus) ? kMinus : in_.kind();
    const Precedence precedence = PrecedenceOf(op);
    for (; count > 0; --count) {
      const TokenKind earlier = waiting_.back().op;
      if (precedence != kNone && !CanMix(earlier, op)) return FailMixing(earlier, op);
      if (PrecedenceOf(earlier) < precedence) break;
      nodes_.push_back(waiting_.back());
      waiting_.pop_back();
    }
    if (precedence == kNone) return;
    Node& node = waiting_.push_back({NodeKind::kBinary, op, 0, Use::kValue, in_.offset()});
    if (precedence == kLogical) {
      nodes_.push_back({.kind = NodeKind::kLogicalLeft, .op = op, .offset = node.offset});
      node.kind = NodeKind::kLogicalRight;
    }
    ++count;
    in_.TakeOperator();
    Unary();
    UseAsValue();
  }
}

[[gnu::noinline]] void ExpressionParser::FailMixing(TokenKind left, TokenKind right) {
  in_.Fail(in_.offset(), "mixing '{}' and '{}' needs parentheses", TokenText(left),
           TokenText(right));
}

void ExpressionParser::Compound() {
  const uint32_t offset = in_.offset();
  if (!Descend()) return;
  switch (in_.kind()) {
    case kIdentifier:
      TemplatedName();
      if (in_.Accept(kLeftParen)) {
        const uint32_t count = in_.Accept(kRightParen) ? 0 : List(kRightParen);
        nodes_.push_back({.kind = NodeKind::kCall, .offset = offset, .payload = count});
      }
      break;
    case kTrue:
    case kFalse:
      nodes_.push_back({.kind = NodeKind::kBool, .op = in_.Take().kind, .offset = offset});
      break;
    case kLeftParen:
      in_.Take();
      Binary();
      in_.Expect(kRightParen);
      break;
    case kMinusMinus: Prefixed(kMinus, offset); break;
    case kMinus:
    case kBang:
    case kTilde:
    case kStar:
    case kAnd: Prefixed(in_.kind(), offset); break;
    default: in_.FailExpecting("an expression");
  }
  --depth_;
}

inline void ExpressionParser::Prefixed(TokenKind op, uint32_t offset) {
  in_.TakeOperator();
  Unary();
  if (op != kAnd) UseAsValue();
  nodes_.push_back({.kind = NodeKind::kUnary, .op = op, .offset = offset});
}

void ExpressionParser::Accesses() {
  while (true) {
    if (in_.Accept(kPeriod)) {
      const Name name = in_.ExpectName();
      nodes_.push_back({.kind = NodeKind::kMember, .offset = name.offset, .payload = name.symbol});
    } else if (in_.At(kLeftBracket)) {
      const uint32_t offset = in_.Take().offset;
      if (!Descend()) return;
      Binary();
      UseAsValue();
      --depth_;
      in_.Expect(kRightBracket);
      nodes_.push_back({.kind = NodeKind::kIndex, .offset = offset});
    } else {
      return;
    }
  }
}

inline bool ExpressionParser::Descend() {
  if (++depth_ <= kMaxExpressionDepth) return true;
  in_.Fail(in_.offset(), "expressions nest deeper than the limit of {}", kMaxExpressionDepth);
  return false;
}

}  // namespace loopguard::wgsl
