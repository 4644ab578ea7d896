#include "src/support/source_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "src/support/escape.h"
#include "src/support/line_map.h"
#include "src/support/line_origins.h"
#include "src/support/status_macros.h"
#include "src/support/utf8.h"

namespace loopguard {
namespace {

// The payload is a LineColumn's bytes, then the bare message.
constexpr char kPayloadUrl[] = "loopguard/Diagnostic";
// Marks an error that has that payload, and does not name its file yet.
constexpr char kUnnamedUrl[] = "loopguard/Unnamed";
// The file that a `#line` names.
constexpr char kFileUrl[] = "loopguard/File";

// How much of a long line is shown on either side of the caret.
constexpr size_t kContextBytes = 100;

absl::Status MakeError(absl::StatusCode code, const std::string& text, LineColumn position,
                       std::string_view message) {
  std::string payload(reinterpret_cast<const char*>(&position), sizeof position);
  payload += message;
  absl::Status status(code, text);
  status.SetPayload(kPayloadUrl, absl::Cord(payload));
  return status;
}

absl::Status MakeFileError(absl::StatusCode code, const Source& source, std::string_view message,
                           LineColumn position = {0, 0}) {
  absl::string_view text(message.data(), message.size());
  absl::ConsumeSuffix(&text, "\n");
  const std::string lines =
      absl::StrJoin(absl::StrSplit(text, '\n'), "\n", [](std::string* out, absl::string_view line) {
        *out += EscapeForTerminal({line.data(), line.size()});
      });
  std::string where = EscapeForTerminal(source.name);
  if (position.line != 0) where += fmt::format(":{}:{}", position.line, position.column);
  return MakeError(code, fmt::format("{}: error: {}", where, lines), position, lines);
}

// Source text as it is shown. Tabs become spaces so that the caret lines up.
std::string Display(std::string_view text) {
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  return EscapeForTerminal(spaced);
}

// What precedes `offset` on its line, clipped.
std::string LineBefore(std::string_view text, size_t offset) {
  size_t begin = offset - std::min(offset, kContextBytes);
  bool clipped = begin != 0;
  for (size_t at = begin; at < offset; ++at) {
    if (const size_t size = LineBreakSize(text.substr(at)); size != 0 && at + size <= offset) {
      begin = at + size;
      clipped = false;
    }
  }
  while (clipped && begin < offset && IsContinuationByte(text[begin])) ++begin;
  return (clipped ? "..." : "") + Display(text.substr(begin, offset - begin));
}

// The first line of `text`, clipped.
std::string FirstLine(std::string_view text) {
  size_t end = 0;
  while (end < text.size() && LineBreakSize(text.substr(end)) == 0) {
    if (end >= kContextBytes) return Display(text.substr(0, end)) + "...";
    end += std::max(DecodeUtf8(text.substr(end)).size, 1U);
  }
  return Display(text.substr(0, end));
}

}  // namespace

std::string Excerpt(std::string_view text, size_t offset) {
  const size_t start = ContentStart(text);
  offset = std::clamp(offset, start, text.size()) - start;
  text.remove_prefix(start);
  const std::string before = LineBefore(text, offset);
  const size_t indent =
      before.size() - std::count_if(before.begin(), before.end(), IsContinuationByte);
  return fmt::format("{}{}\n{}^", before, FirstLine(text.substr(offset)), std::string(indent, ' '));
}

absl::Status SourceError(const Source& source, size_t offset, std::string_view message) {
  const LineColumn position = LineMap(source.text).At(offset);
  const Origin origin = LineOrigins(source.text).Of(position.line);
  const std::string escaped = EscapeForTerminal(message);
  const std::string shown = fmt::format(
      "{}:{}:{}: error: {}\n{}", EscapeForTerminal(origin.file.empty() ? source.name : origin.file),
      origin.line, position.column, escaped, Excerpt(source.text, offset));
  absl::Status status =
      MakeError(absl::StatusCode::kInvalidArgument, shown, {origin.line, position.column}, escaped);
  if (!origin.file.empty()) status.SetPayload(kFileUrl, absl::Cord(origin.file));
  return status;
}

absl::Status FileError(const Source& source, std::string_view message) {
  return MakeFileError(absl::StatusCode::kInvalidArgument, source, message);
}

absl::Status ErrorAt(uint32_t line, uint32_t column, std::string_view message) {
  absl::Status status =
      MakeError(absl::StatusCode::kInvalidArgument, std::string(message), {line, column}, message);
  status.SetPayload(kUnnamedUrl, absl::Cord());
  return status;
}

absl::Status InFile(const Source& source, const absl::Status& status) {
  if (status.ok()) return status;
  if (status.GetPayload(kUnnamedUrl).has_value()) {
    const Diagnostic error = GetDiagnostic(status);
    // A binary's positions are those of a source that we do not have.
    if (error.line != 0 && error.message.find('\n') == std::string::npos &&
        CheckText(source).ok()) {
      const size_t offset = LineMap(source.text).OffsetOf({error.line, error.column});
      if (offset < source.text.size()) return SourceError(source, offset, error.message);
    }
    return MakeFileError(status.code(), source, error.message, {error.line, error.column});
  }
  if (status.GetPayload(kPayloadUrl).has_value()) return status;
  return MakeFileError(status.code(), source, MessageOf(status));
}

absl::Status CheckSize(const Source& source) {
  if (source.text.size() <= kMaxSourceBytes) return absl::OkStatus();
  return FileError(
      source, fmt::format("the input is larger than the limit of {} MiB", kMaxSourceBytes >> 20));
}

absl::Status CheckText(const Source& source) {
  LOOPGUARD_RETURN_IF_ERROR(CheckSize(source));
  const std::string_view text = source.text;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return SourceError({source.name, ""}, 0, "the file is UTF-16; save it as UTF-8");
  }
  if (const size_t at = text.find('\0'); at != std::string_view::npos) {
    return SourceError(source, at, "null character: the file is binary or UTF-16, not UTF-8 text");
  }
  if (const size_t at = FindInvalidUtf8(text); at != std::string_view::npos) {
    return SourceError(source, at, "invalid UTF-8; save the file as UTF-8");
  }
  return absl::OkStatus();
}

Diagnostic GetDiagnostic(const absl::Status& status) {
  const auto cord = status.GetPayload(kPayloadUrl);
  LineColumn position;
  if (!cord.has_value() || cord->size() < sizeof position) {
    return {.message = std::string(MessageOf(status))};
  }
  const std::string payload(*cord);
  std::memcpy(static_cast<void*>(&position), payload.data(), sizeof position);
  return {position.line, position.column, payload.substr(sizeof position),
          std::string(status.GetPayload(kFileUrl).value_or(absl::Cord()))};
}

}  // namespace loopguard
