#include "src/cli/annotations.h"

#include <fmt/format.h>

#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "src/support/escape.h"

namespace loopguard::cli {
namespace {

// Both services match a path against the repository's own, which have no `./` or `a/../`.
std::string FileOf(std::string_view input, std::string_view origin) {
  return std::filesystem::path(origin.empty() ? input : origin).lexically_normal();
}

std::string WorkflowData(std::string_view text) {
  return absl::StrReplaceAll(EscapeForTerminal(text), {{"%", "%25"}});
}

std::string UriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<uint8_t>(c);
    const bool is_plain = absl::ascii_isalnum(byte) || c == '/' || c == '-' || c == '.' || c == '_';
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// In a message `{0}` would be a placeholder, and `[a](b)` a link.
std::string SarifText(std::string_view text) {
  return JsonString(
      absl::StrReplaceAll(EscapeForTerminal(text), {{"{", "{{"}, {"}", "}}"}, {"](", "] ("}}));
}

}  // namespace

Annotation Annotate(std::string_view input, const Finding& loop) {
  using enum Annotation::Level;
  const bool is_mild =
      loop.verdict != LoopReport::Verdict::kUnknown || loop.standing == Standing::kKnown;
  const Annotation::Level passing = is_mild ? kNote : kWarning;
  return {NameOf(loop.verdict),
          loop.fails ? kError : passing,
          FileOf(input, loop.file),
          loop.line,
          loop.column,
          Describe(loop),
          loop.standing};
}

Annotation Annotate(std::string_view input, const Diagnostic& refusal) {
  return {"refused",
          Annotation::Level::kError,
          FileOf(input, refusal.file),
          refusal.line,
          refusal.column,
          refusal.message};
}

std::string AsWorkflowCommand(const Annotation& annotation) {
  constexpr std::string_view kCommands[] = {"notice", "warning", "error"};
  const auto& [rule, level, file, line, column, message, standing] = annotation;
  // The job's log shows only the message, so that has the place too.
  return fmt::format("::{} file={}{},title=loopguard::{}\n", kCommands[static_cast<size_t>(level)],
                     absl::StrReplaceAll(WorkflowData(file), {{":", "%3A"}, {",", "%2C"}}),
                     line == 0 ? "" : fmt::format(",line={},col={}", line, std::max(column, 1U)),
                     WorkflowData(fmt::format("{}: {}", PlaceName(file, line, column), message)));
}

std::string SarifStart() {
  return fmt::format(
      R"({{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{{
"tool": {{"driver": {{"name": "loopguard", "version": "{}", "rules": [
  {{"id": "conditional", "shortDescription": {{"text": "A loop never ends for some values"}}}},
  {{"id": "unknown", "shortDescription": {{"text": "A loop has no proof that it ends"}}}},
  {{"id": "refused", "shortDescription": {{"text": "A shader could not be read"}}}}]}}}},
"columnKind": "unicodeCodePoints", "results": [)",
      Version());
}

std::string AsSarifResult(const Annotation& annotation) {
  constexpr std::string_view kLevels[] = {"note", "warning", "error"};
  constexpr std::string_view kStandings[] = {
      "", R"(, "baselineState": "unchanged", "suppressions": [{"kind": "external"}])",
      R"(, "baselineState": "new", "suppressions": [])",
      R"(, "baselineState": "updated", "suppressions": [])"};
  const auto& [rule, level, file, line, column, message, standing] = annotation;
  const std::string region =
      line == 0 ? ""
                : fmt::format(R"(, "region": {{"startLine": {}, "startColumn": {}}})", line,
                              std::max(column, 1U));
  return fmt::format(
      "\n  "
      R"({{"ruleId": "{}", "level": "{}", "message": {{"text": {}}}, )"
      R"("locations": [{{"physicalLocation": {{"artifactLocation": {{"uri": "{}"}}{}}}}}]{}}})",
      rule, kLevels[static_cast<size_t>(level)], SarifText(message), UriOf(file), region,
      kStandings[static_cast<size_t>(standing)]);
}

}  // namespace loopguard::cli
