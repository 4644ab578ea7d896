// An input, and what is wrong with it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace loopguard {

// The largest input that is read, in any language.
inline constexpr size_t kMaxSourceBytes = size_t{16} << 20;

// The bytes of a shader, and the name that messages call it by. It owns neither.
struct Source {
  std::string_view name;
  std::string_view text;  // UTF-8 with an optional byte-order mark, or a SPIR-V binary.
};

// An error as data, for callers that lay out their own messages.
struct Diagnostic {
  uint32_t line = 0;      // From 1, or 0 if the error has no place in a text.
  uint32_t column = 0;    // From 1, in Unicode code points.
  std::string message;    // Without file name, position or source line.
  std::string file = {};  // What a `#line` says that `line` is of, or empty for the input itself.
};

// The parts of an error that loopguard returned. `status.message()` is the form for people.
Diagnostic GetDiagnostic(const absl::Status& status);

}  // namespace loopguard
