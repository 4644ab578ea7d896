#include "src/reader/wgsl/loop_heads.h"

#include <algorithm>

#include "src/reader/wgsl/lexer.h"
#include "src/support/labels.h"

namespace loopguard {
namespace wgsl {
namespace {

class HeadSpeller {
 public:
  HeadSpeller(std::string_view text, std::span<const Token> tokens)
      : text_(text), tokens_(tokens) {}

  std::string HeadAt(size_t offset) const {
    const auto is_before = [&](const Token& token) { return token.offset < offset; };
    const size_t keyword =
        std::partition_point(tokens_.begin(), tokens_.end(), is_before) - tokens_.begin();
    std::string head = Spell(keyword);
    if (head == "loop" || head == "while true" || head == "while (true)" || head == "for (;;)") {
      if (const size_t exit = FirstExit(keyword); exit != 0) head += " ... " + Spell(exit);
    }
    return head;
  }

 private:
  using enum TokenKind;

  static constexpr size_t kMaxHeadBytes = 200;

  TokenKind kind(size_t at) const { return tokens_[at].kind(); }

  // The `if` of the first `break` or `return` that leaves the loop under one; or 0. A token is
  // looked at once for each loop around it, and kMaxBlockDepth bounds those.
  size_t FirstExit(size_t keyword) const {
    struct Block {
      size_t test = 0;  // The innermost `if` around it.
      bool catches_break = false;
    };
    std::vector<Block> open;
    Block next;    // What the next brace opens.
    Block closed;  // The last to end.
    for (size_t at = keyword + 1; kind(at) != kEnd; ++at) {
      switch (kind(at)) {
        case kIf: next.test = at; break;
        case kElse: next = closed; break;
        case kFor:
        case kWhile:
        case kLoop:
        case kSwitch: next.catches_break = true; break;
        case kLeftBrace: open.push_back(next); break;
        case kRightBrace:
          closed = open.back();
          open.pop_back();
          if (open.empty()) return 0;
          next = open.back();
          break;
        case kBreak:
          if (open.back().catches_break) break;
          if (kind(at + 1) == kIf) return at + 1;
          [[fallthrough]];
        case kReturn:
          if (open.back().test != 0) return open.back().test;
          break;
        default: break;
      }
    }
    return 0;
  }

  bool EndsOperand(size_t at) const {
    const TokenKind last = kind(at);
    return last == kIdentifier || last == kNumber || last == kTrue || last == kFalse ||
           last == kRightParen || last == kRightBracket || last == kTemplateEnd;
  }

  bool FollowsSpace(size_t at) const {
    switch (kind(at - 1)) {
      case kLeftParen:
      case kLeftBracket:
      case kTemplateStart:
      case kPeriod:
      case kBang:
      case kTilde: return false;
      case kMinus:
      case kStar:
      case kAnd: return EndsOperand(at - 2);
      default: break;
    }
    switch (kind(at)) {
      case kLeftParen: return !EndsOperand(at - 1);
      case kRightParen:
      case kLeftBracket:
      case kRightBracket:
      case kTemplateStart:
      case kTemplateEnd:
      case kPeriod:
      case kComma:
      case kColon:
      case kSemicolon:
      case kPlusPlus:
      case kMinusMinus: return false;
      default: return true;
    }
  }

  // From a keyword up to the brace, or the end of a `break if`.
  std::string Spell(size_t keyword) const {
    std::string head;
    const TokenKind stop = kind(keyword) == kIf ? kSemicolon : kEnd;
    for (size_t at = keyword; head.size() <= kMaxHeadBytes; ++at) {
      if (kind(at) == kLeftBrace || kind(at) == stop || kind(at) == kEnd) break;
      if (at != keyword && FollowsSpace(at)) head += ' ';
      head += SpellingAt(text_, tokens_, at);
    }
    return Abridged(head, kMaxHeadBytes);
  }

  std::string_view text_;
  std::span<const Token> tokens_;
};

}  // namespace
}  // namespace wgsl

std::vector<std::string> WgslLoopHeads(std::string_view text,
                                       std::span<const LineColumn> keywords) {
  wgsl::Errors errors;
  wgsl::Tokens tokens = wgsl::Lex(text, errors);
  const LineMap lines(std::move(tokens.lines));
  const wgsl::HeadSpeller speller(text, {tokens.tokens.begin(), tokens.tokens.size()});
  std::vector<std::string> heads;
  heads.reserve(keywords.size());
  for (const LineColumn keyword : keywords)
    heads.push_back(speller.HeadAt(lines.OffsetOf(keyword)));
  return heads;
}

}  // namespace loopguard
