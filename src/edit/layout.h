// Copies the author's text from start to end, and fits new lines into it, in its own indentation
// and line endings. No comment is ever left out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/edit/pieces.h"

namespace loopguard::edit {

class Layout {
 public:
  // Past `limit` bytes, the text stops growing.
  Layout(const Pieces& source, size_t limit);

  // Has one of the author's pieces left out, when its turn comes.
  void Drop(uint32_t piece) { is_dropped_[piece] = true; }

  // Copies the pieces before `piece`, each with the comment that ends its line.
  void CopyUpTo(uint32_t piece);
  // The same, and then the blank lines and comments above it.
  void Approach(uint32_t piece);
  // Writes `text` where `piece` stood.
  void Replace(uint32_t piece, std::string_view text);
  // Goes past a whole declaration.
  void KeepOnlyComments(Range pieces);
  // Adds a line. Up to its closer, an opener indents the author's lines too.
  void Add(std::string_view text, Piece::Kind kind = Piece::Kind::kStatement);

  bool is_full() const { return out_.size() > limit_; }
  std::string Take() && { return std::move(out_); }

 private:
  struct Block {
    std::string indent;  // Of its opener.
    bool is_added;
  };

  // Where the blanks and comments before a piece start: at the end of the line above, if any.
  uint32_t LeadOf(uint32_t piece) const;
  std::string_view OwnIndent(uint32_t piece, bool& starts_line) const;
  // An indentation of the author's, with the levels that have been added or dropped.
  std::string Shifted(std::string_view indent) const;
  std::string IndentOf(uint32_t piece) const;
  std::string IndentOfAddition() const;

  void Copy(uint32_t begin, uint32_t end);
  void CopyLead();
  void CopyOnlyComments(uint32_t end);
  void Pass(std::string_view text);
  void Skip();
  void TrimBlanks();
  void StartLine(std::string_view indent);

  const Pieces& source_;
  const std::string_view text_;
  const size_t limit_;
  std::string_view line_break_ = "\n";  // The last that was copied, since a file may mix them.
  std::string_view unit_ = "  ";
  std::vector<bool> is_dropped_;

  std::string out_;
  size_t settled_ = 0;  // Up to here `out_` is not trimmed, since a comment may end in a blank.
  uint32_t next_ = 0;
  bool has_lead_ = false;     // What is above the next piece has been copied.
  bool needs_break_ = false;  // The next piece cannot go on with the current line.
  std::vector<Block> blocks_;
  int32_t shift_ = 0;  // The open blocks that were added, less those that were dropped.
};

}  // namespace loopguard::edit
