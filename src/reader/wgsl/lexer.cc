#include "src/reader/wgsl/lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/number.h"
#include "src/reader/wgsl/symbol_table.h"
#include "src/reader/wgsl/token.h"
#include "src/support/byte_vector.h"
#include "src/support/comments.h"
#include "src/support/inlining.h"
#include "src/support/line_map.h"
#include "src/support/line_origins.h"
#include "src/support/utf8.h"
#include "src/wgsl/words.h"

namespace loopguard::wgsl {
namespace {

// Each common blank and punctuation mark is its own class, and these stand for all of theirs. One
// jump table, with no range check, then covers the start of every token.
constexpr char kDigit = '0', kLetter = 'a', kUnusual = '$', kEndOfText = '\0';

constexpr std::array<char, 256> kCharClasses = [] {
  std::array<char, 256> table{};
  table.fill(kUnusual);
  table[0] = kEndOfText;
  for (const char c : std::string_view(" \t\n\r()[]{};:,@~.!=+-*%^&|<>/"))
    table[static_cast<unsigned char>(c)] = c;
  for (size_t c = '0'; c <= '9'; ++c) table[c] = kDigit;
  for (size_t c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = kLetter;
  table['_'] = kLetter;
  return table;
}();

char ClassOf(char c) { return kCharClasses[static_cast<uint8_t>(c)]; }
bool IsAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

// Skips ASCII above the line breaks.
const char* SkipPlainText(const char* p) {
  for (;; p += sizeof(ByteVector)) {
    if (const uint32_t stops = LaneMask(LoadBytes(p) <= '\r')) return p + std::countr_zero(stops);
  }
}

auto IsAsciiWordByte(ByteVector bytes) {
  return InRange(bytes | 0x20, 'a', 'z') | InRange(bytes, '0', '9') | (bytes == '_');
}

// Finds template lists as the specification's "template list discovery" does: a `<` after a name
// is a candidate, which the next `>` at its depth closes unless the expression ends first.
class TemplateFinder {
 public:
  void AddCandidate(Token* token) { pending_.push_back({token, depth_}); }
  bool CanClose() const { return !pending_.empty() && pending_.back().depth == depth_; }

  // Returns the token that opens the list.
  Token& Close() {
    Token& token = *pending_.back().token;
    pending_.pop_back();
    return token;
  }

  void EnterBracket() { ++depth_; }
  void LeaveBracket() {
    EndOperand();
    --depth_;
  }
  void EndOperand() {
    while (CanClose()) pending_.pop_back();
  }
  void EndExpression() { pending_.clear(); }

 private:
  struct Candidate {
    Token* token;
    int32_t depth;
  };

  absl::InlinedVector<Candidate, 16> pending_;
  int32_t depth_ = 0;
};

// An offset in the source is this minus an origin, which differs between the source and its copy.
uint32_t LowBits(const char* p) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(p)); }

// Where the lexer reads and where it writes. It is a local of the main loop, and only inlined
// functions see it, so that it stays in registers.
struct Head {
  uint32_t origin;
  const char* p;
  Token* next;

  char operator[](size_t ahead) const { return p[ahead]; }
  uint32_t offset() const { return LowBits(p) - origin; }

  LOOPGUARD_INLINE void Add(Lexeme lexeme, size_t size) {
    new (next++) Token{lexeme, offset()};
    p += size;
  }
  LOOPGUARD_INLINE void Add(TokenKind kind, size_t size = 1) { Add(Lexeme(kind), size); }

  // An operator of `size` bytes, which is `with_equal` if `=` follows.
  LOOPGUARD_INLINE void AddOperator(TokenKind plain, TokenKind with_equal, size_t size = 1) {
    (*this)[size] == '=' ? Add(with_equal, size + 1) : Add(plain, size);
  }
};

// A function that takes the start of what it reads returns the end. After an error that is the end
// of the text.
class Lexer {
 public:
  Lexer(std::string_view text, Errors& errors)
      : text_(text), errors_(errors), out_{.lines = LineMap::Builder(text)} {
    out_.tokens.reserve(text.size() + 1);  // Each but the last takes a byte, so this is enough.
    out_.numbers.reserve((text.size() / 8) + 1);
  }

  // Scans look ahead without a bounds check, and all but that of a block comment stop at a line
  // feed. So the text is read where it is up to one near its end, and the rest from a padded copy.
  Tokens Run() && {
    size_t offset = ContentStart(text_);
    if (const char* stop = FindLateLineFeed()) offset = Read(text_.substr(offset), offset, stop);
    const size_t size = text_.size() - offset;
    out_.tail = std::make_unique_for_overwrite<char[]>(size + kPadding);
    std::fill_n(std::copy_n(text_.begin() + offset, size, out_.tail.get()), kPadding, '\0');
    Read({out_.tail.get(), size}, offset, out_.tail.get() + size);
    out_.tokens.push_back({Lexeme(kEnd), static_cast<uint32_t>(text_.size())});
    return std::move(out_);
  }

 private:
  using enum TokenKind;

  static constexpr size_t kPadding = sizeof(ByteVector) + 1;

  struct Scanned {
    Lexeme lexeme;
    size_t size;
  };

  // One that kPadding bytes follow, or null. After a long line a copy is cheaper than the search.
  const char* FindLateLineFeed() const {
    constexpr size_t kLongestLine = 256;
    std::string_view late = text_.substr(0, text_.size() - std::min(text_.size(), kPadding));
    late.remove_prefix(late.size() - std::min(late.size(), kLongestLine));
    const size_t at = late.rfind('\n');
    return at == std::string_view::npos ? nullptr : &late[at];
  }

  // `rest` is the text from `offset` on. Returns the offset of the first place at or past `stop`.
  [[gnu::noinline]] size_t Read(std::string_view rest, size_t offset, const char* stop) {
    origin_ = LowBits(rest.data()) - static_cast<uint32_t>(offset);
    end_ = rest.data() + rest.size();
    stop_ = stop;
    Head head = {origin_, rest.data(), out_.tokens.end()};
    while (Step(head)) {
    }
    out_.tokens.SetEnd(head.next);
    return head.offset();
  }

  uint32_t Offset(const char* p) const { return LowBits(p) - origin_; }
  std::string_view From(const char* p) const { return text_.substr(Offset(p)); }

  [[gnu::noinline]] const char* Fail(const char* p, std::string_view message) {
    errors_.Fail(Offset(p), "{}", message);
    return end_;
  }

  // Reads a token, a comment or some blanks. False at or past `stop_`.
  LOOPGUARD_INLINE bool Step(Head& head) {
    switch (ClassOf(head[0])) {
      case kEndOfText: return false;
      case kLetter: Word(head); break;
      case kDigit: return Literal(head);
      case ' ': ++head.p; break;
      case '\n':
        if (head.p == stop_) return false;
        out_.lines.AddLineFeed(head.offset());
        [[fallthrough]];
      case '\t': head.p += 1 + std::countr_one(LaneMask(LoadBytes(head.p + 1) == ' ')); break;
      case '\r':
        if (head[1] != '\n') out_.lines.Scan(head.offset(), head.offset() + 1);
        ++head.p;
        break;
      case '(': Open(head, kLeftParen); break;
      case '[': Open(head, kLeftBracket); break;
      case ')': Close(head, kRightParen); break;
      case ']': Close(head, kRightBracket); break;
      case '{': Separate(head, kLeftBrace); break;
      case ';': Separate(head, kSemicolon); break;
      case ':': Separate(head, kColon); break;
      case '}': head.Add(kRightBrace); break;
      case ',': AddSpaced(head, kComma); break;
      case '@': head.Add(kAt); break;
      case '~': head.Add(kTilde); break;
      case '.':
        if (ClassOf(head[1]) == kDigit) return Literal(head);
        head.Add(kPeriod);
        break;
      case '!': head.AddOperator(kBang, kBangEqual); break;
      case '=': head[1] == '=' ? head.Add(kEqualEqual, 2) : Separate(head, kEqual); break;
      case '+': head[1] == '+' ? head.Add(kPlusPlus, 2) : Assignable(head, kPlus); break;
      case '-': Minus(head); break;
      case '*': Assignable(head, kStar); break;
      case '%': Assignable(head, kPercent); break;
      case '^': Assignable(head, kXor); break;
      case '&': AndOrOr(head, kAnd, kAndAnd); break;
      case '|': AndOrOr(head, kOr, kOrOr); break;
      case '<': LessThan(head); break;
      case '>': GreaterThan(head); break;
      case '/': Slash(head); return head.p < stop_;
      case kUnusual: Unusual(head); return head.p < stop_;
      default: LOOPGUARD_UNREACHABLE();
    }
    return true;
  }

  // For a token that a space usually follows.
  LOOPGUARD_INLINE static void AddSpaced(Head& head, TokenKind kind, size_t size = 1) {
    head.Add(kind, size);
    if (head[0] == ' ') ++head.p;
  }

  LOOPGUARD_INLINE void Open(Head& head, TokenKind bracket) {
    templates_.EnterBracket();
    head.Add(bracket);
  }

  LOOPGUARD_INLINE void Close(Head& head, TokenKind bracket) {
    templates_.LeaveBracket();
    head.Add(bracket);
  }

  // For a token that no expression holds.
  LOOPGUARD_INLINE void Separate(Head& head, TokenKind kind, size_t size = 1) {
    templates_.EndExpression();
    AddSpaced(head, kind, size);
  }

  LOOPGUARD_INLINE void Assignable(Head& head, TokenKind plain, size_t size = 1) {
    if (head[size] == '=') return Separate(head, CompoundAssignmentOf(plain), size + 1);
    AddSpaced(head, plain, size);
  }

  LOOPGUARD_INLINE void Minus(Head& head) {
    if (head[1] == '>') return head.Add(kArrow, 2);
    head[1] == '-' ? head.Add(kMinusMinus, 2) : Assignable(head, kMinus);
  }

  LOOPGUARD_INLINE void Slash(Head& head) {
    if (head[1] != '/' && head[1] != '*') return Assignable(head, kSlash);
    head.p = head[1] == '/' ? LineComment(head.p) : BlockComment(head.p);
  }

  LOOPGUARD_INLINE void AndOrOr(Head& head, TokenKind bitwise, TokenKind logical) {
    if (head[1] != head[0]) return Assignable(head, bitwise);
    templates_.EndOperand();
    head.Add(logical, 2);
  }

  LOOPGUARD_INLINE void LessThan(Head& head) {
    if (head[1] == '<') return Assignable(head, kShiftLeft, 2);
    const TokenKind previous = head.next == out_.tokens.begin() ? kEnd : head.next[-1].kind();
    if (head[1] != '=' && (previous == kIdentifier || previous == kVar)) {
      templates_.AddCandidate(head.next);
    }
    head.AddOperator(kLess, kLessEqual);
  }

  LOOPGUARD_INLINE void GreaterThan(Head& head) {
    if (templates_.CanClose()) {
      Token& start = templates_.Close();
      start = {Lexeme(kTemplateStart), start.offset};
      return head.Add(kTemplateEnd);
    }
    head[1] == '>' ? Assignable(head, kShiftRight, 2) : head.AddOperator(kGreater, kGreaterEqual);
  }

  LOOPGUARD_INLINE bool Literal(Head& head) {
    head.Add(Lexeme(kNumber, out_.numbers.size()), 0);
    const char* const end = ScanNumber(head.p, out_.numbers.push_back({}), number_error_);
    head.p = end != nullptr ? end : Fail(head.p, number_error_);
    return end != nullptr;
  }

  // Most words are ASCII and end within sixteen bytes.
  LOOPGUARD_INLINE void Word(Head& head) {
    const size_t size = std::countr_one(LaneMask(IsAsciiWordByte(LoadBytes(head.p))));
    if (size < sizeof(ByteVector) && IsAscii(head[size])) [[likely]] {
      head.Add(symbols_.Intern({head.p, size}), size);
    } else {
      const Scanned word = LongWord(head.p);
      head.Add(word.lexeme, word.size);
    }
    if (head[0] == ' ') ++head.p;
  }

  // `start` is the start of a word, which may be long or go past ASCII.
  [[gnu::noinline]] Scanned LongWord(const char* const start) {
    const char* p = start;
    while (true) {
      const size_t run = std::countr_one(LaneMask(IsAsciiWordByte(LoadBytes(p))));
      p += run;
      if (run == sizeof(ByteVector)) continue;
      if (IsAscii(*p)) break;
      const CodePoint c = DecodeUtf8(From(p));
      if (p != start && !IsXidContinue(c.value)) break;
      out_.lines.Scan(Offset(p), Offset(p) + c.size);
      p += c.size;
    }
    const std::string_view word(start, static_cast<size_t>(p - start));
    return {symbols_.Intern(word), word.size()};
  }

  [[gnu::noinline]] const char* LineComment(const char* p) const {
    for (;; ++p) {
      p = SkipPlainText(p);
      if (*p == '\n' || *p == '\0' || LineBreakSize(From(p)) != 0) return p;
    }
  }

  [[gnu::noinline]] const char* BlockComment(const char* const start) {
    const size_t size = BlockCommentSize(From(start));
    if (size == std::string_view::npos) return Fail(start, "this comment has no end");
    const char* const p = start + size;
    out_.lines.Scan(Offset(start), Offset(p));
    return p;
  }

  // A code point past ASCII, a rare blank, or a character that starts no token.
  LOOPGUARD_INLINE void Unusual(Head& head) {
    if (StartsWord(head.p)) {
      const Scanned word = LongWord(head.p);
      head.Add(word.lexeme, word.size);
    } else {
      head.p = NoToken(head.p);
    }
  }

  [[gnu::noinline]] bool StartsWord(const char* p) const {
    return IsXidStart(DecodeUtf8(From(p)).value);
  }

  [[gnu::noinline]] const char* NoToken(const char* p) {
    if (*p == '#') return Directive(p);
    const CodePoint c = DecodeUtf8(From(p));
    const bool is_direction_mark = c.value == 0x200e || c.value == 0x200f;
    if (is_direction_mark || LineBreakSize(From(p)) != 0) {
      out_.lines.Scan(Offset(p), Offset(p) + c.size);
      return p + c.size;
    }
    if (c.value > ' ' && c.value <= '~') {
      errors_.Fail(Offset(p), "unexpected character '{}'", *p);
    } else {
      errors_.Fail(Offset(p), "unexpected character U+{:04X}", static_cast<uint32_t>(c.value));
    }
    return end_;
  }

  const char* Directive(const char* p) {
    if (const std::optional<LineDirective> line = ParseLineDirective(text_, Offset(p))) {
      return p + line->size;
    }
    size_t size = 1;
    while (ClassOf(p[size]) == kLetter) ++size;
    if (std::string_view(p, size) == "#line") {
      return Fail(p, R"(expected '#line NUMBER' or '#line NUMBER "FILE"', on a line of its own)");
    }
    errors_.Fail(Offset(p), "'{}' is not WGSL; run the preprocessor that expands it first",
                 std::string_view(p, size));
    return end_;
  }

  const std::string_view text_;
  Errors& errors_;
  Tokens out_;
  // Of the piece that is being read.
  uint32_t origin_ = 0;
  const char* stop_ = nullptr;
  const char* end_ = nullptr;
  TemplateFinder templates_;
  SymbolTable symbols_{out_.symbols};
  std::string_view number_error_;
};

}  // namespace

Tokens Lex(std::string_view text, Errors& errors) { return Lexer(text, errors).Run(); }

std::string_view SpellingAt(std::string_view text, std::span<const Token> tokens, size_t index) {
  const size_t offset = tokens[index].offset;
  text = text.substr(offset, tokens[index + 1].offset - offset);
  // No token holds a blank or a direction mark, or a slash after its start.
  size_t size = 1;
  for (; size < text.size(); ++size) {
    const std::string_view rest = text.substr(size);
    if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '/' || LineBreakSize(rest) != 0 ||
        rest.starts_with("\xE2\x80\x8E") || rest.starts_with("\xE2\x80\x8F")) {
      break;
    }
  }
  return text.substr(0, size);
}

}  // namespace loopguard::wgsl
