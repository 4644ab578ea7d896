// What `analyze` does with the verdicts: holds them against the baseline, prints them in the chosen
// format, and says whether the command fails.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "src/cli/annotations.h"
#include "src/cli/arguments.h"
#include "src/cli/baseline.h"
#include "src/cli/jobs.h"
#include "src/cli/reports.h"

namespace loopguard::cli {

class Gate {
 public:
  explicit Gate(const Arguments& arguments) : arguments_(arguments) {}

  absl::Status Start();
  // Each job comes to Add, or to Refuse, or to both if Add fails.
  absl::Status Add(const Job& job, const Source& source, std::vector<LoopReport> loops);
  absl::Status Refuse(const Job& job, const absl::Status& error);
  absl::Status Finish();

  // Whether --fail-on has fired.
  bool fails() const { return failing_ != 0; }

 private:
  absl::StatusOr<std::string> Format(const Job& job, const Source& source,
                                     std::span<const Finding> loops);
  // Adds to `text`, which is to be printed next.
  void Append(const Annotation& annotation, std::string& text) const;
  absl::Status Emit(std::string_view text);
  std::string Summary() const;
  absl::Status EndReport() const;

  const Arguments& arguments_;
  std::optional<Baseline> baseline_;
  Terminal terminal_;
  Tally tally_;
  size_t failing_ = 0;
  size_t refused_ = 0;
  bool has_printed_ = false;
};

}  // namespace loopguard::cli
