#include "src/reader/wgsl/expression_parser.h"

#include <cstdint>

#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {
namespace {

// No type has more.
constexpr uint32_t kMaxTemplateArguments = 3;

enum Precedence : uint8_t { kNone, kLogical, kRelational, kShift, kSum, kProduct, kBitwise };

constexpr Precedence PrecedenceOf(TokenKind op) {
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

// WGSL's precedence is a partial order: whether `a left b right c` needs no parentheses.
bool CanMix(TokenKind left, TokenKind right) {
  const Precedence a = PrecedenceOf(left);
  const Precedence b = PrecedenceOf(right);
  if (a == kBitwise || b == kBitwise) return left == right;
  if (a == b) return a >= kSum || (a == kLogical && left == right);
  return (a != kShift || b < kShift) && (b != kShift || a < kShift);
}

}  // namespace

Expr ExpressionParser::Value() {
  const uint32_t begin = position();
  Binary(kLogical, kEnd);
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
    if (!Value().empty() && close == kTemplateEnd) nodes_.back().use = Use::kTemplateArgument;
    ++count;
  } while (in_.Accept(kComma) && in_.Before(close));
  in_.Expect(close);
  return count;
}

// Parses operands joined by operators no weaker than `weakest`. `previous` is the operator before
// the first operand, if any.
void ExpressionParser::Binary(int weakest, TokenKind previous) {
  Unary();
  while (PrecedenceOf(in_.kind()) >= weakest) {
    const TokenKind op = in_.At(kMinusMinus) ? kMinus : in_.kind();
    const uint32_t offset = in_.offset();
    if (previous != kEnd && !CanMix(previous, op)) {
      in_.Fail(offset, "mixing '{}' and '{}' needs parentheses", TokenText(previous),
               TokenText(op));
      return;
    }
    op == kMinus ? in_.TakeMinus() : in_.Expect(op);
    const bool is_logical = PrecedenceOf(op) == kLogical;
    UseAsValue();
    if (is_logical) nodes_.push_back({.kind = NodeKind::kLogicalLeft, .op = op, .offset = offset});
    Binary(PrecedenceOf(op) + 1, op);
    UseAsValue();
    const NodeKind kind = is_logical ? NodeKind::kLogicalRight : NodeKind::kBinary;
    nodes_.push_back({.kind = kind, .op = op, .offset = offset});
    previous = op;
  }
}

void ExpressionParser::Unary() {
  const TokenKind op = in_.At(kMinusMinus) ? kMinus : in_.kind();
  const uint32_t offset = in_.offset();
  if (depth_ == kMaxExpressionDepth) {
    in_.Fail(offset, "expressions nest deeper than the limit of {}", kMaxExpressionDepth);
    return;
  }
  ++depth_;
  if (op == kMinus || op == kBang || op == kTilde || op == kStar || op == kAnd) {
    op == kMinus ? in_.TakeMinus() : in_.Expect(op);
    Unary();
    if (op != kAnd) UseAsValue();
    nodes_.push_back({.kind = NodeKind::kUnary, .op = op, .offset = offset});
  } else {
    Primary();
    Accesses();
  }
  --depth_;
}

void ExpressionParser::Primary() {
  const uint32_t offset = in_.offset();
  switch (in_.kind()) {
    case kIdentifier:
      TemplatedName();
      if (in_.Accept(kLeftParen)) {
        const uint32_t count = in_.Accept(kRightParen) ? 0 : List(kRightParen);
        nodes_.push_back({.kind = NodeKind::kCall, .offset = offset, .payload = count});
      }
      return;
    case kNumber:
      nodes_.push_back(
          {.kind = NodeKind::kNumber, .offset = offset, .payload = in_.Take().payload});
      return;
    case kTrue:
    case kFalse:
      nodes_.push_back({.kind = NodeKind::kBool, .op = in_.Take().kind, .offset = offset});
      return;
    case kLeftParen:
      in_.Take();
      Binary(kLogical, kEnd);
      in_.Expect(kRightParen);
      return;
    default: in_.FailExpecting("an expression");
  }
}

void ExpressionParser::TemplatedName() {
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

void ExpressionParser::Accesses() {
  while (true) {
    if (in_.Accept(kPeriod)) {
      const Name name = in_.ExpectName();
      nodes_.push_back({.kind = NodeKind::kMember, .offset = name.offset, .payload = name.symbol});
    } else if (in_.At(kLeftBracket)) {
      const uint32_t offset = in_.Take().offset;
      Value();
      in_.Expect(kRightBracket);
      nodes_.push_back({.kind = NodeKind::kIndex, .offset = offset});
    } else {
      return;
    }
  }
}

void ExpressionParser::UseAsValue() {
  if (!nodes_.empty()) nodes_.back().use = Use::kValue;
}

}  // namespace loopguard::wgsl
