#include "src/edit/layout.h"

#include <algorithm>
#include <utility>

#include "src/support/comments.h"
#include "src/support/line_map.h"

namespace loopguard::edit {
namespace {

constexpr size_t kMaxIndentUnit = 8;

bool EndsLine(char c) { return c == '\n' || c == '\r'; }

}  // namespace

Layout::Layout(const Pieces& source, size_t limit)
    : source_(source), text_(source.text()), limit_(limit), is_dropped_(source.size() + 1) {
  if (const size_t at = text_.find_first_of("\r\n"); at != std::string_view::npos) {
    line_break_ = text_.substr(at, LineBreakSize(text_.substr(at)));
  }
  // One level is what the first statement of a function has more than the function.
  for (const Declaration& declaration : source.declarations()) {
    if (declaration.pieces.size() < 3) continue;
    bool starts_line = false;
    const size_t outer = OwnIndent(declaration.pieces.begin, starts_line).size();
    const std::string_view inner = OwnIndent(declaration.pieces.begin + 1, starts_line);
    if (!starts_line || inner.size() <= outer) continue;
    unit_ = inner.substr(outer, kMaxIndentUnit);
    if (source.FirstToken(declaration.pieces.begin) != TokenKind::kStruct) break;
  }
}

uint32_t Layout::LeadOf(uint32_t piece) const {
  if (piece == 0) return 0;
  const uint32_t begin = source_.End(piece - 1);
  const std::string_view gap = text_.substr(begin, source_.Begin(piece) - begin);
  for (size_t at = 0; at < gap.size(); at += std::max<size_t>(CommentSize(gap.substr(at)), 1)) {
    if (LineBreakSize(gap.substr(at)) != 0) return begin + static_cast<uint32_t>(at);
  }
  return begin;
}

std::string_view Layout::OwnIndent(uint32_t piece, bool& starts_line) const {
  const std::string_view before = text_.substr(0, source_.Begin(piece));
  const size_t start = before.find_last_not_of(" \t") + 1;
  starts_line = start == 0 || EndsLine(before[start - 1]);
  return starts_line ? before.substr(start) : "";
}

std::string Layout::Shifted(std::string_view indent) const {
  std::string shifted(indent);
  for (int32_t level = 0; level < shift_; ++level) shifted += unit_;
  for (int32_t level = 0; level > shift_ && shifted.ends_with(unit_); --level) {
    shifted.resize(shifted.size() - unit_.size());
  }
  return shifted;
}

std::string Layout::IndentOf(uint32_t piece) const {
  bool starts_line = false;
  const std::string_view own = OwnIndent(piece, starts_line);
  if (starts_line || blocks_.empty()) return Shifted(own);
  const bool closes = source_[piece].kind == Piece::Kind::kCloser;
  return blocks_.back().indent + std::string(closes ? "" : unit_);
}

std::string Layout::IndentOfAddition() const {
  if (blocks_.empty()) return "";
  const bool has_model = !blocks_.back().is_added && next_ < source_.size() &&
                         source_[next_].kind != Piece::Kind::kCloser;
  return has_model ? IndentOf(next_) : blocks_.back().indent + std::string(unit_);
}

void Layout::Copy(uint32_t begin, uint32_t end) {
  for (size_t at = begin, size = 0; at < end && !is_full(); at += size) {
    const std::string_view rest = text_.substr(at);
    const size_t comment = CommentSize(rest);
    const size_t line_break = LineBreakSize(rest);
    size = std::max<size_t>({comment, line_break, 1});
    out_ += rest.substr(0, size);
    if (comment != 0) settled_ = out_.size();
    if (line_break == 0) continue;
    if (EndsLine(rest[0])) line_break_ = rest.substr(0, line_break);
    const size_t first = rest.find_first_not_of(" \t", size);
    if (first == std::string_view::npos || EndsLine(rest[first])) continue;
    out_ += Shifted(rest.substr(size, first - size));
    size = first;
  }
}

void Layout::CopyLead() {
  if (!std::exchange(has_lead_, true)) Copy(LeadOf(next_), source_.Begin(next_));
}

// From the next piece up to `end`. Each gets a line.
void Layout::CopyOnlyComments(uint32_t end) {
  for (uint32_t at = source_.Begin(next_), size = 0; at < end; at += std::max(size, 1U)) {
    size = static_cast<uint32_t>(CommentSize(text_.substr(at)));
    if (size == 0) continue;
    StartLine(IndentOfAddition());
    Copy(at, at + size);
    needs_break_ = true;
  }
}

// Goes past the next piece. If there is no `text` for it, it is copied.
void Layout::Pass(std::string_view text) {
  CopyLead();
  if (!text.empty()) CopyOnlyComments(source_.End(next_));
  if (std::exchange(needs_break_, false)) StartLine(IndentOf(next_));
  text.empty() ? Copy(source_.Begin(next_), source_.End(next_)) : static_cast<void>(out_ += text);
  const Piece::Kind kind = source_[next_].kind;
  if (kind == Piece::Kind::kOpener) blocks_.push_back({IndentOf(next_), /*is_added=*/false});
  if (kind == Piece::Kind::kCloser && !blocks_.empty()) blocks_.pop_back();
  Copy(source_.End(next_), LeadOf(next_ + 1));
  ++next_;
  has_lead_ = false;
}

void Layout::Skip() {
  CopyLead();
  CopyOnlyComments(LeadOf(next_ + 1));
  TrimBlanks();
  if (std::string_view(out_).ends_with(line_break_)) out_.resize(out_.size() - line_break_.size());
  if (source_[next_].kind == Piece::Kind::kOpener) --shift_;
  if (source_[next_].kind == Piece::Kind::kCloser) ++shift_;
  ++next_;
  has_lead_ = false;
  needs_break_ = true;
}

void Layout::TrimBlanks() {
  while (out_.size() > settled_ && (out_.back() == ' ' || out_.back() == '\t')) out_.pop_back();
}

void Layout::StartLine(std::string_view indent) {
  if (is_full()) return;
  TrimBlanks();
  if (!out_.empty() && !EndsLine(out_.back())) out_ += line_break_;
  out_ += indent;
}

void Layout::CopyUpTo(uint32_t piece) {
  while (next_ < piece && !is_full()) is_dropped_[next_] ? Skip() : Pass({});
}

void Layout::Approach(uint32_t piece) {
  CopyUpTo(piece);
  if (next_ == piece) CopyLead();
}

void Layout::Replace(uint32_t piece, std::string_view text) {
  CopyUpTo(piece);
  if (next_ == piece) Pass(text);
}

void Layout::KeepOnlyComments(Range pieces) {
  Approach(pieces.begin);
  if (next_ != pieces.begin) return;
  CopyOnlyComments(LeadOf(pieces.end));
  next_ = pieces.end;
  has_lead_ = false;
}

void Layout::Add(std::string_view text, Piece::Kind kind) {
  if (is_full()) return;
  std::string indent = IndentOfAddition();
  if (kind == Piece::Kind::kCloser && !blocks_.empty()) {
    indent = std::move(blocks_.back().indent);
    blocks_.pop_back();
    --shift_;
  }
  const bool joins = text.starts_with("else ") && out_.ends_with('}') && settled_ != out_.size();
  joins ? static_cast<void>(out_ += ' ') : StartLine(indent);
  out_ += text;
  needs_break_ = true;
  if (kind != Piece::Kind::kOpener) return;
  blocks_.push_back({std::move(indent), /*is_added=*/true});
  ++shift_;
}

}  // namespace loopguard::edit
