#include "src/cli/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "src/api/languages.h"
#include "src/api/targets.h"
#include "src/cli/files.h"
#include "src/cli/reports.h"
#include "src/support/consumers.h"
#include "src/support/status_macros.h"

namespace loopguard::cli {
namespace {

struct CommandInfo {
  Command command;
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
};

constexpr CommandInfo kCommands[] = {
    {kHarden, "harden", "FILE...", "Make every loop end, with the cheapest sound protection"},
    {kAnalyze, "analyze", "FILE...", "Say of each loop whether it ends, and why"},
    {kOpt, "opt", "FILE", "Run the passes that you name, validating around each"},
    {kValidate, "validate", "FILE...", "Check that the files can be read; print only errors"},
};

constexpr uint8_t kEveryCommand = kHarden | kAnalyze | kOpt | kValidate;
constexpr uint8_t kWriters = kHarden | kOpt;

template <typename... Parts>
absl::Status Wrong(fmt::format_string<Parts...> format, Parts&&... parts) {
  return absl::InvalidArgumentError(fmt::format(format, std::forward<Parts>(parts)...));
}

std::optional<Language> LanguageNamed(std::string_view name) {
  for (const LanguageInfo& info : kLanguages) {
    if (info.name == name) return info.language;
  }
  return std::nullopt;
}

// A flag's value has the form that its `value` shows. Each of these returns whether it has.

bool SetGuard(Arguments& arguments, std::string_view value) {
  arguments.options.passes.guard = value == "volatile" ? Guard::kVolatile : Guard::kCounter;
  return value == "volatile" || value == "counter";
}

bool SetConsumer(Arguments& arguments, std::string_view value) {
  const std::optional<Consumer> consumer = ConsumerNamed(value);
  if (consumer) arguments.options.passes.analysis.consumer = *consumer;
  return consumer.has_value();
}

template <typename Number>
bool SetNumber(Number& number, std::string_view value) {
  const auto parsed = std::from_chars(value.data(), value.data() + value.size(), number);
  return parsed.ec == std::errc() && parsed.ptr == value.data() + value.size();
}

// What stands before the first `separator`, and what stands after it, which may be nothing.
std::pair<std::string, std::string> SplitAt(char separator, std::string_view text) {
  return absl::StrSplit(std::string(text), absl::MaxSplits(separator, 1));
}

bool SetNumberPair(uint32_t& first, uint32_t& second, std::string_view value) {
  const auto [left, right] = SplitAt(':', value);
  return SetNumber(first, left) && SetNumber(second, right);
}

bool AddBinding(Arguments& arguments, std::string_view value) {
  const auto [resource, place] = SplitAt('=', value);
  const auto* added = std::find(kAddedBindingNames.begin(), kAddedBindingNames.end(), resource);
  Binding& binding = arguments.options.writer.bindings.emplace_back(
      Binding{kAddedGroup, static_cast<uint32_t>(added - kAddedBindingNames.begin())});
  return (added != kAddedBindingNames.end() ||
          SetNumberPair(binding.group, binding.binding, resource)) &&
         (SetNumber(binding.slot, place) || SetNumberPair(binding.slot, binding.space, place));
}

bool SetFailOn(Arguments& arguments, std::string_view value) {
  using enum LoopReport::Verdict;
  arguments.fail_on = value == "unknown" ? kUnknown : kConditional;
  return value == "unknown" || value == "conditional";
}

bool SetFormat(Arguments& arguments, std::string_view value) {
  constexpr std::array<std::string_view, 4> kNames = {"text", "json", "github", "sarif"};
  const auto* name = std::find(kNames.begin(), kNames.end(), value);
  arguments.format = static_cast<ReportFormat>(name - kNames.begin());
  arguments.omits_refusals = false;
  return name != kNames.end();
}

bool AddOverride(Arguments& arguments, std::string_view value) {
  const auto [name, number] = SplitAt('=', value);
  arguments.options.passes.overrides.push_back({name, number});
  return !name.empty() && name != value;
}

bool SetText(std::string& text, std::string_view value) { return !(text = value).empty(); }

struct Flag {
  std::string_view name;
  std::string_view value;  // Its form, or empty for a switch.
  uint8_t commands;
  std::string_view help;
  bool (*set)(Arguments&, std::string_view value) = nullptr;
  void (*turn_on)(Arguments&) = nullptr;
};

constexpr Flag Switch(std::string_view name, uint8_t commands, std::string_view help,
                      void (*turn_on)(Arguments&)) {
  return {name, "", commands, help, nullptr, turn_on};
}

constexpr Flag kFlags[] = {
    {"-o", "FILE", kWriters, "Write here, not to standard output",
     [](Arguments& a, std::string_view v) { return SetText(a.output, v); }},
    {"--out-dir", "DIR", kHarden,
     "Write each output here, under its input's name or path in its folder",
     [](Arguments& a, std::string_view v) { return SetText(a.out_dir, v); }},
    {"--to", "wgsl|spirv|msl|hlsl|ir", kWriters, "The output's language; by default the input's",
     [](Arguments& a, std::string_view v) {
       return (a.options.to = LanguageNamed(v)).has_value();
     }},
    {"--entry-point", "NAME", kWriters, "For MSL and HLSL; by default the first",
     [](Arguments& a, std::string_view v) { return SetText(a.options.writer.entry_point, v); }},
    {"--bind", "GROUP:BINDING=SLOT[:SPACE]", kWriters,
     "For MSL and HLSL, a resource's place; may be repeated", AddBinding},
    {"--binding-map", "FILE", kHarden, "For MSL and HLSL, write each resource's place as JSON",
     [](Arguments& a, std::string_view v) { return SetText(a.binding_map, v); }},
    Switch("--keep-source", kHarden, "Edit the WGSL's own text, in place of printing it again",
           [](Arguments& a) { a.options.keep_source = true; }),
    {"--guard", "counter|volatile", kHarden, "For loops without a proof; volatile needs MSL",
     SetGuard},
    Switch("--no-entry-checks", kWriters, "Give conditional loops the guard too",
           [](Arguments& a) { a.options.passes.entry_checks = false; }),
    {"--counter-start", "N", kWriters, "The trips that a counter allows; by default 2^64 - 1",
     [](Arguments& a, std::string_view v) { return SetNumber(a.options.passes.counter_start, v); }},
    {"--format", "text|json|github|sarif", kAnalyze, "The form of the report", SetFormat},
    Switch("--json", kAnalyze, "As --format json, with no line for a file that is refused",
           [](Arguments& a) {
             a.format = ReportFormat::kJson;
             a.omits_refusals = true;
           }),
    Switch("--guarded-only", kAnalyze, "List only the loops that get a guard",
           [](Arguments& a) { a.guarded_only = true; }),
    Switch("--dump-proofs", kAnalyze,
           "Print each loop's terms, facts and ranges, to standard error",
           [](Arguments& a) { a.dump_proofs = true; }),
    {"--fail-on", "conditional|unknown", kAnalyze, "Exit with 1 on this verdict or a worse one",
     SetFailOn},
    {"--baseline", "FILE", kAnalyze, "Accepted loops; --fail-on fires only for new or worse ones",
     [](Arguments& a, std::string_view v) {
       return SetText(a.baseline, v) && v != kStandardStream;
     }},
    Switch("--update-baseline", kAnalyze, "Write the baseline, accepting the loops as they are",
           [](Arguments& a) { a.update_baseline = true; }),
    {"--passes", "NAME[=N],...", kOpt, "The passes to run, in order",
     [](Arguments& a, std::string_view v) {
       if (!v.empty()) a.pass_lists.emplace_back(v);
       return true;
     }},
    Switch("--print-after-each", kWriters, "Print the IR after each pass, to standard error",
           [](Arguments& a) { a.print_after_each = true; }),
    Switch("--time-passes", kWriters, "Print the time of each pass and validation",
           [](Arguments& a) { a.time_passes = true; }),
    Switch("--remarks", kOpt, "Say why a pass left a loop as it was",
           [](Arguments& a) { a.remarks = true; }),
    {"--from", "wgsl|spirv|ir", kEveryCommand, "The input's language; by default its extension's",
     [](Arguments& a, std::string_view v) { return (a.from = LanguageNamed(v)).has_value(); }},
    {"--for", "dawn|wgpu", kEveryCommand, "The WebGPU implementation that will compile the WGSL",
     SetConsumer},
    {"--override", "NAME=VALUE", kEveryCommand, "Give an override its value; may be repeated",
     AddOverride},
    Switch("--no-signed-wrap", kEveryCommand, "Refuse proofs that need signed wraparound",
           [](Arguments& a) { a.options.passes.analysis.signed_wrap = false; }),
    Switch("--open-module", kEveryCommand, "Trust no call site",
           [](Arguments& a) { a.options.passes.analysis.open_module = true; }),
};

const CommandInfo& InfoOf(Command command) {
  return *std::find_if(std::begin(kCommands), std::end(kCommands),
                       [&](const CommandInfo& info) { return info.command == command; });
}

absl::Status ParseCommand(std::string_view word, Arguments& arguments) {
  for (const CommandInfo& info : kCommands) {
    if (info.name != word) continue;
    arguments.command = info.command;
    return absl::OkStatus();
  }
  return Wrong("'{}' is not a command; choose harden, analyze, opt or validate", word);
}

// Takes the flag at `words[at]`, and moves `at` to the last word that it uses.
absl::Status ParseFlag(std::span<char* const> words, size_t& at, Arguments& arguments) {
  const std::string_view word = words[at];
  const std::string_view name = word.substr(0, word.find('='));
  const Flag* flag = std::find_if(std::begin(kFlags), std::end(kFlags),
                                  [&](const Flag& each) { return each.name == name; });
  if (flag == std::end(kFlags)) return Wrong("unknown option '{}'", name);
  if ((flag->commands & arguments.command) == 0) {
    return Wrong("{} does not take {}", InfoOf(arguments.command).name, name);
  }
  const bool joined = name.size() < word.size();
  if (flag->turn_on != nullptr) {
    if (joined) return Wrong("{} takes no value", name);
    flag->turn_on(arguments);
    return absl::OkStatus();
  }
  if (!joined && ++at == words.size()) return Wrong("{} needs {}", name, flag->value);
  const std::string_view value = joined ? word.substr(name.size() + 1) : words[at];
  if (flag->set(arguments, value)) return absl::OkStatus();
  return Wrong("{} needs {}, not '{}'", name, flag->value, value);
}

absl::Status CheckCombination(const Arguments& arguments) {
  const std::vector<std::string>& inputs = arguments.inputs;
  const auto from_stdin = std::count(inputs.begin(), inputs.end(), kStandardStream);
  if (arguments.command == kNoCommand) return Wrong("no command");
  if (inputs.empty()) return Wrong("no input file; '-' reads standard input");
  if (from_stdin > 1) return Wrong("standard input can be read only once");
  if (arguments.command == kOpt && inputs.size() > 1) return Wrong("opt takes one file");
  if (arguments.update_baseline && arguments.baseline.empty()) {
    return Wrong("--update-baseline needs --baseline FILE");
  }
  if (arguments.out_dir.empty()) {
    if (arguments.command == kHarden && inputs.size() > 1) {
      return Wrong("several inputs need --out-dir");
    }
  } else {
    if (!arguments.output.empty()) return Wrong("give either -o or --out-dir");
    if (from_stdin != 0) return Wrong("standard input has no name for --out-dir to keep; use -o");
  }
  const std::optional<Language> to = arguments.options.to;
  const WriteOptions& writer = arguments.options.writer;
  if (to != Language::kMsl && to != Language::kHlsl &&
      !(writer.entry_point.empty() && writer.bindings.empty() && arguments.binding_map.empty())) {
    return Wrong("each of --entry-point, --bind and --binding-map needs --to msl or --to hlsl");
  }
  return absl::OkStatus();
}

std::string HelpRow(std::string_view term, std::string_view text) {
  return fmt::format("  {:<35}{}\n", term, text);
}

std::string HelpRows(std::span<const PassInfo> passes) {
  std::string text;
  for (const PassInfo& pass : passes) {
    text += HelpRow(fmt::format("{}{}", pass.name, pass.argument), pass.summary);
  }
  return text;
}

}  // namespace

absl::StatusOr<Arguments> ParseArguments(std::span<char* const> words) {
  Arguments arguments;
  bool only_files = false;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const bool is_flag = !only_files && word.size() > 1 && word[0] == '-';
    if (is_flag && (word == "--help" || word == "-h")) {
      arguments.help = true;
    } else if (is_flag && word == "--version") {
      arguments.version = true;
    } else if (arguments.command == kNoCommand) {
      LOOPGUARD_RETURN_IF_ERROR(ParseCommand(word, arguments));
    } else if (!is_flag) {
      arguments.inputs.emplace_back(word);
    } else if (word == "--") {
      only_files = true;
    } else {
      LOOPGUARD_RETURN_IF_ERROR(ParseFlag(words, at, arguments));
    }
  }
  if (arguments.help || arguments.version) return arguments;
  LOOPGUARD_RETURN_IF_ERROR(CheckCombination(arguments));
  if (!arguments.pass_lists.empty()) {
    LOOPGUARD_ASSIGN_OR_RETURN(arguments.passes,
                               ParseAnyPasses(absl::StrJoin(arguments.pass_lists, ",")));
  }
  return arguments;
}

std::string Help(Command command) {
  std::string text;
  if (command == kNoCommand) {
    text = "loopguard makes every shader loop provably end.\n\n";
    text += "Usage: loopguard COMMAND FILE... [OPTION...]\n\nCommands:\n";
    for (const CommandInfo& info : kCommands) {
      text += fmt::format("  {:<10}{}\n", info.name, info.summary);
    }
    text +=
        "\nExamples:\n  loopguard harden blur.wgsl -o blur.safe.wgsl\n"
        "  loopguard analyze shaders --fail-on unknown\n"
        "\n'loopguard COMMAND --help' lists the options, and --version prints the version.\n";
  } else {
    const CommandInfo& info = InfoOf(command);
    text = fmt::format("{}.\n\nUsage: loopguard {} {} [OPTION...]\n\nOptions:\n", info.summary,
                       info.name, info.operands);
    for (const Flag& flag : kFlags) {
      if ((flag.commands & command) == 0) continue;
      text += HelpRow(fmt::format("{} {}", flag.name, flag.value), flag.help);
    }
  }
  if (command == kOpt) {
    text += "\nPasses:\n" + HelpRows(ListPasses());
    text += "\nPasses that --to runs. To stop after one, name it and give --to ir:\n";
    text += HelpRows(ListTargetPasses());
  }
  return text +
         "\nA FILE ends in .wgsl, .spv or .ir, or is a folder. '-' is standard input, by default "
         "WGSL.\n"
         "Exit status: 0 done, 1 input refused or --fail-on fired, 2 wrong usage, 3 our fault.\n";
}

}  // namespace loopguard::cli
