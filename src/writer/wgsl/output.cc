#include "src/writer/wgsl/output.h"

#include <fmt/core.h>

namespace loopguard::wgsl_writer {

void Output::Grow(size_t bytes) {
  if (size_ + bytes > limit_) {
    Fail(absl::ResourceExhaustedError(fmt::format(
        "the WGSL would exceed the limit of {} bytes for a module of this size", limit_)));
    size_ = 0;  // The text is lost, and what is still written reuses its room.
  }
  text_.resize(std::max(size_ + bytes, std::min(2 * text_.size(), limit_)));
}

void Output::FailHidden(std::string_view word) {
  Fail(absl::UnimplementedError(fmt::format(
      "the WGSL needs the predeclared '{}', which an entry point or override of that name hides",
      word)));
}

}  // namespace loopguard::wgsl_writer
