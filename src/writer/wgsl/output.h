// The text being written, and the first reason why it cannot be finished.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "src/writer/wgsl/names.h"

namespace loopguard::wgsl_writer {

// The extensions that the text may turn out to need.
enum class Extension : uint8_t {
  kHalfFloats,
  kSubgroups,
  kSubgroupSizeControl,
  kClipDistances,
  kDualSourceBlending,
  kPrimitiveIndex,
  kAtomicVec2,
};
inline constexpr std::string_view kExtensionNames[] = {"f16",
                                                       "subgroups",
                                                       "subgroup_size_control",
                                                       "clip_distances",
                                                       "dual_source_blending",
                                                       "primitive_index",
                                                       "atomic_vec2u_min_max"};

class Output {
 public:
  // Text beyond `limit` bytes is a failure.
  Output(Names& names, size_t expected, size_t limit) : names_(names), limit_(limit) {
    text_.reserve(expected);
  }

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  Output& operator<<(char c) {
    *Claim(1) = c;
    return *this;
  }
  [[gnu::always_inline]] Output& operator<<(std::string_view text) {
    const size_t size = text.size();
    if (size > 8) return AppendLong(text);
    // Most names and all operators: two or three moves that may overlap.
    char* const to = Claim(size);
    if (size >= 4) {
      std::memcpy(to, text.data(), 4);
      std::memcpy(to + size - 4, text.data() + size - 4, 4);
    } else if (size != 0) {
      to[0] = text[0];
      to[size / 2] = text[size / 2];
      to[size - 1] = text[size - 1];
    }
    return *this;
  }
  template <size_t Size>
  Output& operator<<(const char (&literal)[Size]) {
    static_assert(Size <= kSlack);
    std::memcpy(Claim(Size - 1), literal, Size - 1);
    return *this;
  }
  Output& Number(int64_t number) {
    if (number >= 0 && number < 10) return *this << static_cast<char>('0' + number);
    char digits[20];
    return *this << std::string_view(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }
  // Indentation stops growing, so that the size of the text stays linear.
  Output& Indent(size_t level) {
    const size_t width = 2 * std::min(level, kMaxIndent);
    std::memset(Claim(2 * kMaxIndent), ' ', 2 * kMaxIndent);  // A fixed size needs no call.
    next_ -= (2 * kMaxIndent) - width;
    return *this;
  }
  // The name of a builtin function, type or enumerant.
  Output& Predeclared(std::string_view word) {
    if (!names_.UsePredeclared(word)) FailHidden(word);
    return *this << word;
  }

  void Require(Extension extension) { extensions_ |= 1U << static_cast<uint32_t>(extension); }
  bool Requires(Extension extension) const {
    return (extensions_ >> static_cast<uint32_t>(extension) & 1) != 0;
  }

  void Fail(absl::Status status) { status_.Update(std::move(status)); }
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }

  size_t size() const { return text_.size() + (next_ - chunk_.data()); }
  std::string Take() {
    Flush();
    return std::exchange(text_, {});
  }

 private:
  static constexpr size_t kMaxIndent = 32;
  static constexpr size_t kSlack = 2 * kMaxIndent;
  static constexpr size_t kChunk = 1024;

  // `bytes` is at most kSlack.
  char* Claim(size_t bytes) {
    if (next_ > chunk_.data() + kChunk) Flush();
    return std::exchange(next_, next_ + bytes);
  }
  void Flush();
  void Keep(std::string_view text);
  Output& AppendLong(std::string_view text);
  void FailHidden(std::string_view word);

  Names& names_;
  std::string text_;
  std::array<char, kChunk + kSlack> chunk_;  // Gathers small pieces, with one check for each.
  char* next_ = chunk_.data();
  size_t limit_;
  uint32_t extensions_ = 0;
  absl::Status status_;
};

}  // namespace loopguard::wgsl_writer
