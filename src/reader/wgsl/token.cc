#include "src/reader/wgsl/token.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <string_view>

#include "src/wgsl/words.h"

namespace loopguard::wgsl {
namespace {

constexpr std::string_view kSpellings[] = {
#define TOKEN(name, spelling) spelling,
#include "src/reader/wgsl/tokens.inc"
};

// By FindWgslWord's places, up to the last keyword's.
constexpr auto kWordKinds = [] {
  std::array<TokenKind, 1 + std::size(kKeywords)> kinds = {TokenKind::kIdentifier};
  for (size_t at = 0; at < std::size(kKeywords); ++at) {
    const auto* spelling = std::find(std::begin(kSpellings), std::end(kSpellings), kKeywords[at]);
    kinds[at + 1] = static_cast<TokenKind>(spelling - kSpellings);
  }
  return kinds;
}();

}  // namespace

std::string_view TokenText(TokenKind kind) { return kSpellings[static_cast<size_t>(kind)]; }

TokenKind ClassifyWord(std::string_view word) {
  if (word.starts_with("__")) return TokenKind::kReserved;
  if (word == "_") return TokenKind::kUnderscore;
  const size_t number = FindWgslWord(word);
  return number < kWordKinds.size() ? kWordKinds[number] : TokenKind::kReserved;
}

}  // namespace loopguard::wgsl
