#include "src/support/wgsl_words.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace loopguard {
namespace {

// clang-format off
constexpr std::string_view kKeywords[] = {
    "alias", "break", "case", "const", "const_assert", "continue", "continuing", "default", "diagnostic",
    "discard", "else", "enable", "false", "fn", "for", "if", "let", "loop",
    "override", "requires", "return", "struct", "switch", "true", "var", "while",
};
// clang-format on
static_assert(std::is_sorted(std::begin(kKeywords), std::end(kKeywords)) &&
              std::is_sorted(std::begin(kReservedWords), std::end(kReservedWords)));

constexpr size_t Corner(std::string_view word) {
  return (word.front() & 31) * 32 + (word.back() & 31);
}
constexpr uint32_t LengthBit(std::string_view word) { return 1U << (word.size() % 32); }

// The lengths of the words with each first and last letter, which spares most names a search.
constexpr auto kLengths = [] {
  std::array<uint32_t, 32 * 32> lengths = {};
  for (const std::string_view word : kKeywords) lengths[Corner(word)] |= LengthBit(word);
  for (const std::string_view word : kReservedWords) lengths[Corner(word)] |= LengthBit(word);
  return lengths;
}();

struct CodePointRange {
  char32_t first;
  char32_t last;
};

#include "src/support/xid_ranges.inc"

bool Contains(std::span<const CodePointRange> ranges, char32_t c) {
  const auto range = std::partition_point(ranges.begin(), ranges.end(),
                                          [c](CodePointRange r) { return r.last < c; });
  return range != ranges.end() && range->first <= c;
}

}  // namespace

bool IsKeywordOrReserved(std::string_view word) {
  return (kLengths[Corner(word)] & LengthBit(word)) != 0 &&
         (std::binary_search(std::begin(kKeywords), std::end(kKeywords), word) ||
          std::binary_search(std::begin(kReservedWords), std::end(kReservedWords), word));
}

bool IsXidStart(char32_t c) { return Contains(kXidStart, c); }
bool IsXidContinue(char32_t c) { return Contains(kXidContinue, c); }

}  // namespace loopguard
