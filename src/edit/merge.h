// A three-way merge: what differs between the drafts of a declaration, before and after the passes,
// is done to the author's text of it. Nothing here knows what a guard looks like.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "src/edit/draft.h"
#include "src/edit/keep_source.h"
#include "src/edit/layout.h"

namespace loopguard::edit {

struct Versions {
  const Pieces& source;
  const Draft& before;
  const Draft& after;
  uint32_t first_added;  // The bound of the instructions that were read.
  // The consumer gets some spellings wrong. A statement that the writer splits anyway may have one
  // that no draft shows, so it is taken from the new draft.
  bool spells_out;
  WordSet authors_words;
  absl::flat_hash_map<uint32_t, const LoopComment*> comments;  // By the piece of the loop's head.
  std::string_view other_comment;
};

// `declaration` is the author's.
bool NeedsChange(const Versions& versions, const Declaration& declaration);
// For one that does.
void Merge(const Versions& versions, const Declaration& declaration, Layout& layout);

}  // namespace loopguard::edit
