#include "src/reader/wgsl/lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/inlining.h"
#include "src/reader/wgsl/number.h"
#include "src/reader/wgsl/symbol_table.h"
#include "src/reader/wgsl/token.h"
#include "src/support/byte_vector.h"
#include "src/support/line_map.h"
#include "src/support/utf8.h"
#include "src/support/wgsl_words.h"

namespace loopguard::wgsl {
namespace {

// Punctuation is its own class, and these stand for all of theirs. One jump table, with no range
// check, then covers the start of every token.
constexpr char kBlank = ' ', kDigit = '0', kLetter = 'a', kUnusual = '$', kEndOfText = '\0';

constexpr std::array<char, 256> kCharClasses = [] {
  std::array<char, 256> table{};
  table.fill(kUnusual);
  table[0] = kEndOfText;
  for (const char c : std::string_view("()[]{};:,@~.!=+-*%^&|<>/"))
    table[static_cast<unsigned char>(c)] = c;
  for (const unsigned char c : {' ', '\t', '\n', '\r'}) table[c] = kBlank;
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

// How many ASCII letters, digits and underscores `bytes` starts with.
size_t CountWordBytes(ByteVector bytes) {
  return std::countr_one(
      LaneMask(InRange(bytes | 0x20, 'a', 'z') | InRange(bytes, '0', '9') | (bytes == '_')));
}

// Finds template lists as the specification's "template list discovery" does: a `<` after a name
// is a candidate, which the next `>` at its depth closes unless the expression ends first.
class TemplateFinder {
 public:
  void AddCandidate(size_t token) { pending_.push_back({static_cast<uint32_t>(token), depth_}); }
  bool CanClose() const { return !pending_.empty() && pending_.back().depth == depth_; }

  // Returns the token that opens the list.
  size_t Close() {
    const size_t token = pending_.back().token;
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
    uint32_t token;
    int32_t depth;
  };

  FlatArray<Candidate> pending_;
  int32_t depth_ = 0;
};

// Each scanning function takes the start of what it reads and returns the end. After an error
// that is the end of the text.
class Lexer {
 public:
  Lexer(std::string_view text, Errors& errors) : text_(text), errors_(errors) {
    out_.text = std::make_unique_for_overwrite<char[]>(text.size() + kPadding);
    std::fill_n(std::copy(text.begin(), text.end(), out_.text.get()), kPadding, '\0');
    out_.tokens.reserve((text.size() / 2) + 1);
    out_.numbers.reserve((text.size() / 8) + 1);
  }

  Tokens Run() && {
    const char* p = out_.text.get() + ContentStart(text_);
    while (true) {
      if (*p == ' ') ++p;
      const char char_class = ClassOf(*p);
      if (char_class == kEndOfText) break;
      p = NextToken(char_class, p);
    }
    out_.tokens.push_back({kEnd, static_cast<uint32_t>(text_.size()), 0});
    return std::move(out_);
  }

 private:
  using enum TokenKind;

  // Null bytes after the text let every scan look ahead without a bounds check.
  static constexpr size_t kPadding = sizeof(ByteVector) + 1;

  uint32_t Offset(const char* p) const { return static_cast<uint32_t>(p - out_.text.get()); }
  const char* End() const { return out_.text.get() + text_.size(); }
  std::string_view From(const char* p) const { return text_.substr(Offset(p)); }

  [[gnu::noinline]] const char* Fail(const char* p, std::string_view message) {
    errors_.Fail(Offset(p), "{}", message);
    return End();
  }

  LOOPGUARD_INLINE const char* Add(TokenKind kind, const char* p, size_t size = 1,
                                   uint32_t payload = 0) {
    out_.tokens.push_back({kind, Offset(p), payload});
    return p + size;
  }

  // An operator of `size` bytes, which is `with_equal` if `=` follows.
  LOOPGUARD_INLINE const char* AddOperator(TokenKind plain, TokenKind with_equal, const char* p,
                                           size_t size = 1) {
    return p[size] == '=' ? Add(with_equal, p, size + 1) : Add(plain, p, size);
  }

  LOOPGUARD_INLINE const char* AddAssignable(TokenKind plain, const char* p, size_t size = 1) {
    if (p[size] == '=') templates_.EndExpression();
    return AddOperator(plain, CompoundAssignmentOf(plain), p, size);
  }

  LOOPGUARD_INLINE const char* NextToken(char char_class, const char* p) {
    switch (char_class) {
      case kLetter: return Word(p);
      case kDigit: return Literal(p);
      case kBlank: return p + 1 + std::countr_one(LaneMask(LoadBytes(p + 1) == ' '));
      case '(': templates_.EnterBracket(); return Add(kLeftParen, p);
      case '[': templates_.EnterBracket(); return Add(kLeftBracket, p);
      case ')': templates_.LeaveBracket(); return Add(kRightParen, p);
      case ']': templates_.LeaveBracket(); return Add(kRightBracket, p);
      case '{': templates_.EndExpression(); return Add(kLeftBrace, p);
      case ';': templates_.EndExpression(); return Add(kSemicolon, p);
      case ':': templates_.EndExpression(); return Add(kColon, p);
      case '}': return Add(kRightBrace, p);
      case ',': return Add(kComma, p);
      case '@': return Add(kAt, p);
      case '~': return Add(kTilde, p);
      case '.': return ClassOf(p[1]) == kDigit ? Literal(p) : Add(kPeriod, p);
      case '!': return AddOperator(kBang, kBangEqual, p);
      case '=':
        if (p[1] != '=') templates_.EndExpression();
        return AddOperator(kEqual, kEqualEqual, p);
      case '+': return p[1] == '+' ? Add(kPlusPlus, p, 2) : AddAssignable(kPlus, p);
      case '-':
        if (p[1] == '>') return Add(kArrow, p, 2);
        return p[1] == '-' ? Add(kMinusMinus, p, 2) : AddAssignable(kMinus, p);
      case '*': return AddAssignable(kStar, p);
      case '%': return AddAssignable(kPercent, p);
      case '^': return AddAssignable(kXor, p);
      case '&': return AndOrOr(kAnd, kAndAnd, p);
      case '|': return AndOrOr(kOr, kOrOr, p);
      case '<': return LessThan(p);
      case '>': return GreaterThan(p);
      case '/':
        if (p[1] == '/') return LineComment(p);
        return p[1] == '*' ? BlockComment(p) : AddAssignable(kSlash, p);
      case kUnusual: return Unusual(p);
      default: __builtin_unreachable();
    }
  }

  LOOPGUARD_INLINE const char* AndOrOr(TokenKind bitwise, TokenKind logical, const char* p) {
    if (p[1] != p[0]) return AddAssignable(bitwise, p);
    templates_.EndOperand();
    return Add(logical, p, 2);
  }

  LOOPGUARD_INLINE const char* LessThan(const char* p) {
    if (p[1] == '<') return AddAssignable(kShiftLeft, p, 2);
    const TokenKind previous = out_.tokens.empty() ? kEnd : out_.tokens.back().kind;
    if (p[1] != '=' && (previous == kIdentifier || previous == kVar)) {
      templates_.AddCandidate(out_.tokens.size());
    }
    return AddOperator(kLess, kLessEqual, p);
  }

  LOOPGUARD_INLINE const char* GreaterThan(const char* p) {
    if (templates_.CanClose()) {
      out_.tokens[templates_.Close()].kind = kTemplateStart;
      return Add(kTemplateEnd, p);
    }
    return p[1] == '>' ? AddAssignable(kShiftRight, p, 2) : AddOperator(kGreater, kGreaterEqual, p);
  }

  LOOPGUARD_INLINE const char* Literal(const char* p) {
    Add(kNumber, p, 0, out_.numbers.size());
    const char* const end = ScanNumber(p, out_.numbers.push_back({}), number_error_);
    return end != nullptr ? end : Fail(p, number_error_);
  }

  LOOPGUARD_INLINE const char* Word(const char* p) {
    const ByteVector bytes = LoadBytes(p);
    const size_t size = CountWordBytes(bytes);
    if (size == sizeof bytes || !IsAscii(p[size])) return LongWord(p, p + size);
    const auto& entry = symbols_.InternShort({p, size}, bytes);
    return Add(entry.kind, p, size, entry.symbol);
  }

  // A word that may be long or go past ASCII. It runs at least up to `p`.
  [[gnu::noinline]] const char* LongWord(const char* start, const char* p) {
    while (true) {
      while (ClassOf(*p) == kLetter || ClassOf(*p) == kDigit) ++p;
      if (IsAscii(*p)) break;
      const CodePoint c = DecodeUtf8(From(p));
      if (!IsXidContinue(c.value)) break;
      p += c.size;
    }
    const std::string_view word(start, static_cast<size_t>(p - start));
    const auto& entry = word.size() < sizeof(ByteVector)
                            ? symbols_.InternShort(word, LoadBytes(start))
                            : symbols_.InternLong(word);
    return Add(entry.kind, start, word.size(), entry.symbol);
  }

  const char* LineComment(const char* p) const {
    for (;; ++p) {
      p = SkipPlainText(p);
      if (*p == '\n' || *p == '\0' || LineBreakSize(From(p)) != 0) return p;
    }
  }

  [[gnu::noinline]] const char* BlockComment(const char* const start) {
    size_t depth = 0;
    const char* p = start;
    do {
      p += std::strcspn(p, "/*");
      if (*p == '\0') return Fail(start, "this comment has no end");
      if (p[0] == '/' && p[1] == '*') {
        ++depth;
        ++p;
      } else if (p[0] == '*' && p[1] == '/') {
        --depth;
        ++p;
      }
      ++p;
    } while (depth > 0);
    return p;
  }

  // A code point past ASCII, a rare blank, or a character that starts no token.
  [[gnu::noinline]] const char* Unusual(const char* p) {
    if (*p == '#') return Directive(p);
    const CodePoint c = DecodeUtf8(From(p));
    const bool is_direction_mark = c.value == 0x200e || c.value == 0x200f;
    if (is_direction_mark || LineBreakSize(From(p)) != 0) return p + c.size;
    if (IsXidStart(c.value)) return LongWord(p, p + c.size);
    if (c.value > ' ' && c.value <= '~') {
      errors_.Fail(Offset(p), "unexpected character '{}'", *p);
    } else {
      errors_.Fail(Offset(p), "unexpected character U+{:04X}", static_cast<uint32_t>(c.value));
    }
    return End();
  }

  const char* Directive(const char* p) {
    size_t size = 1;
    while (ClassOf(p[size]) == kLetter) ++size;
    errors_.Fail(Offset(p), "'{}' is not WGSL; run the preprocessor that expands it first",
                 std::string_view(p, size));
    return End();
  }

  const std::string_view text_;
  Errors& errors_;
  Tokens out_;
  TemplateFinder templates_;
  SymbolTable symbols_{out_.symbols};
  std::string_view number_error_;
};

}  // namespace

Tokens Lex(std::string_view text, Errors& errors) { return Lexer(text, errors).Run(); }

}  // namespace loopguard::wgsl
