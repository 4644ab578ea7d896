#include "src/reader/text/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "src/support/source_error.h"
#include "src/support/utf8.h"

namespace loopguard::text {
namespace {

bool IsWordByte(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || !absl::ascii_isascii(c);
}

bool IsNumbered(std::string_view word, std::string_view prefix) {
  return word.starts_with(prefix) && word.size() > prefix.size() &&
         std::all_of(word.begin() + prefix.size(), word.end(), absl::ascii_isdigit);
}

std::string Unquote(std::string_view quoted) {
  std::string name;
  while (!quoted.empty()) {
    uint8_t byte = 0;
    const bool escaped =
        quoted.size() >= 4 && quoted.starts_with("\\x") &&
        std::from_chars(&quoted[2], &quoted[2] + 2, byte, 16).ptr == &quoted[2] + 2;
    name += escaped ? static_cast<char>(byte) : quoted[0];
    quoted.remove_prefix(escaped ? 4 : 1);
  }
  return name;
}

}  // namespace

Scanner::Scanner(const Source& source)
    : source_(source), text_(source.text), at_(ContentStart(source.text)) {
  SkipBlankLines();
}

void Scanner::FailAt(size_t offset, std::string_view message) {
  if (ok()) status_ = SourceError(source_, offset, message);
  at_ = text_.size();
}

void Scanner::FailAt(std::string_view token, std::string_view message) {
  FailAt(OffsetOf(token), message);
}

bool Scanner::AtLineEnd() const {
  const char c = Peek();
  return AtEnd() || c == '\n' || c == '\r' || c == '#' || text_.substr(at_).starts_with("//");
}

size_t Scanner::WordEnd(size_t from) const {
  while (from < text_.size() && IsWordByte(text_[from])) ++from;
  return from;
}

std::string_view Scanner::PeekWord() const { return text_.substr(at_, WordEnd(at_) - at_); }

bool Scanner::WordIsBefore(char punctuation) const {
  return text_.substr(WordEnd(at_)).starts_with(punctuation);
}

std::string_view Scanner::Take(size_t end) {
  const std::string_view token = text_.substr(at_, end - at_);
  at_ = end;
  while (Peek() == ' ' || Peek() == '\t') ++at_;
  return token;
}

bool Scanner::Accept(char punctuation) {
  if (Peek() != punctuation) return false;
  Take(at_ + 1);
  return true;
}

bool Scanner::Accept(std::string_view word) {
  if (PeekWord() != word) return false;
  Take(at_ + word.size());
  return true;
}

void Scanner::Expect(char punctuation) {
  if (!Accept(punctuation)) Fail(fmt::format("expected '{}'", punctuation));
}

void Scanner::Expect(std::string_view word) {
  if (!Accept(word)) Fail(fmt::format("expected '{}'", word));
}

std::string_view Scanner::Word(std::string_view what) {
  if (!IsWordByte(Peek())) Fail(fmt::format("expected {}", what));
  return Take(WordEnd(at_));
}

std::string_view Scanner::Label(char sigil) {
  if (Peek() != sigil || WordEnd(at_ + 1) == at_ + 1) {
    Fail(fmt::format("expected a label that starts with '{}'", sigil));
    return Take(at_);
  }
  return Take(WordEnd(at_ + 1));
}

std::string_view Scanner::Number() {
  size_t end = WordEnd(Peek() == '-' ? at_ + 1 : at_);
  // Only an exponent has a sign inside a literal.
  if (end < text_.size() && (text_[end] == '+' || text_[end] == '-')) end = WordEnd(end + 1);
  return Take(end);
}

uint32_t Scanner::Unsigned() {
  const std::string_view word = Word("a number");
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) {
    FailAt(word, "expected a number from 0 to 4294967295");
  }
  return value;
}

void Scanner::SkipBlankLines() {
  for (Take(at_); !AtEnd() && AtLineEnd(); Take(at_)) {
    at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1) + 1;
  }
}

Annotation Scanner::EndLine() {
  if (!AtLineEnd()) Fail("expected the end of the line");
  Annotation annotation;
  if (Peek() == '#')
    annotation = ReadAnnotation(std::min(text_.find_first_of("\r\n", at_), text_.size()));
  SkipBlankLines();
  return annotation;
}

Annotation Scanner::ReadAnnotation(size_t end) {
  const std::string_view line = text_.substr(0, end);
  Annotation annotation;
  for (size_t at = at_; at < end && !line.substr(at).starts_with("//");) {
    const bool has_sigil = line[at] == '%' || line[at] == '$';
    const std::string_view word = line.substr(at, WordEnd(has_sigil ? at + 1 : at) - at);
    at += std::max<size_t>(word.size(), 1);
    if (!word.empty() && line.substr(at).starts_with(": '")) {
      const size_t close = std::min(line.find('\'', at + 3), end);
      annotation.names.push_back({word, Unquote(line.substr(at + 3, close - at - 3))});
      at = close + 1;
    } else if (IsNumbered(word, "if_") || IsNumbered(word, "loop_") ||
               IsNumbered(word, "switch_")) {
      annotation.control = word;
    } else if (word.starts_with('$')) {
      annotation.block = word;
    }
  }
  return annotation;
}

}  // namespace loopguard::text
