#include "src/edit/pieces.h"

#include <algorithm>
#include <utility>

#include "src/reader/wgsl/lexer.h"

namespace loopguard::edit {
namespace {

using enum TokenKind;

wgsl::Tokens LexWellFormed(std::string_view text) {
  wgsl::Errors none;
  return wgsl::Lex(text, none);
}

}  // namespace

Pieces::Pieces(std::string_view text)
    : text_(text), lexed_(LexWellFormed(text)), lines_(std::move(lexed_.lines)) {
  Cut();
}

void Pieces::Cut() {
  std::vector<uint32_t> open;
  uint32_t begin = 0;
  uint32_t declaration = 0;
  size_t loop_depth = 0;  // That of the outermost open loop's body, or 0.
  const auto add = [&](Piece::Kind piece, uint32_t end) {
    pieces_.push_back(
        {piece, loop_depth != 0 && open.size() >= loop_depth, {std::exchange(begin, end), end}});
  };
  for (uint32_t token = 0, parentheses = 0; kind(token) != kEnd; ++token) {
    if (kind(token) == kLeftParen) ++parentheses;
    if (kind(token) == kRightParen) --parentheses;
    if (loop_depth == 0 && (kind(token) == kFor || kind(token) == kWhile || kind(token) == kLoop)) {
      loop_depth = open.size() + 1;
    }
    if (kind(token) == kLeftBrace) {
      add(Piece::Kind::kOpener, token + 1);
      open.push_back(size() - 1);
    } else if (kind(token) == kRightBrace && !open.empty()) {
      if (begin != token) add(Piece::Kind::kStatement, token);  // The members of a struct.
      add(Piece::Kind::kCloser, token + 1);
      pieces_.back().partner = open.back();
      pieces_[open.back()].partner = size() - 1;
      open.pop_back();
      if (open.size() < loop_depth) loop_depth = 0;
    } else if (kind(token) == kSemicolon && parentheses == 0) {
      add(Piece::Kind::kStatement, token + 1);
    }
    if (!open.empty() || declaration == size()) continue;
    const std::string_view name = DeclaredName(pieces_[declaration]);
    if (!name.empty()) declarations_.push_back({name, {declaration, size()}});
    declaration = size();
  }
}

std::string_view Pieces::DeclaredName(const Piece& first) const {
  for (uint32_t token = first.tokens.begin; token < first.tokens.end; ++token) {
    const TokenKind word = kind(token);
    if (word == kVar && kind(token + 1) == kTemplateStart) {
      while (kind(token) != kTemplateEnd) ++token;
    } else if (word != kFn && word != kVar && word != kOverride && word != kConst &&
               word != kAlias && word != kStruct) {
      continue;
    }
    return Spelling(token + 1);
  }
  return {};
}

std::string_view Pieces::Spelling(uint32_t token) const {
  return wgsl::SpellingAt(text_, lexed_.tokens, token);
}

uint32_t Pieces::EndOfToken(uint32_t token) const {
  return offset(token) + static_cast<uint32_t>(Spelling(token).size());
}

uint32_t Pieces::Begin(uint32_t piece) const {
  return piece == size() ? static_cast<uint32_t>(text_.size())
                         : offset(pieces_[piece].tokens.begin);
}

uint32_t Pieces::End(uint32_t piece) const {
  return piece == size() ? Begin(piece) : EndOfToken(pieces_[piece].tokens.end - 1);
}

std::string_view Pieces::TextOf(Range pieces) const {
  return text_.substr(Begin(pieces.begin), End(pieces.end - 1) - Begin(pieces.begin));
}

uint32_t Pieces::At(LineColumn position) const {
  const size_t at = lines_.OffsetOf(position);
  const auto starts_by = [&](const Piece& piece) { return offset(piece.tokens.begin) <= at; };
  const auto after = std::partition_point(pieces_.begin(), pieces_.end(), starts_by);
  return static_cast<uint32_t>(after - pieces_.begin()) - 1;
}

Phrases Pieces::PhrasesOf(uint32_t piece) const {
  const auto [begin, last] = std::pair(pieces_[piece].tokens.begin, pieces_[piece].tokens.end - 1);
  if (pieces_[piece].kind == Piece::Kind::kStatement) return {Range{begin, last}};
  // The first such token from `token` on, or else the brace.
  const auto find = [this, end = last](uint32_t token, auto... wanted) {
    while (token < end && ((kind(token) != wanted) && ...)) ++token;
    return token;
  };
  const uint32_t keyword = find(begin, kFor, kWhile, kIf, kSwitch);
  if (keyword == last) return {};
  const uint32_t end = find(keyword, kAt);
  if (kind(keyword) != kFor) return {Range(), Range{keyword + 1, end}};
  const uint32_t first = find(keyword, kSemicolon);
  const uint32_t second = find(first + 1, kSemicolon);
  return {Range{keyword + 2, first}, Range{first + 1, second}, Range{second + 1, end - 1}};
}

bool Pieces::LacksZero(uint32_t piece) const {
  const Range phrase = pieces_[piece].is_in_loop ? PhrasesOf(piece)[0] : Range();
  if (phrase.empty() || kind(phrase.begin) != kVar) return false;
  for (uint32_t token = phrase.begin; token < phrase.end; ++token) {
    if (kind(token) == kEqual) return false;
  }
  return true;
}

bool Pieces::IsParenthesised(Range tokens) const {
  if (tokens.empty() || kind(tokens.begin) != kLeftParen) return false;
  uint32_t token = tokens.begin + 1;
  for (uint32_t depth = 1; depth != 0; ++token) {
    if (kind(token) == kLeftParen) ++depth;
    if (kind(token) == kRightParen) --depth;
  }
  return token == tokens.end;
}

std::string OnOneLine(const Pieces& source, Range tokens) {
  std::string text;
  for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
    if (token != tokens.begin && source.EndOfToken(token - 1) != source.offset(token)) text += ' ';
    text += source.Spelling(token);
  }
  return text;
}

}  // namespace loopguard::edit
