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
  ExpressionParser(TokenCursor& in, std::span<Number> numbers, size_t expected_nodes,
                   bool mixes_operators)
      : in_(in), numbers_(numbers), mixes_operators_(mixes_operators) {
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

  // The next token to read and the next node to write. Each rule takes the cursor at which it
  // starts and returns that at which it ends, so that both stay in registers.
  struct Cursor {
    Token* token;
    Node* node;

    TokenKind kind() const { return token->kind(); }
    bool Accept(TokenKind wanted);
    void TakeOperator();
    void UseAs(Use use) const { node[-1].use = use; }
  };

  Cursor Begin() { return {in_.next(), nodes_.end()}; }
  void End(Cursor at);
  Cursor Add(Cursor at, Node node);
  Cursor Expect(Cursor at, TokenKind kind);
  // These go to the end of the tokens.
  template <typename What>
  Cursor FailExpecting(Cursor at, What what);
  Cursor FailMixing(Cursor at, TokenKind left, TokenKind right);
  Cursor FailDepth(Cursor at);

  Cursor Leaf(Cursor at, NodeKind kind, size_t count);
  Cursor Binary(Cursor at);
  Cursor Operators(Cursor at);
  Cursor Unary(Cursor at);
  Cursor Compound(Cursor at);
  Cursor Prefixed(Cursor at, TokenKind op);
  Cursor TemplatedName(Cursor at);
  Cursor List(Cursor at, TokenKind close, uint32_t& count);
  Cursor OtherType(Cursor at);
  Cursor Accesses(Cursor at);

  TokenCursor& in_;
  FlatArray<Node> nodes_;
  const std::span<Number> numbers_;
  const bool mixes_operators_;
  uint32_t depth_ = 0;
};

}  // namespace loopguard::wgsl
