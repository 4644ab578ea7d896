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

// How a loop that gets a guard compares with the baseline, if there is one.
enum class Standing : uint8_t { kNone, kKnown, kNew, kWorse };

struct Finding : LoopReport {
  Standing standing = Standing::kNone;
  bool fails = false;  // It makes --fail-on fire.
};

struct Terminal {
  bool shows_source = false;
  bool has_color = false;
};

std::string_view NameOf(LoopReport::Verdict verdict);
// "1 file", "2 files".
std::string Count(uint64_t count, std::string_view noun);
// "file:line:column", or the file alone if the line is 0.
std::string PlaceName(std::string_view file, uint32_t line, uint32_t column);
// "in main: finite, 10 trips: ...". It is not escaped.
std::string Describe(const Finding& loop);

// One line per loop, each starting with its position as an error does.
absl::StatusOr<std::string> ReportForPeople(const Source& source, std::span<const Finding> loops,
                                            Terminal terminal, Allowance allowance);

// One line for the file.
absl::StatusOr<std::string> ReportAsJson(std::string_view file, std::span<const Finding> loops,
                                         Allowance allowance);
std::string RefusalAsJson(std::string_view file, const Diagnostic& refusal);

// What the command calls each AddedBinding.
inline constexpr std::array<std::string_view, 4> kAddedBindingNames = {
    "immediate", "buffer-sizes", "workgroup-count", "draw-offsets"};

// One line for the file.
std::string ResourcesAsJson(std::string_view file, std::span<const Resource> resources);

// Counts verdicts over all files.
class Tally {
 public:
  void Add(std::span<const LoopReport> loops);
  size_t files() const { return files_; }
  std::string Summary() const;

 private:
  size_t files_ = 0;
  std::array<size_t, 3> counts_ = {};  // By verdict, the worst first.
};

}  // namespace loopguard::cli
