#include "src/cli/jobs.h"

#include <fmt/format.h>

#include <map>

#include "absl/strings/match.h"
#include "src/api/languages.h"
#include "src/cli/files.h"

namespace loopguard::cli {
namespace {

// The input's own name, with the output's extension if the language changes.
std::string OutputName(const Job& job, std::optional<Language> to) {
  std::string name = job.input.substr(job.input.rfind('/') + 1);
  if (!to || to == job.from) return name;
  if (LanguageOfPath(name)) name.erase(name.rfind('.'));
  return name.append(InfoOf(*to).extension);
}

}  // namespace

std::optional<Language> LanguageOfPath(std::string_view path) {
  for (const LanguageInfo& info : kLanguages) {
    if (absl::EndsWithIgnoreCase({path.data(), path.size()},
                                 {info.extension.data(), info.extension.size()})) {
      return info.language;
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<Job>> PlanJobs(const Arguments& arguments) {
  std::vector<Job> jobs;
  std::map<std::string, std::string_view> input_by_output;
  if (!arguments.binding_map.empty()) {
    input_by_output[ResolvePath(arguments.binding_map)] = "--binding-map";
  }
  for (const std::string& input : arguments.inputs) {
    Job& job = jobs.emplace_back(Job{input, arguments.from, arguments.output});
    if (!job.from) job.from = input == kStandardStream ? Language::kWgsl : LanguageOfPath(input);
    if (!arguments.out_dir.empty()) {
      job.output = arguments.out_dir + (arguments.out_dir.ends_with('/') ? "" : "/") +
                   OutputName(job, arguments.options.to);
    } else if (job.output.empty()) {
      job.output = kStandardStream;
      continue;
    }
    const auto [first, is_new] = input_by_output.emplace(ResolvePath(job.output), input);
    if (!is_new) {
      return absl::InvalidArgumentError(fmt::format("'{}' and '{}' would both be written to '{}'",
                                                    first->second, input, job.output));
    }
  }
  return jobs;
}

}  // namespace loopguard::cli
