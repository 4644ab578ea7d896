#pragma once

#include <cstdint>

#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/reader/wgsl/token_cursor.h"

namespace loopguard::wgsl {

// Parses expressions, types among them, and appends their nodes in postfix order.
class ExpressionParser {
 public:
  ExpressionParser(TokenCursor& in, Syntax& out)
      : in_(in), nodes_(out.nodes), numbers_(out.numbers) {
    // An operand with an error adds no node, and this one then stands in for it.
    nodes_.push_back({.kind = NodeKind::kWord});
  }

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
  uint32_t position() const { return nodes_.size(); }

 private:
  using enum TokenKind;

  void Binary();
  void Operators();
  void FailMixing(TokenKind left, TokenKind right);
  void Unary();
  void Compound();
  void Prefixed(TokenKind op, uint32_t offset);
  void TemplatedName();
  void Accesses();
  bool Descend();
  void UseAsValue() { nodes_.back().use = Use::kValue; }

  TokenCursor& in_;
  FlatArray<Node>& nodes_;
  FlatArray<Number>& numbers_;
  FlatArray<Node> waiting_;  // Binary operators whose right operand is not yet complete.
  uint32_t depth_ = 0;
};

}  // namespace loopguard::wgsl
