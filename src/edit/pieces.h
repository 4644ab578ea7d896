// WGSL cut into pieces, each of which ends in `;`, `{` or `}`. Where the writer has printed it, a
// piece is a line.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"
#include "src/support/line_map.h"

namespace loopguard::edit {

using wgsl::Range;
using wgsl::TokenKind;

// The index of no piece.
inline constexpr uint32_t kNoPiece = UINT32_MAX;

struct Piece {
  enum class Kind : uint8_t {
    kStatement,  // `i++;`
    kOpener,     // `while i < n {`, `else {`
    kCloser,     // `}`
  };

  Kind kind;
  bool is_in_loop;
  Range tokens;
  uint32_t partner = kNoPiece;  // An opener's closer, and the other way round.
};

struct Declaration {
  std::string_view name;
  Range pieces;
};

// The tokens of a loop's initializer, of a condition, and of a loop's step. A statement counts as
// the first, without its semicolon. Any may be empty.
using Phrases = std::array<Range, 3>;

class Pieces {
 public:
  // `text` is well formed, and outlives this.
  explicit Pieces(std::string_view text);

  std::string_view text() const { return text_; }
  uint32_t size() const { return static_cast<uint32_t>(pieces_.size()); }
  const Piece& operator[](uint32_t piece) const { return pieces_[piece]; }
  // Those at module scope, in order.
  const std::vector<Declaration>& declarations() const { return declarations_; }
  // Each word, once.
  std::span<const std::string_view> words() const { return lexed_.symbols; }

  TokenKind kind(uint32_t token) const { return lexed_.tokens[token].kind(); }
  uint32_t offset(uint32_t token) const { return lexed_.tokens[token].offset; }
  std::string_view Spelling(uint32_t token) const;
  uint32_t EndOfToken(uint32_t token) const;

  TokenKind FirstToken(uint32_t piece) const { return kind(pieces_[piece].tokens.begin); }
  // The offsets of a piece. One past the last is empty, at the end of the text.
  uint32_t Begin(uint32_t piece) const;
  uint32_t End(uint32_t piece) const;
  std::string_view TextOf(Range pieces) const;
  // The one that holds a position.
  uint32_t At(LineColumn position) const;

  Phrases PhrasesOf(uint32_t piece) const;
  // Whether it declares a `var` with no initializer in a loop. Some implementations clear that on
  // the first trip only.
  bool LacksZero(uint32_t piece) const;
  // Whether the tokens are one pair of parentheses and what they hold.
  bool IsParenthesised(Range tokens) const;

 private:
  void Cut();
  std::string_view DeclaredName(const Piece& first) const;

  std::string_view text_;
  wgsl::Tokens lexed_;
  LineMap lines_;
  std::vector<Piece> pieces_;
  std::vector<Declaration> declarations_;
};

// Some tokens, with a space for each stretch of blanks and comments.
std::string OnOneLine(const Pieces& source, Range tokens);

}  // namespace loopguard::edit
