#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "src/reader/wgsl/token.h"
#include "src/support/arena.h"
#include "src/support/byte_vector.h"
#include "src/support/flat_array.h"
#include "src/support/inlining.h"
#include "src/support/memo.h"

namespace loopguard::wgsl {

// Numbers the distinct words of a shader in the order in which they first appear.
class SymbolTable {
 public:
  // Appends the text of each new symbol to `symbols`, which starts empty.
  explicit SymbolTable(FlatArray<std::string_view>& symbols) : symbols_(symbols) {
    symbols_.reserve(kFirstWords);
    symbols_.push_back({});
  }

  // Sixteen bytes must be readable at the start of `word`.
  [[gnu::flatten]] LOOPGUARD_INLINE Lexeme Intern(std::string_view word) {
    if (word.size() > sizeof(Short)) [[unlikely]] {
      return InternLong(word);
    }
    static constexpr signed char kPrefixes[32] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                  -1, -1, -1, -1, -1, -1, -1, -1};
    const ByteVector bytes = LoadBytes(word.data()) & LoadBytes(kPrefixes + 16 - word.size());
    return short_words_.Intern(std::bit_cast<Short>(bytes), [&] { return Add(word); });
  }

 private:
  static constexpr uint32_t kFirstWords = 128;

  // A word of up to sixteen bytes, padded with zeros.
  struct Short {
    bool operator==(const Short&) const = default;
    uint64_t Hash(uint64_t seed) const { return HashIn(seed, low) + high; }

    uint64_t low;
    uint64_t high;
  };

  [[gnu::noinline]] Lexeme InternLong(std::string_view word) {
    Lexeme& lexeme = long_words_[word];
    if (!lexeme) lexeme = Add(word);
    return lexeme;
  }

  [[gnu::noinline]] Lexeme Add(std::string_view word) {
    const Lexeme added(ClassifyWord(word), symbols_.size());
    symbols_.push_back(word);
    return added;
  }

  FlatArray<std::string_view>& symbols_;
  Arena arena_{16 << 10};
  Memo<Short, Lexeme> short_words_{arena_, 4 * kFirstWords};
  absl::flat_hash_map<std::string_view, Lexeme> long_words_;
};

}  // namespace loopguard::wgsl
