// The text being written, and the first reason why it cannot be finished.
#pragma once

#include <algorithm>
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
    text_.resize(expected);
  }

  Output& operator<<(char c) {
    *Claim(1) = c;
    return *this;
  }
  Output& operator<<(std::string_view text) {
    std::copy(text.begin(), text.end(), Claim(text.size()));
    return *this;
  }
  template <size_t Size>
  Output& operator<<(const char (&literal)[Size]) {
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
    std::memset(Claim(width), ' ', width);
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

  size_t size() const { return size_; }
  std::string Take() {
    text_.resize(size_);
    return std::move(text_);
  }

 private:
  static constexpr size_t kMaxIndent = 40;

  char* Claim(size_t bytes) {
    if (text_.size() - size_ < bytes) Grow(bytes);
    size_ += bytes;
    return text_.data() + size_ - bytes;
  }
  void Grow(size_t bytes);
  void FailHidden(std::string_view word);

  Names& names_;
  std::string text_;
  size_t size_ = 0;
  size_t limit_;
  uint32_t extensions_ = 0;
  absl::Status status_;
};

}  // namespace loopguard::wgsl_writer
