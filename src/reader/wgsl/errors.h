#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace loopguard::wgsl {

// Keeps the first error found in a shader. What follows one is usually its echo.
class Errors {
 public:
  // Returns false, so that a failed check can `return errors.Fail(...)`.
  template <typename... Args>
  [[gnu::cold, gnu::noinline]] bool Fail(uint32_t offset, fmt::format_string<const Args&...> format,
                                         const Args&... args) {
    if (ok()) Record(offset, format, fmt::make_format_args(args...));
    return false;
  }

  bool ok() const { return message_.empty(); }
  uint32_t offset() const { return offset_; }
  std::string_view message() const { return message_; }

 private:
  void Record(uint32_t offset, fmt::string_view format, fmt::format_args args) {
    offset_ = offset;
    message_ = fmt::vformat(format, args);
  }

  uint32_t offset_ = 0;
  std::string message_;
};

}  // namespace loopguard::wgsl
