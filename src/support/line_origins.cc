#include "src/support/line_origins.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/str_replace.h"
#include "src/support/comments.h"
#include "src/support/line_map.h"
#include "src/support/utf8.h"

namespace loopguard {
namespace {

// No system has longer paths.
constexpr size_t kMaxFileNameBytes = 4096;

void SkipAny(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

bool StartsLine(std::string_view text, size_t offset) {
  const size_t start = text.substr(0, offset).find_last_not_of(" \t") + 1;
  return start == ContentStart(text) || text[start - 1] == '\n' || text[start - 1] == '\r';
}

bool HasLineDirective(std::string_view text) {
  for (size_t at = 0; (at = text.find('#', at)) != std::string_view::npos; ++at) {
    if (ParseLineDirective(text, at)) return true;
  }
  return false;
}

// Any other backslash is that of a Windows path.
std::string Unescaped(std::string_view file) {
  return absl::StrReplaceAll(std::string(file), {{R"(\\)", R"(\)"}, {R"(\")", R"(")"}});
}

}  // namespace

std::optional<LineDirective> ParseLineDirective(std::string_view text, size_t offset) {
  if (!StartsLine(text, offset)) return std::nullopt;
  const std::string_view line = text.substr(offset, LineSize(text.substr(offset)));
  std::string_view rest = line.substr(1);
  SkipAny(rest, " \t");
  if (rest.starts_with("line ") || rest.starts_with("line\t")) rest.remove_prefix(4);
  SkipAny(rest, " \t");

  LineDirective directive = {static_cast<uint32_t>(offset), static_cast<uint32_t>(line.size())};
  const auto number = std::from_chars(rest.data(), rest.data() + rest.size(), directive.line);
  if (number.ec != std::errc() || directive.line > INT32_MAX) return std::nullopt;
  SkipAny(rest, "0123456789");
  SkipAny(rest, " \t");
  if (rest.starts_with('"')) {
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size() || end > kMaxFileNameBytes) return std::nullopt;
    directive.file = rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
  }
  SkipAny(rest, "0123456789 \t");  // The flags of cpp, or the number that GLSL's tools give a file.
  return rest.empty() || rest.starts_with("//") ? std::optional(directive) : std::nullopt;
}

std::vector<LineDirective> FindLineDirectives(std::string_view text) {
  std::vector<LineDirective> directives;
  if (!HasLineDirective(text)) return directives;  // That is far cheaper than following comments.
  for (size_t at = 0; (at = text.find_first_of("#/", at)) != std::string_view::npos;) {
    const auto directive = text[at] == '#' ? ParseLineDirective(text, at) : std::nullopt;
    if (directive) directives.push_back(*directive);
    at += directive ? directive->size : std::max<size_t>(CommentSize(text.substr(at)), 1);
  }
  return directives;
}

LineOrigins::LineOrigins(std::string_view text) {
  const std::vector<LineDirective> directives = FindLineDirectives(text);
  if (directives.empty()) return;
  LineMap lines(text);
  std::string_view file;
  for (const LineDirective& directive : directives) {
    if (!directive.file.empty()) file = directive.file;
    runs_.push_back({lines.At(directive.offset).line + 1, directive.line, file});
  }
}

Origin LineOrigins::Of(uint32_t input_line) const {
  const auto after = std::partition_point(
      runs_.begin(), runs_.end(), [&](const Run& run) { return run.input_line <= input_line; });
  if (after == runs_.begin()) return {"", input_line};
  const Run& run = after[-1];
  return {Unescaped(run.file), std::max(run.line + (input_line - run.input_line), 1U)};
}

std::vector<std::string> LineOrigins::files() const {
  std::vector<std::string> files;
  const char* latest = nullptr;
  for (const Run& run : runs_) {
    if (run.file.data() != latest) files.push_back(Unescaped(run.file));
    latest = run.file.data();
  }
  return files;
}

}  // namespace loopguard
