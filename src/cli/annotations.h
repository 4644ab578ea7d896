// Reports for the services that show them beside the code: GitHub Actions, and readers of SARIF.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "src/cli/reports.h"

namespace loopguard::cli {

// A loop that gets a guard, or the refusal of a file.
struct Annotation {
  enum class Level : uint8_t { kNote, kWarning, kError };

  std::string_view rule;  // "conditional", "unknown" or "refused".
  Level level;
  std::string file;
  uint32_t line;  // 0 for the whole file.
  uint32_t column;
  std::string message;
  Standing standing = Standing::kNone;
};

Annotation Annotate(std::string_view input, const Finding& loop);
Annotation Annotate(std::string_view input, const Diagnostic& refusal);

// One line.
std::string AsWorkflowCommand(const Annotation& annotation);

// A log of SARIF 2.1.0 is its start, results with commas between them, and its end.
std::string SarifStart();
std::string AsSarifResult(const Annotation& annotation);
inline constexpr std::string_view kSarifEnd = "\n]}]}\n";

}  // namespace loopguard::cli
