// The text being written, and the first reason why it cannot be finished.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "src/writer/wgsl/names.h"
#include "src/writer/wgsl/numbers.h"
#include "src/writer/wgsl/padded_text.h"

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

// How to write. Text that would be huge is written again tersely: it is not indented, and it names
// each constant and type once where it would spell it at each use.
struct Style {
  bool terse = false;
  size_t limit = 0;  // Text beyond this many bytes is a failure.
  bool is_wgpu_wgsl = false;
};

class Output {
 public:
  Output(Names& names, size_t expected, Style style)
      : names_(names), style_(style), max_indent_(style.terse ? 0 : kMaxIndent) {
    text_.reserve(style.terse ? style.limit : std::min(expected, style.limit));
  }

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  Output& operator<<(char c) {
    *Claim(1) = c;
    return *this;
  }
  [[gnu::always_inline]] Output& operator<<(std::string_view text) {
    if (text.size() > kSlack) return AppendLong(text);
    std::copy(text.begin(), text.end(), Claim(text.size()));
    return *this;
  }
  template <size_t Size>
  Output& operator<<(const char (&literal)[Size]) {
    static_assert(Size <= kSlack);
    std::memcpy(Claim(Size - 1), literal, Size - 1);
    return *this;
  }
  [[gnu::always_inline]] Output& operator<<(const PaddedText& text) {
    if (!text.is_short() || IsFull()) [[unlikely]] {
      return AppendLong(text);
    }
    char* const to = std::exchange(next_, next_ + text.size());
    std::memcpy(to, text.head().data(), sizeof(PaddedText::Head));
    return *this;
  }
  [[gnu::always_inline]] Output& Number(int64_t number) {
    next_ = WriteInteger(Claim(0), number);
    return *this;
  }
  [[gnu::always_inline]] Output& Float(TypeId type, double value) {
    char* const end = WriteFloat(Claim(0), type, value);
    end == nullptr ? FailNotFinite() : static_cast<void>(next_ = end);
    return *this;
  }
  // Indentation stops growing, so that the size of the text stays linear.
  Output& Indent(size_t level) {
    const size_t width = 2 * std::min(level, max_indent_);
    std::memset(Claim(width), ' ', 2 * kMaxIndent);  // A fixed size needs no call.
    return *this;
  }
  // The name of a builtin function, type or enumerant.
  Output& Predeclared(std::string_view word);
  Output& Predeclared(const Word& word) {
    return names_.MayBeDeclared(word) ? Predeclared(word.text.view()) : *this << word.text;
  }

  void Require(Extension extension) { extensions_ |= 1U << static_cast<uint32_t>(extension); }
  bool Requires(Extension extension) const {
    return (extensions_ >> static_cast<uint32_t>(extension) & 1) != 0;
  }

  void Fail(absl::Status status) { status_.Update(std::move(status)); }
  bool is_wgpu_wgsl() const { return style_.is_wgpu_wgsl; }
  bool terse() const { return style_.terse; }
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

  static_assert(kMaxNumberBytes <= kSlack);

  bool IsFull() const { return next_ > full_; }
  // `bytes` is at most kSlack, and all kSlack may be written to.
  [[gnu::always_inline]] char* Claim(size_t bytes) {
    if (IsFull()) [[unlikely]] {
      Flush();
    }
    return std::exchange(next_, next_ + bytes);
  }
  [[gnu::noinline]] void Flush();
  void Keep(std::string_view text);
  [[gnu::noinline]] Output& AppendLong(std::string_view text);
  [[gnu::noinline]] Output& AppendLong(const PaddedText& text);
  [[gnu::noinline]] void FailNotFinite();
  [[gnu::noinline]] void FailHidden(std::string_view word);

  Names& names_;
  std::string text_;
  std::array<char, kChunk + kSlack> chunk_;  // Gathers small pieces, with one check for each.
  char* next_ = chunk_.data();
  const char* full_ = chunk_.data() + kChunk;
  Style style_;
  size_t max_indent_;
  uint32_t extensions_ = 0;
  absl::Status status_;
};

}  // namespace loopguard::wgsl_writer
