#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

#include "src/reader/wgsl/flat_array.h"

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

// An index into `Tokens::symbols`. Equal words are one symbol.
using Symbol = uint32_t;

struct Token {
  TokenKind kind;
  uint32_t offset;   // In bytes, from the start of the source.
  uint32_t payload;  // A word's symbol, or a number's index in `Tokens::numbers`.
};

struct Number {
  enum class Type : uint8_t { kAbstractInt, kI32, kU32, kAbstractFloat, kF32, kF16 };

  Type type = Type::kAbstractInt;
  bool is_hex = false;
  uint64_t bits = 0;  // Of the integer, or of the float as a double, not yet rounded to `type`.

  bool is_float() const { return type >= Type::kAbstractFloat; }
  bool has_suffix() const { return type != Type::kAbstractInt && type != Type::kAbstractFloat; }
  int64_t integer() const { return static_cast<int64_t>(bits); }
  double real() const { return std::bit_cast<double>(bits); }
};

struct Tokens {
  std::unique_ptr<char[]> text;  // A padded copy of the source, into which the symbols point.
  FlatArray<Token> tokens;       // The last is kEnd.
  FlatArray<std::string_view> symbols;
  FlatArray<Number> numbers;
};

}  // namespace loopguard::wgsl
