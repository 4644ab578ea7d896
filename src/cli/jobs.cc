#include "src/cli/jobs.h"

#include <fmt/format.h>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "src/api/languages.h"
#include "src/cli/files.h"
#include "src/support/status_macros.h"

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
  return fmt::format("{}{}{}{}", folder, folder.ends_with('/') ? "" : "/", name, extension);
}

// Which files the command reads and writes, to refuse an output that would destroy one of them.
class FileUses {
 public:
  void AddInput(const std::string& path) {
    uses_[Identify(path, Direction::kInput).key].inputs.push_back(path);
  }

  // Comes after all inputs. `own_input` is the one that it may replace, and is empty if there is
  // none.
  absl::Status AddOutput(const std::string& path, std::string_view writer,
                         std::string_view own_input) {
    const FileIdentity file = Identify(path, Direction::kOutput);
    Use& use = uses_[file.key];
    if (!use.writer.empty() && (use.is_replaced || file.is_replaced)) {
      return absl::InvalidArgumentError(
          fmt::format("'{}' and '{}' would both be written to '{}'", use.writer, writer, path));
    }
    use.writer = writer;
    use.is_replaced = file.is_replaced;
    for (const std::string_view input : use.inputs) {
      if (!file.is_replaced || input == own_input) continue;
      return absl::InvalidArgumentError(
          fmt::format("writing '{}' would replace the input '{}'", path, InputName(input)));
    }
    return absl::OkStatus();
  }

 private:
  struct Use {
    std::vector<std::string_view> inputs;
    std::string_view writer;  // An input or an option, for messages.
    bool is_replaced = false;
  };
  absl::flat_hash_map<std::string, Use> uses_;
};

absl::Status CheckOutputs(const Arguments& arguments, std::span<const Job> jobs) {
  FileUses uses;
  for (const Job& job : jobs) uses.AddInput(job.input);
  if (!arguments.binding_map.empty()) {
    LOOPGUARD_RETURN_IF_ERROR(uses.AddOutput(arguments.binding_map, "--binding-map", ""));
  }
  for (const Job& job : jobs) {
    LOOPGUARD_RETURN_IF_ERROR(uses.AddOutput(job.output, job.input, job.input));
  }
  return absl::OkStatus();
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
  for (const std::string& input : arguments.inputs) {
    Job& job = jobs.emplace_back(Job{input, arguments.from, arguments.output});
    if (!job.from) job.from = input == kStandardStream ? Language::kWgsl : LanguageOfPath(input);
    if (!arguments.out_dir.empty()) {
      job.output = OutputPath(arguments.out_dir, job, arguments.options.to);
    } else if (job.output.empty()) {
      job.output = kStandardStream;
    }
  }
  LOOPGUARD_RETURN_IF_ERROR(CheckOutputs(arguments, jobs));
  return jobs;
}

}  // namespace loopguard::cli
