#include "src/cli/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "src/support/escape.h"
#include "src/support/line_map.h"
#include "src/support/source_error.h"

namespace loopguard::cli {
namespace {

constexpr std::string_view kStandingNames[] = {"", "known", "new", "worse"};
constexpr std::string_view kActionNames[] = {"none",     "entry-check", "counter",
                                             "volatile", "respelled",   "consumer-counter"};

std::string Trips(const LoopReport& loop) {
  if (loop.trip_count) return ", " + Count(*loop.trip_count, "trip");
  return loop.max_trip_count ? ", at most " + Count(*loop.max_trip_count, "trip") : "";
}

// The assumptions of a loop's proof, under the two names given.
std::string Assumptions(const LoopReport& loop, std::string_view wrap, std::string_view calls) {
  std::vector<std::string_view> names;
  if (loop.assumes_signed_wrap) names.push_back(wrap);
  if (loop.assumes_known_call_sites) names.push_back(calls);
  return fmt::to_string(fmt::join(names, ", "));
}

std::string JsonNumber(std::optional<uint64_t> number) {
  return number ? std::to_string(*number) : "null";
}

// `, "key": "value"`, or nothing if the value is empty.
std::string JsonIfAny(std::string_view key, std::string_view value) {
  return value.empty() ? "" : fmt::format(R"(, "{}": {})", key, JsonString(value));
}

}  // namespace

std::string_view NameOf(LoopReport::Verdict verdict) {
  constexpr std::string_view kNames[] = {"unknown", "conditional", "finite"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string Count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string PlaceName(std::string_view file, uint32_t line, uint32_t column) {
  return line == 0 ? std::string(file) : fmt::format("{}:{}:{}", file, line, column);
}

std::string Describe(const Finding& loop) {
  constexpr std::string_view kRemarks[] = {"", " [in the baseline]", " [new]",
                                           " [was conditional]"};
  const std::string assumed = Assumptions(loop, "signed wraparound", "known call sites");
  return fmt::format("in {}: {}{}: {}{}{}{}", loop.function, NameOf(loop.verdict), Trips(loop),
                     loop.reason, assumed.empty() ? "" : " (assumes " + assumed + ")",
                     loop.action_reason.empty() ? "" : " [" + loop.action_reason + "]",
                     kRemarks[static_cast<size_t>(loop.standing)]);
}

absl::StatusOr<std::string> ReportForPeople(const Source& source, std::span<const Finding> loops,
                                            Terminal terminal, Allowance allowance) {
  constexpr std::string_view kColors[] = {"31", "33", "32"};  // Red, yellow and green.
  const auto paint = [&](std::string_view style, const std::string& words) {
    return terminal.has_color ? fmt::format("\x1b[{}m{}\x1b[0m", style, words) : words;
  };
  std::optional<LineMap> lines;
  if (terminal.shows_source) lines.emplace(source.text);
  std::string text;
  for (const Finding& loop : loops) {
    const std::string_view file = loop.file.empty() ? source.name : loop.file;
    text += paint("1", EscapeForTerminal(PlaceName(file, loop.line, loop.column)) + ':') + ' ';
    text += paint(kColors[static_cast<size_t>(loop.verdict)], EscapeForTerminal(Describe(loop)));
    text += '\n';
    if (lines && loop.input_line != 0) {
      text += Excerpt(source.text, lines->OffsetOf({loop.input_line, loop.column})) + '\n';
    }
    if (text.size() > allowance.output()) return PastAllowance("the report", allowance.output());
  }
  return text;
}

absl::StatusOr<std::string> ReportAsJson(std::string_view file, std::span<const Finding> loops,
                                         Allowance allowance) {
  std::string text = fmt::format(R"({{"file": {}, "loops": [)", JsonString(file));
  for (const Finding& loop : loops) {
    text += fmt::format(
        R"({}{{"function": {}, "line": {}, "column": {}, "depth": {}, "verdict": "{}", )"
        R"("trip_count": {}, "max_trip_count": {}, "reason": {}, "assumptions": [{}], )"
        R"("action": "{}"{}{}{}}})",
        &loop == loops.data() ? "" : ", ", JsonString(loop.function), loop.line, loop.column,
        loop.depth, NameOf(loop.verdict), JsonNumber(loop.trip_count),
        JsonNumber(loop.max_trip_count), JsonString(loop.reason),
        Assumptions(loop, R"("signed-wrap")", R"("known-call-sites")"),
        kActionNames[static_cast<size_t>(loop.action)],
        JsonIfAny("action_reason", loop.action_reason), JsonIfAny("file", loop.file),
        JsonIfAny("baseline", kStandingNames[static_cast<size_t>(loop.standing)]));
    if (text.size() > allowance.output()) return PastAllowance("the report", allowance.output());
  }
  text += "]}\n";
  return text;
}

std::string RefusalAsJson(std::string_view file, const Diagnostic& refusal) {
  return fmt::format(R"({{"file": {}, "error": {{"line": {}, "column": {}, "message": {}{}}}}})",
                     JsonString(file), refusal.line, refusal.column, JsonString(refusal.message),
                     JsonIfAny("file", refusal.file)) +
         '\n';
}

std::string ResourcesAsJson(std::string_view file, std::span<const Resource> resources) {
  constexpr std::string_view kKinds[] = {"uniform-buffer", "read-only-buffer", "storage-buffer",
                                         "texture",        "storage-texture",  "sampler"};
  std::vector<std::string> list;
  for (const Resource& resource : resources) {
    const Binding& place = resource.place;
    const bool added = place.group == kAddedGroup && place.binding < kAddedBindingNames.size();
    list.push_back(fmt::format(
        R"({{"name": {}, "kind": "{}", "group": {}, "binding": {}, "slot": {}, "space": {}, )"
        R"("count": {}}})",
        JsonString(added ? kAddedBindingNames[place.binding] : resource.name),
        kKinds[static_cast<size_t>(resource.kind)], added ? "null" : std::to_string(place.group),
        added ? "null" : std::to_string(place.binding), place.slot, place.space, resource.count));
  }
  return fmt::format(R"({{"file": {}, "resources": [{}]}})", JsonString(file),
                     fmt::join(list, ", ")) +
         '\n';
}

void Tally::Add(std::span<const LoopReport> loops) {
  ++files_;
  for (const LoopReport& loop : loops) ++counts_[static_cast<size_t>(loop.verdict)];
}

std::string Tally::Summary() const {
  const auto [unknown, conditional, finite] = counts_;
  return fmt::format("{} in {}: {} finite, {} conditional, {} unknown",
                     Count(unknown + conditional + finite, "loop"), Count(files_, "file"), finite,
                     conditional, unknown);
}

}  // namespace loopguard::cli
