#include "test/harness/fixture.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "loopguard/ir/validator.h"
#include "loopguard/loopguard.h"
#include "src/api/targets.h"
#include "src/ir/text/printer.h"
#include "src/support/consumers.h"
#include "src/support/status_macros.h"
#include "test/harness/agreement.h"
#include "test/harness/read_back.h"

namespace loopguard::test {
namespace {

constexpr std::string_view kRun = "// run: ";
constexpr std::string_view kSeparator = "// ---";
constexpr std::string_view kOutput = "//>";

using Words = std::vector<std::string_view>;

Words Split(std::string_view text, char separator) {
  Words parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

bool IsCommand(std::string_view line) {
  // A run of a shader on a device is written `// run: 1 2 -> 3`.
  return line.starts_with(kRun) && line.size() > kRun.size() && line[kRun.size()] >= 'a' &&
         line[kRun.size()] <= 'z';
}

struct Command {
  std::string_view line;
  std::string_view verb;
  std::vector<PassSpec> passes;
  Options options;
};

absl::Status BadFixture(std::string_view what, std::string_view word) {
  return absl::FailedPreconditionError(fmt::format("the fixture has {} '{}'", what, word));
}

absl::Status SetPatterns(std::string_view list, ConditionPatterns& patterns) {
  patterns = {false, false, false, false};
  const std::map<std::string_view, bool*> fields = {
      {"short_circuits", &patterns.short_circuits},
      {"calls_with_effects", &patterns.calls_with_effects},
      {"array_values", &patterns.array_values},
      {"dynamic_vector_indices", &patterns.dynamic_vector_indices}};
  for (const std::string_view name : Split(list, ',')) {
    if (!fields.contains(name)) return BadFixture("the unknown pattern", name);
    *fields.at(name) = true;
  }
  return absl::OkStatus();
}

absl::Status SetOption(std::string_view flag, std::string_view value, Command& command) {
  static const std::map<std::string_view, Language> kTargets = {{"wgsl", Language::kWgsl},
                                                                {"ir", Language::kIr},
                                                                {"msl", Language::kMsl},
                                                                {"hlsl", Language::kHlsl}};
  PassOptions& options = command.options.passes;
  const size_t equals = value.find('=');
  if (flag == "--passes") {
    LOOPGUARD_ASSIGN_OR_RETURN(command.passes, ParseAnyPasses(value));
  } else if (flag == "--to" && kTargets.contains(value)) {
    command.options.to = kTargets.at(value);
  } else if (flag == "--for" && ConsumerNamed(value)) {
    options.analysis.consumer = *ConsumerNamed(value);
  } else if (flag == "--guard" && (value == "counter" || value == "volatile")) {
    options.guard = value == "counter" ? Guard::kCounter : Guard::kVolatile;
  } else if (flag == "--override" && equals != std::string_view::npos) {
    options.overrides.push_back(
        {std::string(value.substr(0, equals)), std::string(value.substr(equals + 1))});
  } else if (flag == "--entry-point") {
    command.options.writer.entry_point = value;
  } else if (flag == "--patterns") {
    return SetPatterns(value, options.condition_patterns);
  } else if (flag != "--counter-start" ||
             std::from_chars(value.data(), value.data() + value.size(), options.counter_start).ec !=
                 std::errc()) {
    return BadFixture("a bad option", flag);
  }
  return absl::OkStatus();
}

absl::StatusOr<Command> ParseCommand(std::string_view line, Language language) {
  line.remove_prefix(kRun.size());
  const Words words = Split(line, ' ');
  Command command = {.line = line, .verb = words[0], .options = {.from = language}};
  if (words[0] != "validate" && words[0] != "analyze" && words[0] != "harden" &&
      words[0] != "opt") {
    return BadFixture("the unknown command", words[0]);
  }
  PassOptions& options = command.options.passes;
  for (size_t at = 1; at < words.size(); ++at) {
    if (words[at] == "--no-entry-checks") {
      options.entry_checks = false;
    } else if (words[at] == "--no-signed-wrap") {
      options.analysis.signed_wrap = false;
    } else if (words[at] == "--open-module") {
      options.analysis.open_module = true;
    } else {
      const std::string_view value = at + 1 < words.size() ? words[at + 1] : "";
      LOOPGUARD_RETURN_IF_ERROR(SetOption(words[at++], value, command));
    }
  }
  return command;
}

struct RunLog : PassObserver {
  void OnRemark(const Remark& remark) override {
    text += fmt::format("remark: {}: {}: {}\n", remark.pass, function_names[remark.function.index],
                        remark.reason);
  }
  void AfterPass(const PassSpec& pass, const Module& module,
                 std::chrono::nanoseconds /*elapsed*/) override {
    if (watched.empty()) return;
    const std::string before = std::exchange(ir, PrintModule(module));
    if (pass.name == watched) watched_changed_ir |= ir != before;
  }

  std::string watched;  // The name of a pass, or empty.
  std::string ir;       // After the latest pass.
  bool watched_changed_ir = false;
  std::vector<std::string> function_names = {""};
  std::string text;
};

// One input of a fixture, with the lines that say what has to become of it.
class Case {
 public:
  Case(const Source& source, std::vector<std::string>& faults) : source_(source), faults_(faults) {
    uint32_t number = 0;
    for (const std::string_view line : Split(source.text, '\n')) {
      ++number;
      if (const auto rest = After(line, "// expect:")) verdicts_[number] = *rest;
      if (const auto rest = After(line, "// error:")) errors_[number] = *rest;
      if (line.ends_with("// error")) errors_[number] = "";
      if (After(line, kOutput) && !line.starts_with(kOutput))
        Fault(number, "`//>` must start its line");
    }
  }

  // Returns the output that the fixture records, if any.
  std::string Run(const Command& command) {
    const absl::StatusOr<std::string> output = Execute(command);
    if (!output.ok()) {
      CheckError(output.status());
    } else if (!errors_.empty()) {
      Fault(errors_.begin()->first, fmt::format("'{}' reported no error", command.line));
    }
    return output.ok() ? *output : "";
  }

  bool has_unchecked_verdicts() const { return !verdicts_.empty() && !analyzed_; }

 private:
  static std::optional<std::string_view> After(std::string_view line, std::string_view mark) {
    const size_t at = line.find(mark);
    if (at == std::string_view::npos) return std::nullopt;
    return line.substr(std::min(line.find_first_not_of(' ', at + mark.size()), line.size()));
  }

  void Fault(uint32_t line, std::string_view message) {
    faults_.push_back(fmt::format("{}:{}: {}", source_.name, line, message));
  }

  absl::StatusOr<std::string> Execute(const Command& command) {
    error_line_ = 0;
    LOOPGUARD_ASSIGN_OR_RETURN(
        const Module module,
        ReadModule(source_, command.options.from, command.options.passes.analysis.consumer));
    InstId culprit;
    const absl::Status valid = Validate(module, {}, culprit);
    if (culprit) error_line_ = module.position(culprit).line;
    LOOPGUARD_RETURN_IF_ERROR(valid);
    CheckRoundTrip(PrintModule(module));
    if (command.verb == "validate") {
      LOOPGUARD_RETURN_IF_ERROR(Check(source_, command.options));
      return "";
    }
    if (command.verb != "analyze") return Rewrite(command, module);
    LOOPGUARD_ASSIGN_OR_RETURN(const std::vector<LoopReport> loops,
                               Analyze(source_, command.options));
    LOOPGUARD_RETURN_IF_ERROR(FindRules(module, command.options.passes));
    CheckVerdicts(loops);
    const AnalysisOptions& options = command.options.passes.analysis;
    if (const InstId loop = FindDisagreement(module, options, LoopAnalysis(module, options))) {
      Fault(module.position(loop).line, "hardening comes to another verdict");
    }
    return "";
  }

  absl::StatusOr<std::string> Rewrite(const Command& command, const Module& input) {
    const Language to = command.options.to.value_or(command.options.from);
    RunLog log;
    // The output also shows the passes that a lone pass relies on, which must not count for it.
    if (to == Language::kIr && command.passes.size() == 1) {
      log.watched = command.passes[0].name;
      log.ir = PrintModule(input);
    }
    for (const FunctionId id : input.functions()) log.function_names.push_back(input[id].name);
    Options options = command.options;
    options.passes.observer = &log;
    options.report = false;
    const bool hardens = command.verb == "harden";
    std::string output;
    if (hardens) {
      LOOPGUARD_ASSIGN_OR_RETURN(const Hardened hardened, Harden(source_, options));
      output = hardened.output;
    } else {
      LOOPGUARD_ASSIGN_OR_RETURN(output, Transform(source_, command.passes, options));
    }

    const bool guards = hardens || (!command.passes.empty() &&
                                    command.passes.back().name == "prevent-infinite-loops");
    if (guards && to == Language::kWgsl) {
      const absl::Status status =
          ReadHardened(output, to, input.dialect(), {options.passes.analysis}).status();
      if (!status.ok()) Fault(1, MessageOf(status));
    } else if (CanRead(to)) {
      const absl::Status valid = Check(
          {"the output", output}, {.from = to, .passes = {.analysis = options.passes.analysis}});
      if (!valid.ok()) Fault(1, MessageOf(valid));
    }
    if (to == Language::kIr) CheckRoundTrip(output);
    if (!log.watched.empty() && !log.watched_changed_ir) return log.text + "unchanged\n";
    const absl::StatusOr<std::string> plain =
        WriteModule(input, to, options.writer, nullptr, options.passes.analysis.consumer);
    const bool unchanged = (hardens || !command.passes.empty()) && plain.ok() && *plain == output;
    return log.text + (unchanged ? "unchanged\n" : output);
  }

  void CheckRoundTrip(const std::string& printed) {
    const absl::StatusOr<Module> again = ReadModule({"the printed IR", printed}, Language::kIr);
    if (!again.ok()) return Fault(1, MessageOf(again.status()));
    if (const std::string second = PrintModule(*again); second != printed) {
      Fault(1, fmt::format("this IR text:\n{}\nreads back as:\n{}", printed, second));
    }
  }

  // An error that has no place may match any marked line.
  void CheckError(const absl::Status& status) {
    const uint32_t line = error_line_ != 0 ? error_line_ : GetDiagnostic(status).line;
    // The source line that the full message shows would hold the expected text.
    const std::string message = GetDiagnostic(status).message;
    const auto matches = [&](const auto& error) {
      return (line == 0 || line == error.first) && message.find(error.second) != std::string::npos;
    };
    if (absl::IsInternal(status) || std::none_of(errors_.begin(), errors_.end(), matches)) {
      Fault(line, fmt::format("unexpected error: {}", MessageOf(status)));
    }
  }

  // A report does not say which rule proved a loop.
  absl::Status FindRules(Module module, const PassOptions& options) {
    if (!options.overrides.empty()) LOOPGUARD_RETURN_IF_ERROR(SubstituteOverrides(module, options));
    rules_.clear();
    for (const LoopInfo& info : LoopAnalysis(module, options.analysis).loops()) {
      std::string_view& rule = rules_[module.position(info.loop.id()).line] = "none";
      if (const auto* finite = std::get_if<Finite>(&info.verdict))
        rule = RuleName(finite->ranking.rule);
      if (const auto* check = std::get_if<Conditional>(&info.verdict))
        rule = RuleName(check->ranking.rule);
    }
    return absl::OkStatus();
  }

  void CheckVerdicts(const std::vector<LoopReport>& loops) {
    analyzed_ = true;
    std::map<uint32_t, std::string_view> unmatched = verdicts_;
    for (const LoopReport& loop : loops) {
      if (!verdicts_.contains(loop.line)) {
        Fault(loop.line, "this loop has no `// expect:`");
      } else {
        CheckVerdict(loop, verdicts_[loop.line]);
      }
      unmatched.erase(loop.line);
    }
    for (const auto& [line, verdict] : unmatched) Fault(line, "no loop starts on this line");
  }

  void CheckVerdict(const LoopReport& loop, std::string_view expected) {
    static constexpr std::string_view kNames[] = {"unknown", "conditional", "finite"};
    const auto count = [](std::optional<uint64_t> n) { return n ? std::to_string(*n) : "none"; };
    const std::vector<std::string> facts = {
        std::string(kNames[static_cast<int>(loop.verdict)]),
        loop.verdict == LoopReport::Verdict::kFinite ? "ends" : "can-hang",
        "trips=" + count(loop.trip_count), "max=" + count(loop.max_trip_count),
        fmt::format("rule={}", rules_.at(loop.line))};
    // A remark for people may follow in parentheses.
    const Words claims = Split(expected.substr(0, expected.find(" (")), ' ');
    const auto holds = [&](std::string_view claim) {
      return std::find(facts.begin(), facts.end(), claim) != facts.end();
    };
    if (!claims.empty() && std::all_of(claims.begin(), claims.end(), holds)) return;
    Fault(loop.line, fmt::format("expected {}, got {} {} {} {}: {}", expected, facts[0], facts[2],
                                 facts[3], facts[4], loop.reason));
  }

  Source source_;
  std::vector<std::string>& faults_;
  std::map<uint32_t, std::string_view> verdicts_;
  std::map<uint32_t, std::string_view> rules_;
  std::map<uint32_t, std::string_view> errors_;
  uint32_t error_line_ = 0;  // Where the validator stopped.
  bool analyzed_ = false;
};

// Appends the case in `lines`, which start at line `first` of the file, and its output.
void RunCase(const Source& fixture, std::span<const std::string_view> lines, size_t first,
             std::span<const Command> commands, FixtureResult& result) {
  std::string input(first, '\n');  // So that positions are those of the file.
  std::string kept;
  for (const std::string_view line : lines) {
    (input += line) += '\n';
    if (!line.starts_with(kOutput)) (kept += line) += '\n';
  }
  while (kept.ends_with("\n\n")) kept.pop_back();
  result.text += kept;
  Case one({fixture.name, input}, result.faults);
  for (const Command& command : commands) {
    const std::string output = one.Run(command);
    if (output.empty()) continue;
    result.text += '\n';
    if (commands.size() > 1) result.text += fmt::format("{} [{}]\n", kOutput, command.line);
    for (const std::string_view line : Split(output, '\n')) {
      result.text += fmt::format("{}{}{}\n", kOutput, line.empty() ? "" : " ", line);
    }
  }
  if (one.has_unchecked_verdicts()) {
    result.faults.push_back(
        fmt::format("{}: `// expect:` needs a `// run: analyze` that succeeds", fixture.name));
  }
  if (lines.back().empty()) result.text += '\n';
}

}  // namespace

bool IsFixture(std::string_view text) {
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  return IsCommand(text) || has("// expect:") || has("// error:") || has("// error\n") ||
         has(kOutput);
}

FixtureResult RunFixture(const Source& fixture) {
  if (!fixture.name.ends_with(".ir") && !fixture.name.ends_with(".wgsl")) {
    return {{"only the expectations of .wgsl and .ir files are checked"},
            std::string(fixture.text)};
  }
  const Language language = fixture.name.ends_with(".ir") ? Language::kIr : Language::kWgsl;
  const Words lines = Split(fixture.text, '\n');
  FixtureResult result;
  std::vector<Command> commands;
  for (size_t begin = 0, end = 0; begin < lines.size(); begin = end) {
    std::vector<Command> own;
    for (; end < lines.size() && (end == begin || !lines[end].starts_with(kSeparator)); ++end) {
      if (!IsCommand(lines[end])) continue;
      const absl::StatusOr<Command> command = ParseCommand(lines[end], language);
      if (!command.ok())
        return {{std::string(MessageOf(command.status()))}, std::string(fixture.text)};
      own.push_back(*command);
    }
    if (!own.empty()) commands = own;
    if (commands.empty()) result.faults.emplace_back("a fixture starts with `// run: COMMAND`");
    RunCase(fixture, std::span(lines).subspan(begin, end - begin), begin, commands, result);
  }
  return result;
}

}  // namespace loopguard::test
