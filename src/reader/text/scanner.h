// A cursor over IR text, in which line breaks matter.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/source.h"

namespace loopguard::text {

// What the `#` comment at the end of a line says.
struct Annotation {
  struct Name {
    std::string_view label;  // With its %, if it has one.
    std::string name;
  };

  std::string_view control;  // Such as "loop_1".
  std::string_view block;    // Such as "$B4".
  std::vector<Name> names;
};

// The first error is kept, and moves the cursor to the end, where every later call does nothing.
// Between calls the cursor rests on a token, a comment or a line break.
class Scanner {
 public:
  explicit Scanner(const Source& source);

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  void Fail(std::string_view message) { FailAt(at_, message); }
  void FailAt(size_t offset, std::string_view message);
  // Fails at `token`, which is a part of the text.
  void FailAt(std::string_view token, std::string_view message);

  size_t offset() const { return at_; }
  size_t OffsetOf(std::string_view token) const { return token.data() - text_.data(); }
  bool AtEnd() const { return at_ == text_.size(); }
  bool AtLineEnd() const;
  char Peek() const { return AtEnd() ? '\0' : text_[at_]; }
  // The letters, digits, underscores and dots at the cursor; empty if there are none.
  std::string_view PeekWord() const;
  // Whether `punctuation` follows that word directly.
  bool WordIsBefore(char punctuation) const;

  bool Accept(char punctuation);
  bool Accept(std::string_view word);
  void Expect(char punctuation);
  void Expect(std::string_view word);
  std::string_view Word(std::string_view what);
  // A word that follows `sigil` directly. The result includes the sigil.
  std::string_view Label(char sigil);
  // A literal, with its sign and suffix.
  std::string_view Number();
  uint32_t Unsigned();

  // Moves to the next line that holds more than a comment.
  Annotation EndLine();

 private:
  size_t WordEnd(size_t from) const;
  std::string_view Take(size_t end);
  void SkipBlankLines();
  Annotation ReadAnnotation(size_t end);

  Source source_;
  std::string_view text_;
  size_t at_;
  absl::Status status_;
};

}  // namespace loopguard::text
