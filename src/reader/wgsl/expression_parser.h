#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/reader/wgsl/token_cursor.h"

namespace loopguard::wgsl {

// Parses expressions, types among them, and appends their nodes in postfix order.
class ExpressionParser {
 public:
  ExpressionParser(TokenCursor& in, std::span<Number> numbers, size_t expected_nodes)
      : in_(in), numbers_(numbers) {
    nodes_.reserve(expected_nodes);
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
  FlatArray<Node>& nodes() { return nodes_; }

 private:
  using enum TokenKind;

  // The next token to read and the next node to write. Each rule takes the place at which it starts
  // and returns that at which it ends, so that both stay in registers.
  struct Place {
    Token* token;
    Node* node;

    TokenKind kind() const { return token->kind(); }
    bool Accept(TokenKind wanted);
    void TakeOperator();
    void UseAs(Use use) const { node[-1].use = use; }
  };

  Place Begin() { return {in_.place(), nodes_.end()}; }
  void End(Place at);
  Place Add(Place at, Node node);
  Place Expect(Place at, TokenKind kind);
  // These go to the end of the tokens.
  template <typename What>
  Place FailExpecting(Place at, What what);
  Place FailMixing(Place at, TokenKind left, TokenKind right);
  Place FailDepth(Place at);

  Place Leaf(Place at, NodeKind kind, size_t count);
  Place Binary(Place at);
  Place Operators(Place at);
  Place Unary(Place at);
  Place Compound(Place at);
  Place Prefixed(Place at, TokenKind op);
  Place TemplatedName(Place at);
  Place List(Place at, TokenKind close, uint32_t& count);
  Place OtherType(Place at);
  Place Accesses(Place at);

  TokenCursor& in_;
  FlatArray<Node> nodes_;
  const std::span<Number> numbers_;
  uint32_t depth_ = 0;
};

}  // namespace loopguard::wgsl
