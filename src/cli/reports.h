// What `analyze` and --binding-map print.

#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "loopguard/loopguard.h"
#include "src/ir/core/allowance.h"

namespace loopguard::cli {

// One line per loop, each starting with its position as an error does.
absl::StatusOr<std::string> ReportForPeople(std::string_view file,
                                            std::span<const LoopReport> loops, Allowance allowance);

// One line for the file.
absl::StatusOr<std::string> ReportAsJson(std::string_view file, std::span<const LoopReport> loops,
                                         Allowance allowance);

// What the command calls each AddedBinding.
inline constexpr std::array<std::string_view, 4> kAddedBindingNames = {
    "immediate", "buffer-sizes", "workgroup-count", "draw-offsets"};

// One line for the file.
std::string ResourcesAsJson(std::string_view file, std::span<const Resource> resources);

// Counts verdicts over all files.
class Tally {
 public:
  void Add(std::span<const LoopReport> loops);
  // Whether a loop has this verdict or a worse one.
  bool Reaches(LoopReport::Verdict verdict) const;
  size_t files() const { return files_; }
  std::string Summary() const;

 private:
  size_t files_ = 0;
  std::array<size_t, 3> counts_ = {};  // By verdict, the worst first.
};

}  // namespace loopguard::cli
