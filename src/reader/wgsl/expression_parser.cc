#include "src/reader/wgsl/expression_parser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>

#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {
namespace {

// No type has more.
constexpr uint32_t kMaxTemplateArguments = 3;

// C's order, from the loosest. WGSL's is a part of it.
enum Precedence : uint8_t {
  kNone,
  kEither,
  kBoth,
  kBitOr,
  kBitXor,
  kBitAnd,
  kEquality,
  kOrder,
  kShift,
  kSum,
  kProduct
};

constexpr bool IsLogical(Precedence precedence) { return precedence <= kBoth; }
constexpr bool IsBitwise(Precedence precedence) {
  return precedence >= kBitOr && precedence <= kBitAnd;
}

constexpr Precedence RankOperator(TokenKind op) {
  using enum TokenKind;
  switch (op) {
    case kOrOr: return kEither;
    case kAndAnd: return kBoth;
    case kLess:
    case kLessEqual:
    case kGreater:
    case kGreaterEqual: return kOrder;
    case kEqualEqual:
    case kBangEqual: return kEquality;
    case kShiftLeft:
    case kShiftRight: return kShift;
    case kPlus:
    case kMinus:
    case kMinusMinus: return kSum;
    case kStar:
    case kSlash:
    case kPercent: return kProduct;
    case kAnd: return kBitAnd;
    case kOr: return kBitOr;
    case kXor: return kBitXor;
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
bool CanMix(Precedence left, Precedence right) {
  const Precedence looser = std::min(left, right);
  const Precedence tighter = std::max(left, right);
  if (looser >= kSum) return true;
  if (IsLogical(tighter) || IsBitwise(looser) || IsBitwise(tighter)) return left == right;
  return looser != kShift && (IsLogical(looser) || tighter >= kShift);
}

}  // namespace

// --- Places.

LOOPGUARD_INLINE bool ExpressionParser::Cursor::Accept(TokenKind wanted) {
  if (kind() != wanted) return false;
  ++token;
  return true;
}

// Of a `--`, which is no operator in an expression, this takes the first half.
LOOPGUARD_INLINE void ExpressionParser::Cursor::TakeOperator() {
  if (kind() == kMinusMinus) {
    *token = {Lexeme(kMinus), token->offset + 1};
  } else {
    ++token;
  }
}

LOOPGUARD_INLINE void ExpressionParser::End(Cursor at) {
  in_.MoveTo(at.token);
  nodes_.SetEnd(at.node);
}

LOOPGUARD_INLINE auto ExpressionParser::Add(Cursor at, Node node) -> Cursor {
  return {at.token, new (nodes_.RoomAt(at.node)) Node(node) + 1};
}

template <typename What>
[[gnu::noinline]] auto ExpressionParser::FailExpecting(Cursor at, What what) -> Cursor {
  End(at);
  in_.FailExpecting(what);
  return Begin();
}

[[gnu::noinline]] auto ExpressionParser::FailMixing(Cursor at, TokenKind left, TokenKind right)
    -> Cursor {
  in_.Fail(at.token->offset, "mixing '{}' and '{}' needs parentheses", TokenText(left),
           TokenText(right));
  return {in_.next(), at.node};
}

[[gnu::noinline]] auto ExpressionParser::FailDepth(Cursor at) -> Cursor {
  in_.Fail(at.token->offset, "expressions nest deeper than the limit of {}", kMaxExpressionDepth);
  return {in_.next(), at.node};
}

LOOPGUARD_INLINE auto ExpressionParser::Expect(Cursor at, TokenKind kind) -> Cursor {
  return at.Accept(kind) ? at : FailExpecting(at, kind);
}

// --- The grammar.

// One node for `count` tokens, with the payload of the last.
LOOPGUARD_INLINE auto ExpressionParser::Leaf(Cursor at, NodeKind kind, size_t count) -> Cursor {
  return Add({at.token + count, at.node},
             {.kind = kind, .offset = at.token->offset, .payload = at.token[count - 1].payload()});
}

// Most operands are one token, and those need no call.
LOOPGUARD_INLINE auto ExpressionParser::Unary(Cursor at) -> Cursor {
  const Token* const first = at.token;
  if (first->kind() == kIdentifier && first[1].kind() != kLeftParen &&
      first[1].kind() != kTemplateStart) {
    at = Leaf(at, NodeKind::kName, 1);
  } else if (first->kind() == kNumber) {
    at = Leaf(at, NodeKind::kNumber, 1);
  } else if (first->kind() == kMinus && first[1].kind() == kNumber &&
             numbers_[first[1].payload()].is_float()) {
    // Rounding and range do not depend on a float's sign, so the literal may as well have it.
    Number& number = numbers_[first[1].payload()];
    number.bits = std::bit_cast<uint64_t>(-number.real());
    at = Leaf(at, NodeKind::kNumber, 2);
  } else {
    at = Compound(at);
  }
  return at.kind() == kPeriod || at.kind() == kLeftBracket ? Accesses(at) : at;
}

LOOPGUARD_INLINE auto ExpressionParser::Binary(Cursor at) -> Cursor {
  at = Unary(at);
  return PrecedenceOf(at.kind()) != kNone ? Operators(at) : at;
}

LOOPGUARD_INLINE auto ExpressionParser::List(Cursor at, TokenKind close, uint32_t& count)
    -> Cursor {
  do {
    at = Binary(at);
    at.UseAs(close == kTemplateEnd ? Use::kTemplateArgument : Use::kValue);
    ++count;
  } while (at.Accept(kComma) && at.kind() != close && at.kind() != kEnd);
  return Expect(at, close);
}

LOOPGUARD_INLINE auto ExpressionParser::TemplatedName(Cursor at) -> Cursor {
  if (at.token[1].kind() != kTemplateStart) return Leaf(at, NodeKind::kName, 1);
  const Token name = *at.token;
  uint32_t count = 0;
  at = Add({at.token + 2, at.node}, {.kind = NodeKind::kTemplate, .offset = name.offset});
  at = List(at, kTemplateEnd, count);
  if (count > kMaxTemplateArguments) {
    in_.Fail(name.offset, "too many template arguments");
    at.token = in_.next();
  }
  return Add(at, {.kind = NodeKind::kTemplatedName,
                  .count = static_cast<uint8_t>(count),
                  .offset = name.offset,
                  .payload = name.payload()});
}

// Each operator waits until one comes that binds no tighter, and then follows its right operand.
auto ExpressionParser::Operators(Cursor at) -> Cursor {
  // Each binds tighter than the one before it.
  struct Waiting {
    TokenKind op;
    Precedence precedence;
    uint32_t offset;
  };
  std::array<Waiting, kProduct> waiting;
  size_t count = 0;
  at.UseAs(Use::kValue);
  for (Precedence precedence = PrecedenceOf(at.kind());;) {
    const TokenKind op = at.kind() == kMinusMinus ? kMinus : at.kind();
    waiting[count++] = {op, precedence, at.token->offset};
    if (IsLogical(precedence)) {
      at = Add(at, {.kind = NodeKind::kLogicalLeft, .op = op, .offset = at.token->offset});
    }
    at.TakeOperator();
    at = Unary(at);
    at.UseAs(Use::kValue);
    precedence = PrecedenceOf(at.kind());
    for (; count > 0; --count) {
      const Waiting& earlier = waiting[count - 1];
      if (precedence != kNone) {
        if (!CanMix(earlier.precedence, precedence) && !mixes_operators_) {
          return FailMixing(at, earlier.op, at.kind() == kMinusMinus ? kMinus : at.kind());
        }
        if (earlier.precedence < precedence) break;
      }
      const NodeKind kind =
          IsLogical(earlier.precedence) ? NodeKind::kLogicalRight : NodeKind::kBinary;
      at = Add(at, {kind, earlier.op, 0, Use::kValue, earlier.offset});
    }
    if (precedence == kNone) return at;
  }
}

inline auto ExpressionParser::Prefixed(Cursor at, TokenKind op) -> Cursor {
  const uint32_t offset = at.token->offset;
  at.TakeOperator();
  at = Unary(at);
  if (op != kAnd) at.UseAs(Use::kValue);
  return Add(at, {.kind = NodeKind::kUnary, .op = op, .offset = offset});
}

auto ExpressionParser::Compound(Cursor at) -> Cursor {
  if (++depth_ > kMaxExpressionDepth) return FailDepth(at);
  const uint32_t offset = at.token->offset;
  switch (at.kind()) {
    case kIdentifier:
      at = TemplatedName(at);
      if (at.Accept(kLeftParen)) {
        uint32_t count = 0;
        if (!at.Accept(kRightParen)) at = List(at, kRightParen, count);
        at = Add(at, {.kind = NodeKind::kCall, .offset = offset, .payload = count});
      }
      break;
    case kTrue:
    case kFalse:
      at = Add({at.token + 1, at.node},
               {.kind = NodeKind::kBool, .op = at.kind(), .offset = offset});
      break;
    case kLeftParen: at = Expect(Binary({at.token + 1, at.node}), kRightParen); break;
    case kMinusMinus: at = Prefixed(at, kMinus); break;
    case kMinus:
    case kBang:
    case kTilde:
    case kStar:
    case kAnd: at = Prefixed(at, at.kind()); break;
    default: at = FailExpecting(at, "an expression");
  }
  --depth_;
  return at;
}

auto ExpressionParser::Accesses(Cursor at) -> Cursor {
  while (true) {
    const uint32_t offset = at.token->offset;
    if (at.Accept(kPeriod)) {
      const Token name = *at.token;
      at = Add(Expect(at, kIdentifier),
               {.kind = NodeKind::kMember, .offset = name.offset, .payload = name.payload()});
    } else if (at.Accept(kLeftBracket)) {
      if (++depth_ > kMaxExpressionDepth) return FailDepth(at);
      at = Binary(at);
      at.UseAs(Use::kValue);
      --depth_;
      at = Add(Expect(at, kRightBracket), {.kind = NodeKind::kIndex, .offset = offset});
    } else {
      return at;
    }
  }
}

[[gnu::noinline]] auto ExpressionParser::OtherType(Cursor at) -> Cursor {
  return at.kind() == kIdentifier ? TemplatedName(at) : FailExpecting(at, "a type");
}

// --- What the parser of statements calls.

Expr ExpressionParser::Value() {
  const uint32_t begin = position();
  const Cursor end = Binary(Begin());
  end.UseAs(Use::kValue);
  End(end);
  return {begin, position()};
}

Expr ExpressionParser::Target() {
  const uint32_t begin = position();
  End(Unary(Begin()));
  return {begin, position()};
}

Expr ExpressionParser::Type() {
  const uint32_t begin = position();
  const Cursor at = Begin();
  if (at.kind() == kIdentifier && at.token[1].kind() != kTemplateStart) {
    End(Leaf(at, NodeKind::kName, 1));
    return {begin, begin + 1};
  }
  End(OtherType(at));
  return {begin, position()};
}

void ExpressionParser::Word() {
  const Name name = in_.ExpectName();
  nodes_.push_back({.kind = NodeKind::kWord, .offset = name.offset, .payload = name.symbol});
}

uint32_t ExpressionParser::List(TokenKind close) {
  uint32_t count = 0;
  End(List(Begin(), close, count));
  return count;
}

}  // namespace loopguard::wgsl
