#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// The parser's place in the tokens. An error moves it to the end, so every rule of the grammar
// unwinds by itself, and none has to check for one.
class TokenCursor {
 public:
  TokenCursor(std::span<Token> tokens, std::span<const std::string_view> symbols, Errors& errors)
      : next_(&tokens.front()), end_(&tokens.back()), symbols_(symbols), errors_(errors) {}

  TokenKind kind() const { return next_->kind; }
  uint32_t offset() const { return next_->offset; }
  bool At(TokenKind kind) const { return next_->kind == kind; }

  // Whether a list that ends in `close` has more items.
  bool Before(TokenKind close) const { return !At(close) && !At(TokenKind::kEnd); }

  // For these three, the cursor is not at the end.
  Token Take() { return *next_++; }
  const Token& second() const { return next_[1]; }
  // Drops this token, and lets the second start where it did.
  void JoinSecond() {
    next_[1].offset = next_->offset;
    ++next_;
  }

  bool Accept(TokenKind kind) {
    if (!At(kind)) return false;
    ++next_;
    return true;
  }

  void Expect(TokenKind kind) {
    if (!Accept(kind)) FailExpecting(kind);
  }

  Name ExpectName() {
    const Name name{next_->payload, next_->offset};
    Expect(TokenKind::kIdentifier);
    return name;
  }

  // Of a `--`, which is no operator in an expression, this takes the first half.
  void TakeOperator() {
    if (At(TokenKind::kMinusMinus)) {
      *next_ = {TokenKind::kMinus, next_->offset + 1, 0};
    } else {
      ++next_;
    }
  }

  template <typename... Args>
  void Fail(uint32_t offset, fmt::format_string<const Args&...> format, const Args&... args) {
    errors_.Fail(offset, format, args...);
    next_ = end_;
  }

  void FailExpecting(std::string_view what);
  void FailExpecting(TokenKind kind);

 private:
  Token* next_;
  Token* const end_;
  const std::span<const std::string_view> symbols_;
  Errors& errors_;
};

}  // namespace loopguard::wgsl
