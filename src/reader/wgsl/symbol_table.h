#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/numeric/int128.h"
#include "src/reader/wgsl/flat_array.h"
#include "src/reader/wgsl/inlining.h"
#include "src/reader/wgsl/token.h"
#include "src/support/byte_vector.h"

namespace loopguard::wgsl {

// Numbers the distinct words of a shader in the order in which they first appear.
class SymbolTable {
 public:
  struct Key {
    uint64_t low;
    uint64_t high;
  };
  struct Entry {
    Key key;
    Symbol symbol;
    TokenKind kind;
  };

  // Appends the text of each new symbol to `symbols`, which starts empty.
  explicit SymbolTable(FlatArray<std::string_view>& symbols) : symbols_(symbols) {
    symbols_.reserve(kFirstSlots / kSpread);
    entries_.reserve(kFirstSlots / kSpread);
    entries_.push_back({});
  }

  // For a word of under sixteen bytes, which `bytes` starts with. Padded, it is its own key.
  LOOPGUARD_INLINE const Entry& InternShort(std::string_view word, ByteVector bytes) {
    static constexpr signed char kPrefixes[32] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                  -1, -1, -1, -1, -1, -1, -1, -1};
    const auto key = std::bit_cast<Key>(bytes & LoadBytes(kPrefixes + 16 - word.size()));
    for (uint64_t at = Hash(key);; ++at) {
      uint32_t& slot = slots_[at & mask_];
      const Entry& entry = entries_[slot];
      if (entry.key.low == key.low && entry.key.high == key.high) [[likely]]
        return entry;
      if (slot == 0) return AddShort(word, key, slot);
    }
  }

  // For all other words.
  const Entry& InternLong(std::string_view word) {
    if (long_words_.empty()) long_words_.reserve(kFirstSlots / 32);
    uint32_t& slot = long_words_[word];
    if (slot == 0) slot = Add(word, {});
    return entries_[slot];
  }

 private:
  static constexpr size_t kFirstSlots = 512;
  static constexpr size_t kSpread = 4;  // At least this many slots to a word.

  uint64_t Hash(Key key) const {
    const absl::uint128 product = absl::uint128(key.low ^ seeds_.low) * (key.high ^ seeds_.high);
    return absl::Uint128Low64(product) ^ absl::Uint128High64(product);
  }

  [[gnu::noinline]] void Grow() {
    slots_.assign(slots_.size() * kSpread, 0);
    mask_ = slots_.size() - 1;
    for (uint32_t index = 1; index < entries_.size(); ++index) {
      if (entries_[index].key.low == 0) continue;  // A long word.
      uint64_t at = Hash(entries_[index].key);
      while (slots_[at & mask_] != 0) ++at;
      slots_[at & mask_] = index;
    }
  }

  LOOPGUARD_INLINE uint32_t Add(std::string_view word, Key key) {
    entries_.push_back({key, symbols_.size(), ClassifyWord(word)});
    symbols_.push_back(word);
    return symbols_.size();
  }

  [[gnu::noinline]] const Entry& AddShort(std::string_view word, Key key, uint32_t& slot) {
    slot = Add(word, key);
    if (symbols_.size() * kSpread > slots_.size()) Grow();
    return entries_.back();
  }

  // Abseil's hash differs from one process to the next, so no shader can make its names collide.
  const Key seeds_ = {absl::Hash<int>()(0) * 0x9e3779b97f4a7c15,
                      absl::Hash<int>()(1) * 0x9e3779b97f4a7c15};
  FlatArray<std::string_view>& symbols_;
  FlatArray<Entry> entries_;  // The first is no word's.
  // Both tables hold indices into `entries_`.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(kFirstSlots);
  uint64_t mask_ = kFirstSlots - 1;
  absl::flat_hash_map<std::string_view, uint32_t> long_words_;
};

}  // namespace loopguard::wgsl
