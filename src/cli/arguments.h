// The command line as data, and the help that describes it.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/loopguard.h"

namespace loopguard::cli {

// Bits, so that a flag can list the commands that take it.
enum Command : uint8_t { kNoCommand = 0, kHarden = 1, kAnalyze = 2, kOpt = 4, kValidate = 8 };

enum class ReportFormat : uint8_t { kText, kJson, kGithub, kSarif };

struct Arguments {
  Command command = kNoCommand;
  bool help = false;
  bool version = false;
  std::vector<std::string> inputs;
  std::optional<Language> from;  // If absent, each input's extension tells.
  Options options = {.report = false};
  std::string output;
  std::string out_dir;
  std::string binding_map;

  ReportFormat format = ReportFormat::kText;
  bool omits_refusals = false;  // Readers of --json expect "loops" on every line.
  bool guarded_only = false;
  std::string baseline;
  bool update_baseline = false;
  bool dump_proofs = false;
  std::optional<LoopReport::Verdict> fail_on;

  std::vector<std::string> pass_lists;  // As it was typed.
  std::vector<PassSpec> passes;
  bool print_after_each = false;
  bool time_passes = false;
  bool remarks = false;
};

// Takes the words after the program's name. An error's message says what is wrong with them.
absl::StatusOr<Arguments> ParseArguments(std::span<char* const> words);

// The help of one command, or of the whole program.
std::string Help(Command command);

}  // namespace loopguard::cli
