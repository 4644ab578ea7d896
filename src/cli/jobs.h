// Which language each input is in, and where its output goes.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/cli/arguments.h"

namespace loopguard::cli {

struct Job {
  std::string input;
  std::optional<Language> from;  // Absent if nothing tells.
  std::string output;
  absl::Status status = {};  // An error if the input is a folder that gave no shaders.
};

// The language that the extension of `path` stands for, in either case.
std::optional<Language> LanguageOfPath(std::string_view path);

// One job per input, or per shader of an input that is a folder. It is an error if an output would
// replace another output, or an input other than its own.
absl::StatusOr<std::vector<Job>> PlanJobs(const Arguments& arguments);

}  // namespace loopguard::cli
