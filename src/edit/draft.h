// A module as the writer prints it, with what each piece stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "src/edit/pieces.h"
#include "src/writer/wgsl/marks.h"

namespace loopguard::edit {

class Draft : public Pieces {
 public:
  // Both outlive this.
  Draft(std::string_view text, const wgsl_writer::Marks& marks);

  // The last mark in the piece, or in a closer's opener: that of its statement, or of its block.
  const wgsl_writer::Mark* MarkOf(uint32_t piece) const;
  const wgsl_writer::Mark* MarkAtToken(uint32_t token) const;
  // The same for a piece of two drafts of one module. It is 0 for a piece with no mark.
  uint64_t KeyOf(uint32_t piece) const;
  // Whether it takes several of these pieces to print one statement of the source.
  bool SplitsAStatement(Range pieces) const;
  // The pieces of the declaration with this name, or none.
  Range Find(std::string_view name) const;

 private:
  // The last mark up to an offset.
  const wgsl_writer::Mark* MarkUpTo(uint32_t at) const;

  const wgsl_writer::Marks& marks_;
  absl::flat_hash_map<std::string_view, Range, std::hash<std::string_view>, std::equal_to<>>
      by_name_;
};

using WordSet = absl::flat_hash_set<std::string_view, std::hash<std::string_view>, std::equal_to<>>;

// Gives the numbered names of one function's drafts their final spelling. The author's values keep
// their names, and any other gets one that the author's text has nowhere.
class LocalNames {
 public:
  // The author's values are those below `first_added`.
  LocalNames(const WordSet& authors_words, uint32_t first_added)
      : authors_words_(authors_words), first_added_(first_added) {}

  bool IsAuthors(std::string_view word) const;
  // The text of some tokens of one piece.
  std::string Spell(const Pieces& draft, Range tokens);

 private:
  std::string_view Spell(std::string_view word);

  const WordSet& authors_words_;
  const uint32_t first_added_;
  absl::flat_hash_map<std::string, std::string> chosen_;
  absl::flat_hash_set<std::string> taken_;
  absl::flat_hash_map<std::string, uint32_t> suffixes_;
};

}  // namespace loopguard::edit
