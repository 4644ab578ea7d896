#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "loopguard/ir/validator.h"
#include "loopguard/source.h"
#include "src/reader/wgsl/reader.h"

namespace loopguard::test {

// "ok" if `text` reads as valid IR, and "line:column: message" if the reader refuses it.
inline std::string ReaderVerdict(std::string_view text) {
  const absl::StatusOr<Module> module = ReadWgsl({"test.wgsl", text});
  if (module.ok()) {
    const absl::Status valid = Validate(*module);
    return valid.ok() ? "ok" : valid.ToString();
  }
  const Diagnostic error = GetDiagnostic(module.status());
  return fmt::format("{}:{}: {}", error.line, error.column, error.message);
}

}  // namespace loopguard::test
