#pragma once

#include <cstdint>
#include <vector>

#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/reader/wgsl/token_cursor.h"

namespace loopguard::wgsl {

// Parses expressions, types among them, and appends their nodes in postfix order.
class ExpressionParser {
 public:
  ExpressionParser(TokenCursor& in, std::vector<Node>& nodes) : in_(in), nodes_(nodes) {}

  // An expression that is used for its value.
  Expr Value();
  // The left side of an assignment, or a call statement.
  Expr Target();
  Expr Type();
  // A bare word, where the grammar gives it a meaning that no declaration can shadow.
  void Word();
  // One or more values with commas, and then `close`. Returns their number.
  uint32_t List(TokenKind close);

  // The index of the next node.
  uint32_t position() const { return static_cast<uint32_t>(nodes_.size()); }

 private:
  using enum TokenKind;

  void Binary(int weakest, TokenKind previous);
  void Unary();
  void Primary();
  void TemplatedName();
  void Accesses();
  void UseAsValue();

  TokenCursor& in_;
  std::vector<Node>& nodes_;
  uint32_t depth_ = 0;
};

}  // namespace loopguard::wgsl
