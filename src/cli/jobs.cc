#include "src/cli/jobs.h"

#include <fmt/format.h>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "src/api/languages.h"
#include "src/cli/files.h"

namespace loopguard::cli {
namespace {

// In `folder`, the input's own name, with the output's extension if the language changes.
std::string OutputPath(std::string_view folder, const Job& job, std::optional<Language> to) {
  std::string_view name = job.input;
  name.remove_prefix(name.rfind('/') + 1);
  std::string_view extension;
  if (to && to != job.from) {
    if (LanguageOfPath(name)) name = name.substr(0, name.rfind('.'));
    extension = InfoOf(*to).extension;
  }
  std::string path;
  path.reserve(folder.size() + 1 + name.size() + extension.size());
  path.append(folder);
  if (!folder.ends_with('/')) path += '/';
  path.append(name).append(extension);
  return path;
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
  jobs.reserve(arguments.inputs.size());
  absl::flat_hash_map<std::string, std::string_view> input_by_output;
  input_by_output.reserve(arguments.inputs.size() + 1);
  if (!arguments.binding_map.empty()) {
    input_by_output[ResolvePath(arguments.binding_map)] = "--binding-map";
  }
  for (const std::string& input : arguments.inputs) {
    Job& job = jobs.emplace_back(Job{input, arguments.from, arguments.output});
    if (!job.from) job.from = input == kStandardStream ? Language::kWgsl : LanguageOfPath(input);
    if (!arguments.out_dir.empty()) {
      job.output = OutputPath(arguments.out_dir, job, arguments.options.to);
    } else if (job.output.empty()) {
      job.output = kStandardStream;
      continue;
    }
    const auto [first, is_new] = input_by_output.try_emplace(ResolvePath(job.output), input);
    if (!is_new) {
      return absl::InvalidArgumentError(fmt::format("'{}' and '{}' would both be written to '{}'",
                                                    first->second, input, job.output));
    }
  }
  return jobs;
}

}  // namespace loopguard::cli
