#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "src/reader/wgsl/token.h"
#include "src/support/flat_array.h"

namespace loopguard::wgsl {

// The syntax of a shader, in flat arrays. Expressions are in postfix order, which is their order
// of evaluation, so a loop and a stack evaluate them however long they are.

// The indices from `begin` up to `end` of one of the arrays.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin == end; }
  uint32_t size() const { return end - begin; }
};

// The nodes of one expression, or of several in a row. Empty if the source has none.
using Expr = Range;

enum class NodeKind : uint8_t {
  kNumber,         // `payload` is its index.
  kBool,           // `op` is kTrue or kFalse.
  kName,           // `payload` is a symbol.
  kTemplatedName,  // The same, after its `count` template arguments.
  kWord,           // `payload` is a symbol that refers to no declaration.
  kCall,           // Follows the callee and its `payload` arguments.
  kMember,         // `payload` is a symbol.
  kIndex,          // Follows the base and the index.
  kUnary,          // `op` is the operator.
  kBinary,         // `op` is the operator.
  kLogicalLeft,    // Between the operands of `op`, which is && or ||.
  kLogicalRight,   // After them.
  kTemplate,       // Before the template arguments of a name.
};

// What the parent of a node does with its result. A reference that is used for its value is loaded
// at once, before any later operand has its effects.
enum class Use : uint8_t { kAsIs, kValue, kTemplateArgument };

struct Node {
  NodeKind kind;
  TokenKind op = TokenKind::kEnd;
  uint8_t count = 0;
  Use use = Use::kAsIs;
  uint32_t offset = 0;
  uint32_t payload = 0;
};

struct Name {
  Symbol symbol = 0;
  uint32_t offset = 0;
};

struct Attribute {
  Name name;
  uint32_t count = 0;
  // For `diagnostic`: a kWord each for the severity and the one or two parts of the rule.
  Expr arguments;
};

// A `var`, `let`, `const` or `override`, a parameter, or a member of a structure.
struct Variable {
  Name name;
  Range attributes;
  Expr qualifiers;  // The address space and access mode of a `var`.
  Expr type;
  Expr initializer;
};

// A statement's children follow it, up to its `end`.
enum class StmtKind : uint8_t {
  kEmpty,        // A part of the head of a `for` that was left out.
  kDeclaration,  // `op` is the keyword, and `variable` an index.
  kAssign,       // `first op= second`, where `op` is kEqual for a plain one.
  kIncrement,    // `first` and `op`, which is kPlus or kMinus.
  kPhony,        // `_ = first`.
  kCall,         // `first`.
  kConstAssert,  // `first`.
  kDiscard,
  kReturn,  // `first`, if any.
  kBreak,
  kBreakIf,  // `first`.
  kContinue,
  kBlock,       // Children: statements.
  kIf,          // Children: a kBlock for each branch, with its condition in `first`, if any.
  kSwitch,      // `first`. Children: a kBlock for each clause, with its selectors in `first`, and
                // with `op` kDefault if `default` is among them.
  kLoop,        // Child: a kBlock, which may end in a kContinuing.
  kContinuing,  // Children: statements, of which the last may be a kBreakIf.
  kFor,         // `first` is the condition, if any. Children: initializer, update, kBlock.
                // A `while` is one with neither initializer nor update.
};

// Whether the statement always goes on to the next.
constexpr bool IsSimple(StmtKind kind) { return kind <= StmtKind::kDiscard; }

struct Stmt {
  StmtKind kind;
  TokenKind op = TokenKind::kEnd;
  uint32_t offset = 0;
  uint32_t end = 0;
  uint32_t variable = 0;
  Range attributes = {};
  Range body_attributes = {};  // Those before the brace of a `switch`.
  Expr first = {};
  Expr second = {};
};

// A declaration at module scope.
struct Decl {
  TokenKind keyword;
  // A function's result is `type`, an alias's target too. An assertion is an `initializer`.
  Variable head = {};
  Range variables = {};  // Parameters or members.
  Range result_attributes = {};
  uint32_t body = 0;  // A kBlock.
  Range nodes = {};   // Of all its expressions outside the body.
};

struct Syntax {
  std::unique_ptr<char[]> tail;  // As in Tokens.
  FlatArray<std::string_view> symbols;
  FlatArray<Number> numbers;
  FlatArray<Node> nodes;
  FlatArray<Attribute> attributes;
  FlatArray<Variable> variables;
  FlatArray<Stmt> stmts;
  FlatArray<Decl> decls;

  FlatArray<Name> enables;
  FlatArray<Name> requirements;
  Range diagnostics;  // The `diagnostic` directives, as attributes.

  std::span<const Node> Nodes(Expr range) const { return Slice(nodes, range); }
  std::span<const Attribute> Attributes(Range range) const { return Slice(attributes, range); }
  std::span<const Variable> Variables(Range range) const { return Slice(variables, range); }

 private:
  template <typename T>
  static std::span<const T> Slice(const FlatArray<T>& items, Range range) {
    return {items.begin() + range.begin, range.size()};
  }
};

}  // namespace loopguard::wgsl
