#include "src/edit/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace loopguard::edit {
namespace {

using wgsl_writer::Mark;
using wgsl_writer::NumberedName;

}  // namespace

Draft::Draft(std::string_view text, const wgsl_writer::Marks& marks) : Pieces(text), marks_(marks) {
  for (const auto& [name, pieces] : declarations()) by_name_.emplace(name, pieces);
}

const Mark* Draft::MarkUpTo(uint32_t at) const {
  const auto after = std::partition_point(marks_.begin(), marks_.end(),
                                          [&](const Mark& mark) { return mark.offset <= at; });
  return after == marks_.begin() ? nullptr : &after[-1];
}

const Mark* Draft::MarkOf(uint32_t piece) const {
  if ((*this)[piece].kind == Piece::Kind::kCloser) piece = (*this)[piece].partner;
  const Mark* const mark = MarkUpTo(End(piece) - 1);
  return mark != nullptr && mark->offset >= Begin(piece) ? mark : nullptr;
}

const Mark* Draft::MarkAtToken(uint32_t token) const {
  const Mark* const mark = MarkUpTo(offset(token));
  return mark != nullptr && mark->offset == offset(token) ? mark : nullptr;
}

uint64_t Draft::KeyOf(uint32_t piece) const {
  const Mark* const mark = MarkOf(piece);
  if (mark == nullptr) return 0;
  const uint64_t id = mark->block ? (uint64_t{1} << 32) + mark->block.index : mark->inst.index;
  return (id << 2) + static_cast<uint64_t>((*this)[piece].kind);
}

bool Draft::SplitsAStatement(Range pieces) const {
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> seen;
  for (uint32_t piece = pieces.begin; piece < pieces.end; ++piece) {
    using enum TokenKind;
    const TokenKind first = FirstToken(piece);
    const Mark* const mark = MarkOf(piece);
    const bool is_later_block = first == kCase || first == kDefault || first == kContinuing ||
                                (first == kElse && (*this)[piece].tokens.size() == 2);
    if (mark == nullptr || first == kRightBrace || is_later_block) continue;
    if (!seen.emplace(mark->position.line, mark->position.column).second) return true;
  }
  return false;
}

Range Draft::Find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? Range() : found->second;
}

bool LocalNames::IsAuthors(std::string_view word) const {
  const std::optional<NumberedName> numbered = NumberedName::Parse(word);
  if (!numbered || numbered->name.empty()) return false;
  return numbered->value.index < first_added_ && authors_words_.contains(numbered->name);
}

std::string_view LocalNames::Spell(std::string_view word) {
  const std::optional<NumberedName> numbered = NumberedName::Parse(word);
  if (!numbered || authors_words_.contains(word)) return word;
  if (IsAuthors(word)) return numbered->name;
  std::string& chosen = chosen_[std::string(word)];
  if (!chosen.empty()) return chosen;
  const std::string base(numbered->name.empty() ? "value" : numbered->name);
  chosen = base;
  while (authors_words_.contains(chosen) || !taken_.insert(chosen).second) {
    chosen = fmt::format("{}_{}", base, ++suffixes_[base]);
  }
  return chosen;
}

std::string LocalNames::Spell(const Pieces& draft, Range tokens) {
  std::string text;
  for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
    if (token != tokens.begin && draft.EndOfToken(token - 1) != draft.offset(token)) text += ' ';
    text += Spell(draft.Spelling(token));
  }
  return text;
}

}  // namespace loopguard::edit
