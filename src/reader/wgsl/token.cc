#include "src/reader/wgsl/token.h"

#include <array>
#include <cstddef>
#include <string_view>

#include "src/support/wgsl_words.h"

namespace loopguard::wgsl {
namespace {

struct Word {
  std::string_view text;
  TokenKind kind = TokenKind::kIdentifier;
};

constexpr size_t kSlots = 512;

constexpr size_t FirstSlot(std::string_view word) {
  return (static_cast<size_t>(word.front()) * 53 + static_cast<size_t>(word.back()) * 19 +
          word.size() * 7) %
         kSlots;
}

// An open hash table, filled by the compiler so that it costs nothing at start-up.
constexpr std::array<Word, kSlots> kWords = [] {
  std::array<Word, kSlots> table{};
  const auto add = [&table](std::string_view text, TokenKind kind) {
    size_t slot = FirstSlot(text);
    while (!table[slot].text.empty()) slot = (slot + 1) % kSlots;
    table[slot] = {text, kind};
  };
#define KEYWORD(name, spelling) add(spelling, TokenKind::k##name);
#include "src/reader/wgsl/tokens.inc"
  add("_", TokenKind::kUnderscore);
  for (const std::string_view word : kReservedWords) add(word, TokenKind::kReserved);
  return table;
}();

}  // namespace

std::string_view TokenText(TokenKind kind) {
  static constexpr std::string_view kSpellings[] = {
#define TOKEN(name, spelling) spelling,
#include "src/reader/wgsl/tokens.inc"
  };
  return kSpellings[static_cast<size_t>(kind)];
}

TokenKind ClassifyWord(std::string_view word) {
  if (word.starts_with("__")) return TokenKind::kReserved;
  size_t slot = FirstSlot(word);
  while (!kWords[slot].text.empty() && kWords[slot].text != word) slot = (slot + 1) % kSlots;
  return kWords[slot].kind;
}

}  // namespace loopguard::wgsl
