#include "src/cli/jobs.h"

#include <fmt/format.h>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "src/api/languages.h"
#include "src/cli/files.h"
#include "src/cli/folders.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"

namespace loopguard::cli {
namespace {

// `name` in `folder`, with the output's extension if the language changes.
std::string OutputPath(std::string_view folder, std::string_view name, const Job& job,
                       std::optional<Language> to) {
  std::string_view extension;
  if (to && to != job.from) {
    if (LanguageOfPath(name)) name = name.substr(0, name.rfind('.'));
    extension = InfoOf(*to).extension;
  }
  return fmt::format("{}{}{}{}", folder, folder.ends_with('/') ? "" : "/", name, extension);
}

// Below --out-dir, the output keeps the input's path from byte `kept` on.
Job JobFor(const Arguments& arguments, const std::string& input, size_t kept) {
  Job job = {input, arguments.from, arguments.output};
  if (!job.from) job.from = input == kStandardStream ? Language::kWgsl : LanguageOfPath(input);
  if (!arguments.out_dir.empty()) {
    job.output = OutputPath(arguments.out_dir, std::string_view(input).substr(kept), job,
                            arguments.options.to);
  } else if (job.output.empty()) {
    job.output = kStandardStream;
  }
  return job;
}

absl::Status AddFolder(const Arguments& arguments, const std::string& folder,
                       std::vector<Job>& jobs) {
  if (arguments.command == kOpt || (arguments.command == kHarden && arguments.out_dir.empty())) {
    return absl::InvalidArgumentError(
        fmt::format("'{}' is a folder; {}", folder,
                    arguments.command == kOpt ? "opt takes one file" : "give --out-dir"));
  }
  const std::vector<FolderEntry> entries =
      ListFolder(folder, arguments.out_dir, [&](std::string_view path) {
        const std::optional<Language> language = LanguageOfPath(path);
        if (arguments.from) return language == arguments.from;
        return language && language != Language::kMsl && language != Language::kHlsl;
      });
  for (const auto& [path, status] : entries) {
    const size_t below = path.find_first_not_of('/', folder.size());
    jobs.push_back(status.ok() ? JobFor(arguments, path, below) : Job{path, {}, "", status});
  }
  if (entries.empty()) {  // A gate that looks at nothing must not pass.
    const std::string_view kinds =
        arguments.from ? InfoOf(*arguments.from).extension : ".wgsl, .spv or .ir";
    jobs.push_back(
        {.input = folder,
         .status = FileError({folder, ""}, fmt::format("the folder has no {} file", kinds))});
  }
  return absl::OkStatus();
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
  if (arguments.update_baseline) {
    LOOPGUARD_RETURN_IF_ERROR(uses.AddOutput(arguments.baseline, "--update-baseline", ""));
  }
  for (const Job& job : jobs) {
    if (!job.status.ok()) continue;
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
    if (IsFolder(input)) {
      LOOPGUARD_RETURN_IF_ERROR(AddFolder(arguments, input, jobs));
    } else {
      jobs.push_back(JobFor(arguments, input, input.rfind('/') + 1));
    }
  }
  LOOPGUARD_RETURN_IF_ERROR(CheckOutputs(arguments, jobs));
  return jobs;
}

}  // namespace loopguard::cli
