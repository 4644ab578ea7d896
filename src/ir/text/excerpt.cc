#include "src/ir/text/excerpt.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/support/escape.h"
#include "src/support/labels.h"
#include "src/support/utf8.h"

namespace loopguard::text {
namespace {

constexpr int kLinesBefore = 8;
constexpr int kLinesAfter = 3;
constexpr size_t kMaxExcerptLineBytes = 240;

// The start of the line that holds `offset`.
size_t StartOfLine(std::string_view text, size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::string Underline(std::string_view line, std::string_view message) {
  const size_t indent = std::min(line.find_first_not_of(' '), line.size());
  const std::string_view code = line.substr(indent, line.find("  # ", indent) - indent);
  const size_t width = code.size() - std::count_if(code.begin(), code.end(), IsContinuationByte);
  return fmt::format("{}{}{}{}\n", std::string(indent, ' '), std::string(width, '^'),
                     message.empty() ? "" : " ", EscapeForTerminal(message));
}

}  // namespace

std::string Excerpt(std::string_view printed, size_t offset, std::string_view message) {
  const size_t marked = StartOfLine(printed, offset);
  size_t start = marked;
  for (int n = 0; n < kLinesBefore && start != 0; ++n) start = StartOfLine(printed, start - 1);
  std::string excerpt;
  for (int after = 0; start < printed.size() && after < kLinesAfter;) {
    const size_t end = printed.find('\n', start);
    const std::string line = Abridged(printed.substr(start, end - start), kMaxExcerptLineBytes);
    excerpt += line + "\n";
    if (start == marked) excerpt += Underline(line, message);
    if (start > marked) ++after;
    start = end + 1;
  }
  return excerpt;
}

}  // namespace loopguard::text
