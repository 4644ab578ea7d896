#include "src/wgsl/words.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace loopguard {
namespace {

constexpr auto kWords = [] {
  std::array<std::string_view, 1 + std::size(kKeywords) + std::size(kReservedWords)> words = {};
  std::copy(std::begin(kReservedWords), std::end(kReservedWords),
            std::copy(std::begin(kKeywords), std::end(kKeywords), words.begin() + 1));
  return words;
}();
static_assert(kWords.size() <= 256);

constexpr size_t kSlots = 2048;

constexpr size_t HomeSlot(std::string_view word) {
  const auto byte = [&](size_t at) -> size_t { return static_cast<unsigned char>(word[at]); };
  return ((byte(0) * 73) + (byte(word.size() - 1) * 9) + (word.size() * 331)) % kSlots;
}

// An open-addressed table of indices into kWords. It is sparse, so most names find a 0 at once.
constexpr auto kWordSlots = [] {
  std::array<uint8_t, kSlots> slots = {};
  for (size_t word = 1; word < kWords.size(); ++word) {
    size_t at = HomeSlot(kWords[word]);
    while (slots[at] != 0) at = (at + 1) % kSlots;
    slots[at] = static_cast<uint8_t>(word);
  }
  return slots;
}();

constexpr std::pair<std::string_view, uint32_t> kRayConstants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NO_OPAQUE", 0x2},
    {"RAY_FLAG_TERMINATE_ON_FIRST_HIT", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NO_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_AABBS", 0x200},
    {"RAY_QUERY_INTERSECTION_NONE", 0},
    {"RAY_QUERY_INTERSECTION_TRIANGLE", 1},
    {"RAY_QUERY_INTERSECTION_GENERATED", 2},
    {"RAY_QUERY_INTERSECTION_AABB", 3},
};

constexpr std::string_view kHelperPrefixes[] = {"_",      "Construct", "GetMat", "Naga",
                                                "SetMat", "ZeroValue", "naga"};

struct CodePointRange {
  char32_t first;
  char32_t last;
};

#include "src/wgsl/xid_ranges.inc"

bool Contains(std::span<const CodePointRange> ranges, char32_t c) {
  const auto range = std::partition_point(ranges.begin(), ranges.end(),
                                          [c](CodePointRange r) { return r.last < c; });
  return range != ranges.end() && range->first <= c;
}

}  // namespace

size_t FindWgslWord(std::string_view word) {
  size_t at = HomeSlot(word);
  while (kWordSlots[at] != 0 && kWords[kWordSlots[at]] != word) at = (at + 1) % kSlots;
  return kWordSlots[at];
}

std::optional<uint32_t> FindRayConstant(std::string_view word) {
  if (!word.starts_with("RAY_")) return std::nullopt;
  for (const auto& [name, value] : kRayConstants) {
    if (name == word) return value;
  }
  return std::nullopt;
}

bool MayNameNagasHelper(std::string_view name) {
  // naga drops the numerals that a name starts with, of which some are letters to WGSL, as U+2167
  // is.
  const auto may_be_numeral = [](unsigned char c) { return c >= 0x80 || (c >= '0' && c <= '9'); };
  while (!name.empty() && may_be_numeral(name.front())) name.remove_prefix(1);
  return std::ranges::any_of(kHelperPrefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool IsXidStart(char32_t c) { return Contains(kXidStart, c); }
bool IsXidContinue(char32_t c) { return Contains(kXidContinue, c); }

}  // namespace loopguard
