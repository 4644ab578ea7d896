// In `for (var i = 0; i <= N; i++) { f(i); }` the author has three pieces. Each piece of the old
// draft has one of them as its *origin*. It may take several to print one, of which one is its
// *anchor*: the one that stands where the author's does. A piece of the new draft *matches* the
// piece of the old one that stands for the same instruction or block, unless that has moved.
//
// A piece of the author's is *stale* if the new draft does not have all that came from it,
// unchanged and together. Those are left out, and the new draft's pieces that nothing of the
// author's stands for any longer are *fresh*: they are written in.
#include "src/edit/merge.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

namespace loopguard::edit {
namespace {

using Kind = Piece::Kind;

// A record for each piece of one declaration.
template <typename Record>
class ByPiece {
 public:
  explicit ByPiece(Range pieces) : pieces_(pieces), records_(pieces.size()) {}
  Record& operator[](uint32_t piece) { return records_[piece - pieces_.begin]; }
  bool contains(uint32_t piece) const { return piece >= pieces_.begin && piece < pieces_.end; }
  uint32_t begin() const { return pieces_.begin; }
  uint32_t end() const { return pieces_.end; }

 private:
  Range pieces_;
  std::vector<Record> records_;
};

class Merger {
 public:
  Merger(const Versions& versions, const Declaration& declaration, Layout& layout)
      : versions_(versions),
        source_(versions.source),
        before_(versions.before),
        after_(versions.after),
        layout_(layout),
        names_(versions.authors_words, versions.first_added),
        authors_(declaration.pieces),
        old_(before_.Find(declaration.name)),
        new_(after_.Find(declaration.name)) {}

  void Run() {
    FindOrigins();
    FindAnchors();
    Match();
    FindStale();
    Write();
  }

 private:
  struct AuthorsPiece {
    uint32_t anchor = kNoPiece;
    uint32_t printed = 0;  // The pieces that it is the origin of.
    bool is_stale = false;
    bool has_comment = false;
  };
  struct OldPiece {
    uint32_t origin = kNoPiece;
    bool is_anchor = false;
    uint32_t match = kNoPiece;
  };
  struct NewPiece {
    uint32_t match = kNoPiece;
    uint32_t next_place = kNoPiece;  // Of the first anchor from this piece on.
    uint32_t next_anchor = kNoPiece;
    bool closes_scope = false;  // A scope that is added here ends after it.
  };

  uint32_t OriginOf(const wgsl_writer::Mark* mark) const {
    if (mark == nullptr || mark->position.line == 0) return kNoPiece;
    const uint32_t piece = source_.At({mark->position.line, mark->position.column});
    return authors_.contains(piece) ? piece : kNoPiece;
  }

  // --- The old draft and the author's text.

  // An instruction has a position. A block without a head of its own is known by its neighbour.
  uint32_t OriginOfOld(uint32_t piece) {
    if (piece == old_.begin()) return authors_.begin();
    const uint32_t owner = OriginOf(before_.MarkOf(piece));
    const auto if_starts = [&](uint32_t candidate, auto... keywords) {
      return authors_.contains(candidate) && ((source_.FirstToken(candidate) == keywords) || ...)
                 ? candidate
                 : owner;
    };
    const bool follows_closer = before_[piece - 1].kind == Kind::kCloser;
    const uint32_t above = old_[follows_closer ? before_[piece - 1].partner : piece - 1].origin;
    const uint32_t below =
        above == kNoPiece ? above : (follows_closer ? source_[above].partner : above);
    const uint32_t next = below == kNoPiece ? below : below + 1;
    switch (before_.FirstToken(piece)) {
      case TokenKind::kElse: return if_starts(next, TokenKind::kElse);
      case TokenKind::kCase:
      case TokenKind::kDefault: return if_starts(next, TokenKind::kCase, TokenKind::kDefault);
      case TokenKind::kContinuing: return if_starts(ContinuingOf(owner), TokenKind::kContinuing);
      default: return owner;
    }
  }

  void FindOrigins() {
    for (uint32_t piece = old_.begin(); piece < old_.end(); ++piece) {
      if (before_[piece].kind == Kind::kCloser) continue;
      const uint32_t origin = old_[piece].origin = OriginOfOld(piece);
      if (origin == kNoPiece) continue;
      ++authors_[origin].printed;
      // The anchor is the piece that opens a loop's body, or else the last.
      uint32_t& anchor = authors_[origin].anchor;
      const wgsl_writer::Mark* const rival = anchor == kNoPiece ? nullptr : before_.MarkOf(anchor);
      if (before_[piece].kind == source_[origin].kind &&
          (rival == nullptr || !rival->is_loop_body)) {
        anchor = piece;
      }
    }
  }

  // The `else` after an opener's block, if it was not printed: the writer leaves out an empty one,
  // and turns `if a {} else {...}` into `if !a {...}`.
  uint32_t UnprintedElse(uint32_t opener) {
    if (source_[opener].kind != Kind::kOpener) return kNoPiece;
    const uint32_t next = source_[opener].partner + 1;
    const bool is_else = authors_.contains(next) && source_.FirstToken(next) == TokenKind::kElse;
    return is_else && authors_[next].printed == 0 ? next : kNoPiece;
  }

  uint32_t LastCloser(uint32_t opener) {
    const uint32_t otherwise = UnprintedElse(opener);
    return source_[otherwise == kNoPiece ? opener : otherwise].partner;
  }

  // Anchors are in the author's order.
  void FindAnchors() {
    for (uint32_t piece = old_.begin(), earliest = 0; piece < old_.end(); ++piece) {
      OldPiece& old = old_[piece];
      if (before_[piece].kind == Kind::kCloser) {
        const OldPiece& opener = old_[before_[piece].partner];
        old.origin = opener.is_anchor ? LastCloser(opener.origin) : opener.origin;
        if (opener.is_anchor) authors_[old.origin].anchor = piece;
      }
      old.is_anchor =
          old.origin != kNoPiece && authors_[old.origin].anchor == piece && old.origin >= earliest;
      if (old.is_anchor) earliest = old.origin + 1;
    }
  }

  // --- The two drafts.

  // Passes move code up, so going from the end finds the pieces that have stayed.
  void Match() {
    absl::flat_hash_map<uint64_t, uint32_t> by_key;
    for (uint32_t piece = old_.begin(); piece < old_.end(); ++piece) {
      by_key[before_.KeyOf(piece)] = piece;
    }
    by_key.erase(0);
    const auto link = [&](uint32_t piece, uint32_t old) {
      new_[piece].match = old;
      old_[old].match = piece;
    };
    for (uint32_t piece = new_.end(), latest = old_.end(); piece-- > new_.begin();) {
      const auto found = by_key.find(after_.KeyOf(piece));
      if (found == by_key.end() || found->second >= latest) continue;
      const bool opens = after_[piece].kind == Kind::kOpener;
      if (opens && new_[after_[piece].partner].match == kNoPiece) continue;
      link(piece, latest = found->second);
    }
    link(new_.begin(), old_.begin());
  }

  // Also if the author has written it as the new draft does, and only the old one does not. That
  // will not do for a `loop`, whose test and step the old draft may have taken into its head.
  bool IsUnchanged(uint32_t old, uint32_t piece) {
    const std::string text = names_.Spell(after_, after_[piece].tokens);
    if (text == names_.Spell(before_, before_[old].tokens)) return true;
    return old_[old].is_anchor && !text.ends_with("loop {") &&
           text == OnOneLine(source_, source_[old_[old].origin].tokens);
  }

  void FindStale() {
    for (uint32_t piece = old_.begin(); piece < old_.end(); ++piece) {
      const auto [origin, is_anchor, match] = old_[piece];
      if (origin == kNoPiece) continue;
      const bool is_parted = piece != old_.begin() && old_[piece - 1].origin == origin &&
                             old_[piece - 1].match + 1 != match;
      const bool is_suspect =
          (versions_.spells_out && authors_[origin].printed > 1) || source_.LacksZero(origin);
      if (match != kNoPiece && !is_parted && !is_suspect && IsUnchanged(piece, match)) continue;
      authors_[origin].is_stale = true;
      layout_.Drop(origin);
      if (is_anchor && before_[piece].kind == Kind::kOpener) DropAbsorbed(piece);
    }
    // A loop cannot have an empty `continuing` of the author's beside a new one.
    for (uint32_t piece = new_.begin(); piece < new_.end(); ++piece) {
      if (new_[piece].match != kNoPiece || after_.FirstToken(piece) != TokenKind::kContinuing)
        continue;
      DropUnprintedContinuing(OriginOf(after_.MarkOf(piece)));
    }
  }

  // One printed opener may stand for more of the author's pieces than its origin. The head of a
  // `for` takes in the test and the step of a `loop`.
  void DropAbsorbed(uint32_t opener) {
    const uint32_t origin = old_[opener].origin;
    if (const uint32_t otherwise = UnprintedElse(origin); otherwise != kNoPiece) {
      layout_.Drop(otherwise - 1);
      layout_.Drop(otherwise);
    }
    for (const Range phrase : before_.PhrasesOf(opener)) {
      const uint32_t first =
          phrase.empty() ? kNoPiece : OriginOf(before_.MarkAtToken(phrase.begin));
      if (first == kNoPiece || first == origin) continue;
      const uint32_t last = source_[first].kind == Kind::kOpener ? LastCloser(first) : first;
      for (uint32_t piece = first; piece <= last; ++piece) layout_.Drop(piece);
    }
    DropUnprintedContinuing(origin);
  }

  // The `continuing` that ends a block of the author's, if one does.
  uint32_t ContinuingOf(uint32_t opener) const {
    if (opener == kNoPiece || source_[opener].kind != Kind::kOpener) return kNoPiece;
    const uint32_t last = source_[source_[opener].partner - 1].partner;
    return last != kNoPiece && source_.FirstToken(last) == TokenKind::kContinuing ? last : kNoPiece;
  }

  void DropUnprintedContinuing(uint32_t loop) {
    const uint32_t continuing = ContinuingOf(loop);
    if (continuing == kNoPiece || authors_[continuing].printed != 0) return;
    layout_.Drop(continuing);
    layout_.Drop(source_[continuing].partner);
  }

  bool IsFresh(uint32_t piece) {
    const uint32_t old = new_[piece].match;
    return old == kNoPiece || (old_[old].origin != kNoPiece && authors_[old_[old].origin].is_stale);
  }

  // The author's piece that a piece of the new draft stands in the place of, if any.
  uint32_t PlaceOf(uint32_t piece) {
    const uint32_t old = new_[piece].match;
    return old != kNoPiece && old_[old].is_anchor ? old_[old].origin : kNoPiece;
  }

  // --- The text.

  // The author's words for a phrase of the new draft, if the old one has the same.
  std::string AuthorsPhrase(uint32_t piece, Range phrase, bool needs_no_parentheses) {
    std::string text = names_.Spell(after_, phrase);
    const wgsl_writer::Mark* const own = after_.MarkAtToken(phrase.begin);
    const uint32_t origin = OriginOf(own != nullptr ? own : after_.MarkOf(piece));
    if (origin == kNoPiece || authors_[origin].printed != 1 ||
        authors_[origin].anchor == kNoPiece) {
      return text;
    }
    const Phrases printed = before_.PhrasesOf(authors_[origin].anchor);
    const Phrases written = source_.PhrasesOf(origin);
    for (size_t n = 0; n < printed.size(); ++n) {
      Range tokens = written[n];
      if (tokens.empty() || printed[n].size() != phrase.size()) continue;
      if (n == 0 && source_.LacksZero(origin)) continue;
      if (names_.Spell(before_, printed[n]) != text) continue;
      if (needs_no_parentheses && source_.IsParenthesised(tokens)) {
        tokens = {tokens.begin + 1, tokens.end - 1};
      }
      return OnOneLine(source_, tokens);
    }
    return text;
  }

  std::string TextOf(uint32_t piece) {
    std::string text;
    uint32_t token = after_[piece].tokens.begin;
    const auto append = [&](uint32_t end, const std::string& words) {
      if (token == end) return;
      if (!text.empty() && after_.EndOfToken(token - 1) != after_.offset(token)) text += ' ';
      text += words;
      token = end;
    };
    const auto copy_up_to = [&](uint32_t end) { append(end, names_.Spell(after_, {token, end})); };
    for (Range phrase : after_.PhrasesOf(piece)) {
      if (phrase.empty()) continue;
      const Range operand = {phrase.begin + 1, phrase.end};
      const bool is_negated = after_.kind(phrase.begin) == TokenKind::kBang &&
                              after_.IsParenthesised(operand) &&
                              after_.MarkAtToken(phrase.begin) == nullptr;
      if (is_negated) phrase = {operand.begin + 1, operand.end - 1};
      copy_up_to(phrase.begin);
      append(phrase.end, AuthorsPhrase(piece, phrase, is_negated));
    }
    copy_up_to(after_[piece].tokens.end);
    return text;
  }

  // Whether a fresh piece is there for the next anchor's statement, and not for an earlier one.
  bool LeadsToNext(uint32_t piece) {
    const uint32_t origin = OriginOf(after_.MarkOf(piece));
    const uint32_t place = new_[piece].next_place;
    if (origin == kNoPiece || place == kNoPiece || after_[piece].kind == Kind::kCloser)
      return false;
    if (source_[place].kind != Kind::kCloser) return origin >= place;
    return origin == source_[place].partner || origin > place;
  }

  // A declaration that has moved out of a loop must not be seen past it. If it needs a scope, this
  // is the last piece of that.
  uint32_t EndOfScopeFor(uint32_t piece) {
    const uint32_t first = after_[piece].tokens.begin;
    const uint32_t loop = new_[piece].next_anchor;
    const bool declares =
        after_.kind(first) == TokenKind::kVar || after_.kind(first) == TokenKind::kLet;
    if (!declares || !names_.IsAuthors(after_.Spelling(first + 1)) || !LeadsToNext(piece) ||
        after_[loop].kind != Kind::kOpener || !after_.MarkOf(loop)->is_loop_body) {
      return kNoPiece;
    }
    while (piece <= loop)
      piece = (after_[piece].kind == Kind::kOpener ? after_[piece].partner : piece) + 1;
    return piece - 1;
  }

  // Says what a run of fresh pieces is for, at its start and wherever it comes to another loop.
  void Comment(uint32_t piece) {
    if (after_[piece].kind == Kind::kCloser || after_.FirstToken(piece) == TokenKind::kElse) return;
    uint32_t subject = OriginOf(after_.MarkOf(piece));
    if (LeadsToNext(piece) && versions_.comments.contains(new_[piece].next_place)) {
      subject = new_[piece].next_place;
    }
    const bool clears = subject != kNoPiece && source_.LacksZero(subject);
    const auto found = versions_.comments.find(subject);
    if (found == versions_.comments.end()) subject = kNoPiece;
    if (is_in_run_ && (subject == kNoPiece || subject == commented_)) return;
    std::string_view comment =
        clears ? "cleared, since some implementations do that on the first trip only"
               : versions_.other_comment;
    if (subject != kNoPiece) {
      const bool is_again = std::exchange(authors_[subject].has_comment, true);
      comment = is_again ? found->second->again : found->second->first;
    }
    layout_.Add(fmt::format("// loopguard: {}", comment));
    is_in_run_ = true;
    commented_ = subject;
  }

  void WriteFresh(uint32_t piece) {
    const uint32_t place = PlaceOf(piece);
    if (place != kNoPiece || LeadsToNext(piece)) layout_.Approach(new_[piece].next_place);
    Comment(piece);
    if (place != kNoPiece) return layout_.Replace(place, TextOf(piece));
    const uint32_t end = is_scope_added_ ? kNoPiece : EndOfScopeFor(piece);
    if (end != kNoPiece && !new_[end].closes_scope) {
      layout_.Add("{", Kind::kOpener);
      new_[end].closes_scope = is_scope_added_ = true;
    }
    layout_.Add(TextOf(piece), after_[piece].kind);
    if (after_[piece].kind != Kind::kStatement) {
      is_scope_added_ = after_.FirstToken(piece) == TokenKind::kLeftBrace;
    }
  }

  void Write() {
    for (uint32_t piece = new_.end(), anchor = kNoPiece; piece-- > new_.begin();) {
      if (PlaceOf(piece) != kNoPiece) anchor = piece;
      new_[piece].next_anchor = anchor;
      new_[piece].next_place = anchor == kNoPiece ? anchor : PlaceOf(anchor);
    }
    for (uint32_t piece = new_.begin(); piece < new_.end() && !layout_.is_full(); ++piece) {
      const uint32_t place = PlaceOf(piece);
      if (IsFresh(piece)) {
        WriteFresh(piece);
      } else if (place != kNoPiece) {
        layout_.CopyUpTo(place + 1);
        // A head that has stayed as it was does not part a loop's additions.
        is_in_run_ &= place == commented_;
      }
      if (place != kNoPiece) is_scope_added_ = false;
      if (new_[piece].closes_scope) layout_.Add("}", Kind::kCloser);
    }
  }

  const Versions& versions_;
  const Pieces& source_;
  const Draft& before_;
  const Draft& after_;
  Layout& layout_;
  LocalNames names_;
  ByPiece<AuthorsPiece> authors_;
  ByPiece<OldPiece> old_;
  ByPiece<NewPiece> new_;

  bool is_in_run_ = false;
  uint32_t commented_ = kNoPiece;  // The loop that the run's last comment was about.
  bool is_scope_added_ = false;    // The innermost block is a bare one that is not the author's.
};

}  // namespace

bool NeedsChange(const Versions& versions, const Declaration& declaration) {
  const Range old_pieces = versions.before.Find(declaration.name);
  const Range new_pieces = versions.after.Find(declaration.name);
  if (old_pieces.empty() || new_pieces.empty()) return false;
  for (uint32_t piece = declaration.pieces.begin; piece < declaration.pieces.end; ++piece) {
    if (versions.source.LacksZero(piece)) return true;
  }
  return versions.before.TextOf(old_pieces) != versions.after.TextOf(new_pieces) ||
         (versions.spells_out && versions.before.SplitsAStatement(old_pieces));
}

void Merge(const Versions& versions, const Declaration& declaration, Layout& layout) {
  Merger(versions, declaration, layout).Run();
}

}  // namespace loopguard::edit
