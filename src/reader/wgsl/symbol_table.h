#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>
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
  // A short word, which is under sixteen bytes of ASCII, padded with zeros.
  struct Key {
    uint64_t low;
    uint64_t high;
  };

  // Appends the text of each new symbol to `symbols`, which starts empty.
  explicit SymbolTable(FlatArray<std::string_view>& symbols) : symbols_(symbols) {
    symbols_.reserve(kFirstWords);
    symbols_.push_back({});
    keys_.push_back({});
  }

  // The first `size` of `bytes`.
  LOOPGUARD_INLINE static Key KeyOf(ByteVector bytes, size_t size) {
    static constexpr signed char kPrefixes[32] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                  -1, -1, -1, -1, -1, -1, -1, -1};
    return std::bit_cast<Key>(bytes & LoadBytes(kPrefixes + 16 - size));
  }

  struct Place {
    Lexeme* slot;
    bool is_found;  // If not, the slot is empty, and AddShort may fill it.
  };

  LOOPGUARD_INLINE Place Find(Key key) {
    for (uint64_t at = Hash(key) & mask_;; at = (at + 1) & mask_) {
      Lexeme& slot = slots_[at];
      const Key& other = keys_[slot.payload()];
      if (other.low == key.low && other.high == key.high) [[likely]]
        return {&slot, true};
      if (!slot) return {&slot, false};
    }
  }

  LOOPGUARD_INLINE Lexeme AddShort(std::string_view word, Key key, Lexeme& slot) {
    const Lexeme added = slot = Add(word, key);
    if (++filled_ * kSpread > mask_) Grow();
    return added;
  }

  // Sixteen bytes must be readable at its start.
  Lexeme InternShort(std::string_view word) {
    const Key key = KeyOf(LoadBytes(word.data()), word.size());
    const Place place = Find(key);
    return place.is_found ? *place.slot : AddShort(word, key, *place.slot);
  }

  Lexeme InternOther(std::string_view word) {
    if (other_words_.empty()) other_words_.reserve(kFirstSlots / 32);
    Lexeme& slot = other_words_[word];
    if (!slot) slot = Add(word, {});
    return slot;
  }

 private:
  static constexpr size_t kFirstWords = 128;
  static constexpr size_t kFirstSlots = 512;
  static constexpr size_t kSpread = 3;  // At least this many slots to a word.

  uint64_t Hash(Key key) const {
    const absl::uint128 product = absl::uint128(key.low ^ seeds_.low) * (key.high ^ seeds_.high);
    return absl::Uint128Low64(product) ^ absl::Uint128High64(product);
  }

  [[gnu::noinline]] void Grow() {
    const size_t size = 2 * slots_.size();
    const std::vector<Lexeme> old = std::exchange(slots_, std::vector<Lexeme>(size));
    mask_ = size - 1;
    for (const Lexeme word : old) {
      if (word) *Find(keys_[word.payload()]).slot = word;
    }
  }

  LOOPGUARD_INLINE Lexeme Add(std::string_view word, Key key) {
    const Lexeme added(ClassifyWord(word), symbols_.size());
    keys_.push_back(key);
    symbols_.push_back(word);
    return added;
  }

  // Abseil's hash differs from one process to the next, so no shader can make its names collide.
  const Key seeds_ = {absl::Hash<int>()(0) * 0x9e3779b97f4a7c15,
                      absl::Hash<int>()(1) * 0x9e3779b97f4a7c15};
  FlatArray<std::string_view>& symbols_;
  FlatArray<Key, kFirstWords> keys_;  // By symbol. All zeros unless the word is short.
  std::vector<Lexeme> slots_ = std::vector<Lexeme>(kFirstSlots);
  size_t filled_ = 0;
  uint64_t mask_ = kFirstSlots - 1;
  absl::flat_hash_map<std::string_view, Lexeme> other_words_;
};

}  // namespace loopguard::wgsl
