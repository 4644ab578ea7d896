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

  TokenKind kind() const { return next_->kind(); }
  uint32_t offset() const { return next_->offset; }
  bool At(TokenKind kind) const { return next_->kind() == kind; }

  // Whether a list that ends in `close` has more items.
  bool Before(TokenKind close) const { return !At(close) && !At(TokenKind::kEnd); }

  // The cursor is not at the end.
  Token Take() { return *next_++; }

  // For a parser that goes through the tokens by itself for a while.
  Token* next() const { return next_; }
  void MoveTo(Token* next) { next_ = next; }

  bool Accept(TokenKind kind) {
    if (!At(kind)) return false;
    ++next_;
    return true;
  }

  void Expect(TokenKind kind) {
    if (!Accept(kind)) FailExpecting(kind);
  }

  Name ExpectName() {
    const Name name{next_->payload(), next_->offset};
    Expect(TokenKind::kIdentifier);
    return name;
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
