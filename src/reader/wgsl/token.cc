#include "src/reader/wgsl/token.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "src/support/wgsl_words.h"

namespace loopguard::wgsl {
namespace {

struct Word {
  std::string_view text;
  TokenKind kind = TokenKind::kIdentifier;
};

constexpr Word kKeywords[] = {
    {"_", TokenKind::kUnderscore},
#define KEYWORD(name, spelling) {spelling, TokenKind::k##name},
#include "src/reader/wgsl/tokens.inc"
};

// The first is no word.
constexpr auto kWords = [] {
  std::array<Word, 1 + std::size(kKeywords) + std::size(kReservedWords)> words{};
  Word* next = std::copy(std::begin(kKeywords), std::end(kKeywords), words.data() + 1);
  for (const std::string_view word : kReservedWords) *next++ = {word, TokenKind::kReserved};
  return words;
}();

constexpr size_t kSlots = 2048;

constexpr size_t FirstSlot(std::string_view word) {
  return (static_cast<size_t>(word.front()) * 149 + static_cast<size_t>(word.back()) * 19 +
          word.size()) %
         kSlots;
}

// An open hash table of places in kWords, so sparse that most names find an empty slot. The
// compiler fills it, so that it costs nothing at start-up.
constexpr std::array<uint8_t, kSlots> kPlaces = [] {
  static_assert(kWords.size() <= 256);
  std::array<uint8_t, kSlots> table{};
  for (size_t place = 1; place < kWords.size(); ++place) {
    size_t slot = FirstSlot(kWords[place].text);
    while (table[slot] != 0) slot = (slot + 1) % kSlots;
    table[slot] = static_cast<uint8_t>(place);
  }
  return table;
}();

[[gnu::noinline]] TokenKind FindWord(std::string_view word, size_t slot) {
  while (kPlaces[slot] != 0 && kWords[kPlaces[slot]].text != word) slot = (slot + 1) % kSlots;
  return kWords[kPlaces[slot]].kind;
}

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
  const size_t slot = FirstSlot(word);
  return kPlaces[slot] == 0 ? TokenKind::kIdentifier : FindWord(word, slot);
}

}  // namespace loopguard::wgsl
