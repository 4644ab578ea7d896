#include "src/cli/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "src/support/escape.h"

namespace loopguard::cli {
namespace {

std::string_view NameOf(LoopReport::Verdict verdict) {
  constexpr std::string_view kNames[] = {"unknown", "conditional", "finite"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string Count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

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

}  // namespace

absl::StatusOr<std::string> ReportForPeople(std::string_view file,
                                            std::span<const LoopReport> loops,
                                            Allowance allowance) {
  std::string text;
  for (const LoopReport& loop : loops) {
    const std::string place = loop.line == 0 ? "" : fmt::format(":{}:{}", loop.line, loop.column);
    const std::string assumed = Assumptions(loop, "signed wraparound", "known call sites");
    text += EscapeForTerminal(fmt::format("{}{}: in {}: {}{}: {}{}", file, place, loop.function,
                                          NameOf(loop.verdict), Trips(loop), loop.reason,
                                          assumed.empty() ? "" : " (assumes " + assumed + ")"));
    text += '\n';
    if (text.size() > allowance.output()) return PastAllowance("the report", allowance.output());
  }
  return text;
}

absl::StatusOr<std::string> ReportAsJson(std::string_view file, std::span<const LoopReport> loops,
                                         Allowance allowance) {
  std::string text = fmt::format(R"({{"file": {}, "loops": [)", JsonString(file));
  for (const LoopReport& loop : loops) {
    text += fmt::format(
        R"({}{{"function": {}, "line": {}, "column": {}, "depth": {}, "verdict": "{}", )"
        R"("trip_count": {}, "max_trip_count": {}, "reason": {}, "assumptions": [{}]}})",
        &loop == loops.data() ? "" : ", ", JsonString(loop.function), loop.line, loop.column,
        loop.depth, NameOf(loop.verdict), JsonNumber(loop.trip_count),
        JsonNumber(loop.max_trip_count), JsonString(loop.reason),
        Assumptions(loop, R"("signed-wrap")", R"("known-call-sites")"));
    if (text.size() > allowance.output()) return PastAllowance("the report", allowance.output());
  }
  text += "]}\n";
  return text;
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

bool Tally::Reaches(LoopReport::Verdict verdict) const {
  return std::any_of(counts_.begin(), counts_.begin() + static_cast<size_t>(verdict) + 1,
                     [](size_t count) { return count != 0; });
}

std::string Tally::Summary() const {
  const auto [unknown, conditional, finite] = counts_;
  return fmt::format("{} in {}: {} finite, {} conditional, {} unknown\n",
                     Count(unknown + conditional + finite, "loop"), Count(files_, "file"), finite,
                     conditional, unknown);
}

}  // namespace loopguard::cli
