#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

#include "loopguard/source.h"
#include "src/support/flat_array.h"
#include "src/support/line_map.h"

namespace loopguard::wgsl {

enum class TokenKind : uint8_t {
#define TOKEN(name, spelling) k##name,
#include "src/reader/wgsl/tokens.inc"
};

// The token's text, or a description of it when the text varies.
std::string_view TokenText(TokenKind kind);

// Between `+` and `+=`, and likewise for each operator that has such an assignment.
inline constexpr int kCompoundDistance =
    static_cast<int>(TokenKind::kPlusEqual) - static_cast<int>(TokenKind::kPlus);
constexpr TokenKind CompoundAssignmentOf(TokenKind op) {
  return static_cast<TokenKind>(static_cast<int>(op) + kCompoundDistance);
}
constexpr TokenKind OperatorOf(TokenKind assignment) {
  return static_cast<TokenKind>(static_cast<int>(assignment) - kCompoundDistance);
}
constexpr bool IsCompoundAssignment(TokenKind kind) {
  return kind >= TokenKind::kPlusEqual && kind <= TokenKind::kShiftRightEqual;
}

// The keyword that `word` spells, or else kReserved or kIdentifier. `word` is not empty. All
// that start with two underscores are reserved.
TokenKind ClassifyWord(std::string_view word);

// An index into `Tokens::symbols`. Equal words are one symbol, and 0 is no word's.
using Symbol = uint32_t;

// What a token is, wherever it stands.
class Lexeme {
 public:
  Lexeme() = default;
  constexpr explicit Lexeme(TokenKind kind, uint32_t payload = 0)
      : bits_(payload << 8 | static_cast<uint32_t>(kind)) {}

  TokenKind kind() const { return static_cast<TokenKind>(static_cast<uint8_t>(bits_)); }
  // A word's symbol, or a number's index in `Tokens::numbers`.
  uint32_t payload() const { return bits_ >> 8; }
  explicit operator bool() const { return bits_ != 0; }

 private:
  // Two words or two numbers take three bytes or more, so there are fewer of either than this.
  static_assert(kMaxSourceBytes <= 1 << 24);
  uint32_t bits_ = 0;
};

struct Token : Lexeme {
  uint32_t offset;  // In bytes, from the start of the source.
};

struct Number {
  // The odd ones are floats.
  enum class Type : uint8_t {
    kAbstractInt,
    kAbstractFloat,
    kI32,
    kF32,
    kU32,
    kF16,
    kI64,
    kF64,
    kU64
  };

  Type type = Type::kAbstractInt;
  bool is_hex = false;
  uint64_t bits = 0;  // Of the integer, or of the float as a double, not yet rounded to `type`.

  bool is_float() const { return static_cast<uint8_t>(type) % 2 != 0; }
  bool has_suffix() const { return type > Type::kAbstractFloat; }
  bool is_long() const { return type >= Type::kI64; }  // wgpu's `1li`, `1lu` and `1.0lf`.
  int64_t integer() const { return static_cast<int64_t>(bits); }
  double real() const { return std::bit_cast<double>(bits); }
};

struct Tokens {
  LineMap::Builder lines;  // Right for each token but the last.
  // A copy of the source's end. The symbols point into the source or here.
  std::unique_ptr<char[]> tail;
  FlatArray<Token> tokens;  // The last is kEnd.
  FlatArray<std::string_view> symbols;
  FlatArray<Number> numbers;
};

}  // namespace loopguard::wgsl
