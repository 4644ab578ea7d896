#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace loopguard::wgsl_writer {

// Text that is written many times. If it is short, as most names are, one move of a fixed size
// copies it.
class PaddedText {
 public:
  using Head = std::array<char, 16>;

  constexpr PaddedText() = default;
  // Short text is copied. Any other has to outlive this.
  constexpr explicit PaddedText(std::string_view text) : size_(text.size()) {
    if (!is_short()) {
      long_text_ = text.data();
    } else if (size_ >= 8) {
      CopyEnds(text, 8);
    } else if (size_ >= 4) {
      CopyEnds(text, 4);
    } else if (size_ != 0) {
      CopyEnds(text, 1);
      head_[size_ / 2] = text[size_ / 2];
    }
  }

  constexpr bool is_short() const { return size_ <= sizeof(Head); }
  constexpr size_t size() const { return size_; }
  // Short text, and then zeros.
  constexpr const Head& head() const { return head_; }
  // Lasts until this moves.
  constexpr std::string_view view() const {
    return {is_short() ? head_.data() : long_text_, size_};
  }

  friend bool operator==(const PaddedText& a, const PaddedText& b) {
    return a.size_ == b.size_ && (a.is_short() ? a.head_ == b.head_ : a.view() == b.view());
  }

 private:
  // Two moves that may overlap cost less than a call.
  constexpr void CopyEnds(std::string_view text, size_t count) {
    std::copy_n(text.data(), count, head_.data());
    std::copy_n(text.data() + size_ - count, count, head_.data() + size_ - count);
  }

  Head head_ = {};
  size_t size_ = 0;
  const char* long_text_ = nullptr;
};

}  // namespace loopguard::wgsl_writer
