#include "src/reader/wgsl/parser.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/expression_parser.h"
#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/reader/wgsl/token_cursor.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {
namespace {

class Parser {
 public:
  Parser(Tokens& tokens, Syntax& out, bool mixes_operators, Errors& errors)
      : out_(out),
        in_(tokens.tokens, out.symbols, errors),
        expr_(in_, out.numbers, tokens.tokens.size() * 2 / 3, mixes_operators) {}

  void TranslationUnit() {
    while (Directive()) in_.Expect(kSemicolon);
    out_.diagnostics = {0, out_.attributes.size()};
    while (!in_.At(kEnd)) {
      if (!in_.Accept(kSemicolon)) Declaration();
    }
    out_.nodes = std::move(expr_.nodes());
  }

 private:
  using enum TokenKind;

  // Directives and attributes.

  bool Directive() {
    if (in_.At(kDiagnostic)) {
      DiagnosticControl();
      return true;
    }
    if (!in_.At(kEnable) && !in_.At(kRequires)) return false;
    FlatArray<Name>& names = in_.Take().kind() == kEnable ? out_.enables : out_.requirements;
    do {
      names.push_back(in_.ExpectName());
    } while (in_.Accept(kComma) && in_.Before(kSemicolon));
    return true;
  }

  void DiagnosticControl() {
    const Token keyword = in_.Take();
    const uint32_t begin = expr_.position();
    in_.Expect(kLeftParen);
    expr_.Word();
    in_.Expect(kComma);
    expr_.Word();
    if (in_.Accept(kPeriod)) expr_.Word();
    in_.Accept(kComma);
    in_.Expect(kRightParen);
    out_.attributes.push_back({{keyword.payload(), keyword.offset}, 2, {begin, expr_.position()}});
  }

  Range Attributes() { return in_.At(kAt) ? AttributeList() : Range(); }

  [[gnu::noinline]] Range AttributeList() {
    const uint32_t begin = out_.attributes.size();
    while (in_.Accept(kAt)) OneAttribute();
    return {begin, out_.attributes.size()};
  }

  void OneAttribute() {
    if (in_.At(kDiagnostic)) return DiagnosticControl();
    const Name name = {in_.next()->payload(), in_.offset()};
    if (!in_.Accept(kReserved)) in_.Expect(kIdentifier);  // wgpu has `@volatile`.
    const uint32_t begin = expr_.position();
    uint32_t count = 0;
    if (in_.Accept(kLeftParen)) {
      const std::string_view text = out_.symbols[name.symbol];
      count = text == "builtin" || text == "interpolate" ? Words() : expr_.List(kRightParen);
    }
    out_.attributes.push_back({name, count, {begin, expr_.position()}});
  }

  uint32_t Words() {
    uint32_t count = 0;
    do {
      expr_.Word();
      ++count;
    } while (in_.Accept(kComma) && in_.Before(kRightParen));
    in_.Expect(kRightParen);
    return count;
  }

  void RefuseAttributes(Range attributes) {
    if (attributes.empty()) return;
    in_.Fail(out_.attributes[attributes.begin].name.offset, "no attribute is allowed here");
  }

  // Declarations.

  void Declaration() {
    const uint32_t first_node = expr_.position();
    const Range attributes = Attributes();
    Decl decl{.keyword = in_.kind()};
    if (!in_.At(kFn) && !in_.At(kVar) && !in_.At(kOverride)) RefuseAttributes(attributes);
    switch (in_.kind()) {
      case kFn: Signature(decl); break;
      case kStruct:
        in_.Take();
        decl.head.name = in_.ExpectName();
        in_.Expect(kLeftBrace);
        decl.variables = TypedNames(kRightBrace);
        break;
      case kVar:
      case kConst:
      case kOverride: VariableDeclaration(decl.head); break;
      case kAlias:
        in_.Take();
        decl.head.name = in_.ExpectName();
        in_.Expect(kEqual);
        decl.head.type = expr_.Type();
        break;
      case kConstAssert:
        in_.Take();
        decl.head.initializer = expr_.Value();
        break;
      case kEnable:
      case kRequires:
      case kDiagnostic: return in_.Fail(in_.offset(), "directives come before all declarations");
      case kLet: return in_.Fail(in_.offset(), "'let' is not allowed at module scope; use 'const'");
      default: return in_.FailExpecting("a declaration");
    }
    decl.head.attributes = attributes;
    decl.nodes = {first_node, expr_.position()};
    if (decl.keyword == kFn) {
      decl.body = Block(Attributes());
    } else if (decl.keyword != kStruct) {
      in_.Expect(kSemicolon);
    }
    out_.decls.push_back(decl);
  }

  void Signature(Decl& decl) {
    in_.Take();
    decl.head.name = in_.ExpectName();
    in_.Expect(kLeftParen);
    decl.variables = TypedNames(kRightParen);
    if (in_.Accept(kArrow)) {
      decl.result_attributes = Attributes();
      decl.head.type = expr_.Type();
    }
  }

  // Parameters or members, and then `close`.
  Range TypedNames(TokenKind close) {
    const uint32_t begin = out_.variables.size();
    while (in_.Before(close)) {
      Variable variable;
      variable.attributes = Attributes();
      variable.name = in_.ExpectName();
      in_.Expect(kColon);
      variable.type = expr_.Type();
      out_.variables.push_back(variable);
      if (!in_.Accept(kComma)) break;
    }
    in_.Expect(close);
    return {begin, out_.variables.size()};
  }

  LOOPGUARD_INLINE void VariableDeclaration(Variable& variable) {
    const TokenKind keyword = in_.Take().kind();
    if (keyword == kVar && in_.Accept(kTemplateStart)) {
      variable.qualifiers.begin = expr_.position();
      expr_.List(kTemplateEnd);
      variable.qualifiers.end = expr_.position();
    }
    variable.name = in_.ExpectName();
    if (in_.Accept(kColon)) variable.type = expr_.Type();
    if (keyword == kLet || keyword == kConst || in_.At(kEqual)) {
      in_.Expect(kEqual);
      variable.initializer = expr_.Value();
    }
  }

  // Statements. Children may move the array, so a statement that has some is named by its index.

  Stmt& Add(StmtKind kind) {
    return out_.stmts.push_back(
        {.kind = kind, .offset = in_.offset(), .end = out_.stmts.size() + 1});
  }

  uint32_t Open(StmtKind kind, Range attributes) {
    Stmt& stmt = Add(kind);
    stmt.attributes = attributes;
    return stmt.end - 1;
  }

  void Close(uint32_t stmt) { out_.stmts[stmt].end = out_.stmts.size(); }

  // Adds a statement without children, and takes its keyword.
  Stmt& Leaf(StmtKind kind) {
    Stmt& stmt = Add(kind);
    in_.Take();
    return stmt;
  }

  uint32_t Block(Range attributes, StmtKind owner = StmtKind::kBlock) {
    const bool is_continuing = owner == StmtKind::kContinuing;
    const uint32_t block = Open(is_continuing ? owner : StmtKind::kBlock, attributes);
    if (++depth_ > kMaxBlockDepth) {
      in_.Fail(in_.offset(), "blocks nest deeper than the limit of {}", kMaxBlockDepth);
    }
    in_.Expect(kLeftBrace);
    while (in_.Before(kRightBrace)) {
      if (owner == StmtKind::kLoop && in_.Accept(kContinuing)) {
        Block(Attributes(), StmtKind::kContinuing);
        break;
      }
      Statement(is_continuing);
    }
    in_.Expect(kRightBrace);
    --depth_;
    Close(block);
    return block;
  }

  // Only a statement with a block may have attributes.
  [[gnu::noinline]] void CompoundStatement() {
    const Range attributes = Attributes();
    switch (in_.kind()) {
      case kLeftBrace: Block(attributes); return;
      case kIf: return If(attributes);
      case kSwitch: return Switch(attributes);
      case kLoop:
      case kFor:
      case kWhile: return Loop(attributes);
      default: return RefuseAttributes(attributes);
    }
  }

  LOOPGUARD_INLINE void Statement(bool in_continuing) {
    switch (in_.kind()) {
      case kAt:
      case kLeftBrace:
      case kIf:
      case kSwitch:
      case kLoop:
      case kFor:
      case kWhile: return CompoundStatement();
      case kSemicolon: break;
      case kBreak: return Break(in_continuing);
      case kContinue: Leaf(StmtKind::kContinue); break;
      case kDiscard: Leaf(StmtKind::kDiscard); break;
      case kConstAssert: {
        Stmt& stmt = Leaf(StmtKind::kConstAssert);
        stmt.first = expr_.Value();
        break;
      }
      case kReturn: {
        Stmt& stmt = Leaf(StmtKind::kReturn);
        if (!in_.At(kSemicolon)) stmt.first = expr_.Value();
        break;
      }
      default: DeclarationOrUpdate();
    }
    in_.Expect(kSemicolon);
  }

  void Break(bool in_continuing) {
    Stmt& stmt = Leaf(StmtKind::kBreak);
    if (!in_.Accept(kIf)) return in_.Expect(kSemicolon);
    stmt.kind = StmtKind::kBreakIf;
    stmt.first = expr_.Value();
    in_.Expect(kSemicolon);
    while (in_.Accept(kSemicolon)) {
    }
    if (in_continuing && in_.At(kRightBrace)) return;
    in_.Fail(stmt.offset, "'break if' must be the last statement of a continuing block");
  }

  LOOPGUARD_INLINE void DeclarationOrUpdate() {
    if (!in_.At(kVar) && !in_.At(kLet) && !in_.At(kConst)) return Update();
    Stmt& stmt = Add(StmtKind::kDeclaration);
    stmt.op = in_.kind();
    stmt.variable = out_.variables.size();
    VariableDeclaration(out_.variables.push_back({}));
  }

  // An assignment, an increment, a decrement or a call.
  void Update() {
    Stmt& stmt = Add(StmtKind::kAssign);
    if (in_.Accept(kUnderscore)) {
      in_.Expect(kEqual);
      stmt.kind = StmtKind::kPhony;
      stmt.first = expr_.Value();
      return;
    }
    const bool starts_with_name = in_.At(kIdentifier);
    if (!starts_with_name && !in_.At(kStar) && !in_.At(kAnd) && !in_.At(kLeftParen)) {
      return in_.FailExpecting("a statement");
    }
    stmt.first = expr_.Target();
    if (in_.At(kEqual) || IsCompoundAssignment(in_.kind())) {
      stmt.op = in_.At(kEqual) ? kEqual : OperatorOf(in_.kind());
      in_.Take();
      stmt.second = expr_.Value();
    } else if (in_.At(kPlusPlus) || in_.At(kMinusMinus)) {
      stmt.kind = StmtKind::kIncrement;
      stmt.op = in_.Take().kind() == kPlusPlus ? kPlus : kMinus;
    } else if (starts_with_name && expr_.nodes().back().kind == NodeKind::kCall) {
      stmt.kind = StmtKind::kCall;
    } else {
      in_.FailExpecting("an assignment or a call");
    }
  }

  // A branch of an `if`, or a clause of a `switch`.
  Stmt& Branch(uint32_t offset, Expr test) {
    Stmt& block = out_.stmts[Block(Attributes())];
    block.offset = offset;
    block.first = test;
    return block;
  }

  void If(Range attributes) {
    const uint32_t stmt = Open(StmtKind::kIf, attributes);
    bool has_condition = true;
    do {
      const uint32_t offset = in_.offset();
      has_condition = in_.Accept(kIf);
      Branch(offset, has_condition ? expr_.Value() : Expr{});
    } while (has_condition && in_.Accept(kElse));
    Close(stmt);
  }

  void Switch(Range attributes) {
    const uint32_t stmt = Open(StmtKind::kSwitch, attributes);
    in_.Take();
    out_.stmts[stmt].first = expr_.Value();
    out_.stmts[stmt].body_attributes = Attributes();
    in_.Expect(kLeftBrace);
    bool has_default = false;
    while (in_.Before(kRightBrace)) Clause(has_default);
    in_.Expect(kRightBrace);
    if (!has_default) in_.Fail(out_.stmts[stmt].offset, "this switch has no 'default'");
    Close(stmt);
  }

  void Clause(bool& has_default) {
    const uint32_t offset = in_.offset();
    const uint32_t begin = expr_.position();
    const bool had_default = has_default;
    const bool is_list = in_.Accept(kCase);
    if (!is_list && !in_.At(kDefault)) return in_.FailExpecting("'case' or 'default'");
    do {
      if (!in_.At(kDefault)) {
        expr_.Value();
      } else if (std::exchange(has_default, true)) {
        in_.Fail(in_.offset(), "this switch already has a 'default'");
      } else {
        in_.Take();
      }
    } while (is_list && in_.Accept(kComma) && !in_.At(kColon) && !in_.At(kLeftBrace) &&
             !in_.At(kAt));
    in_.Accept(kColon);
    Branch(offset, {begin, expr_.position()}).op = has_default != had_default ? kDefault : kCase;
  }

  void Loop(Range attributes) {
    const uint32_t stmt = Open(in_.At(kLoop) ? StmtKind::kLoop : StmtKind::kFor, attributes);
    const TokenKind keyword = in_.Take().kind();
    if (keyword == kFor) {
      ForHead(stmt);
    } else if (keyword == kWhile) {
      out_.stmts[stmt].first = expr_.Value();
      Empty();
      Empty();
    }
    Block(Attributes(), out_.stmts[stmt].kind);
    Close(stmt);
  }

  void ForHead(uint32_t stmt) {
    in_.Expect(kLeftParen);
    in_.At(kSemicolon) ? Empty() : DeclarationOrUpdate();
    in_.Expect(kSemicolon);
    if (!in_.At(kSemicolon)) out_.stmts[stmt].first = expr_.Value();
    in_.Expect(kSemicolon);
    in_.At(kRightParen) ? Empty() : Update();
    in_.Expect(kRightParen);
  }

  void Empty() { Add(StmtKind::kEmpty); }

  Syntax& out_;
  TokenCursor in_;
  ExpressionParser expr_;
  uint32_t depth_ = 0;
};

}  // namespace

Syntax Parse(Tokens tokens, bool mixes_operators, Errors& errors) {
  Syntax syntax = {.tail = std::move(tokens.tail),
                   .symbols = std::move(tokens.symbols),
                   .numbers = std::move(tokens.numbers)};
  // Typical shares, so that most shaders never move an array.
  syntax.stmts.reserve(tokens.tokens.size() / 8);
  syntax.variables.reserve(tokens.tokens.size() / 12);
  syntax.attributes.reserve(32);
  syntax.decls.reserve(32);
  Parser(tokens, syntax, mixes_operators, errors).TranslationUnit();
  return syntax;
}

}  // namespace loopguard::wgsl
