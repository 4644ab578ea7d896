#include "src/reader/wgsl/lexer.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace loopguard::wgsl {
namespace {

// The tokens with spaces between them. A template list has braces, and a number is `#`.
std::string ShowTokens(std::string_view text) {
  Errors errors;
  const Tokens lexed = Lex(text, errors);
  if (!errors.ok()) return fmt::format("{}: {}", errors.offset(), errors.message());
  std::string shown;
  for (const Token& token : lexed.tokens) {
    switch (token.kind()) {
      case TokenKind::kEnd: return shown;
      case TokenKind::kIdentifier: shown += lexed.symbols[token.payload()]; break;
      case TokenKind::kNumber: shown += '#'; break;
      case TokenKind::kTemplateStart: shown += '{'; break;
      case TokenKind::kTemplateEnd: shown += '}'; break;
      default: shown += TokenText(token.kind());
    }
    shown += ' ';
  }
  return "no end";
}

Number OnlyNumber(std::string_view text) {
  Errors errors;
  const Tokens lexed = Lex(text, errors);
  EXPECT_EQ(errors.message(), "") << text;
  EXPECT_EQ(lexed.tokens.size(), 2U) << text;
  return lexed.numbers.empty() ? Number() : lexed.numbers[0];
}

TEST(WgslLexer, TellsTemplateListsFromComparisons) {
  EXPECT_EQ(ShowTokens("a<b<c>>"), "a { b { c } } ");
  EXPECT_EQ(ShowTokens("a<b>=c"), "a { b } = c ");
  EXPECT_EQ(ShowTokens("a<(b>c)>"), "a { ( b > c ) } ");
  EXPECT_EQ(ShowTokens("a<b<<c>"), "a { b << c } ");
  EXPECT_EQ(ShowTokens("f(a<b,c>d)"), "f ( a { b , c } d ) ");
  EXPECT_EQ(ShowTokens("a<b||c>d"), "a < b || c > d ");
  EXPECT_EQ(ShowTokens("(a<b)>c"), "( a < b ) > c ");
  EXPECT_EQ(ShowTokens("a[b<c]>d"), "a [ b < c ] > d ");
  EXPECT_EQ(ShowTokens("a<b;c>>=d"), "a < b ; c >>= d ");
  EXPECT_EQ(ShowTokens("1<b>c"), "# < b > c ");
  EXPECT_EQ(ShowTokens("a<=b>c"), "a <= b > c ");
}

TEST(WgslLexer, SkipsBlanksAndComments) {
  EXPECT_EQ(ShowTokens("a/* /* */ // */b/**/c//"), "a b c ");
  EXPECT_EQ(ShowTokens("a\u200e\u200f\t                    b"), "a b ");
  EXPECT_EQ(ShowTokens("a /*/ b"), "2: this comment has no end");
  for (const char* line_break : {"\n", "\v", "\f", "\r", "\u0085", "\u2028", "\u2029"}) {
    EXPECT_EQ(ShowTokens(fmt::format("a // é\tx{0}b{0}c", line_break)), "a b c ");
  }
}

TEST(WgslLexer, ReadsWordsOfAnyLengthAndScript) {
  EXPECT_EQ(ShowTokens("Δé 変数1 _\u0301 𝓍"), "Δé 変数1 _\u0301 𝓍 ");
  EXPECT_EQ(ShowTokens("\u0301a"), "0: unexpected character U+0301");
  EXPECT_EQ(ShowTokens("a😀"), "1: unexpected character U+1F600");
  EXPECT_EQ(ShowTokens("azAZ09_@a[a{a/a:a`"), "17: unexpected character '`'");
  for (size_t size = 1; size < 40; ++size) {
    const std::string word(size, 'q');
    EXPECT_EQ(ShowTokens(fmt::format("{0}+{0}é.{0}", word)),
              fmt::format("{0} + {0}é . {0} ", word));
  }
}

TEST(WgslLexer, TellsAKnownWordFromOneThatItStarts) {
  EXPECT_EQ(ShowTokens("aé aé\u2028aé\u200eaéé a"), "aé aé aé aéé a ");
  EXPECT_EQ(ShowTokens("aé aé😀"), "7: unexpected character U+1F600");
  EXPECT_EQ(ShowTokens("abcdefghijklmno abcdefghijklmnop abcdefghijklmnopq abcdefghijklmnop"),
            "abcdefghijklmno abcdefghijklmnop abcdefghijklmnopq abcdefghijklmnop ");
}

// The start of a text is read in place, and its end from a copy.
TEST(WgslLexer, ReadsTheSameWhereverTheCopyStarts) {
  const std::string text =
      "a<b\n>/*\n/*/ */\n**/c//\n\n                  1.5 é\r\nabcdefghijklmnopqrstuvwxyz\n-";
  for (size_t spaces = 0; spaces < 300; ++spaces) {
    const std::string padded = text + std::string(spaces, ' ');
    const std::vector<char> exact(padded.begin(), padded.end());  // No null byte follows it.
    EXPECT_EQ(ShowTokens({exact.data(), exact.size()}),
              "a { b } c # é abcdefghijklmnopqrstuvwxyz - ");
    const std::string rest = "\nb" + std::string(spaces, ' ');
    EXPECT_EQ(ShowTokens("a /*" + rest), "2: this comment has no end");
    EXPECT_EQ(ShowTokens("a 01" + rest), "2: an integer literal cannot start with 0");
    EXPECT_EQ(ShowTokens("a $" + rest), "2: unexpected character '$'");
  }
}

TEST(WgslLexer, HasRoomForATokenInEveryByte) {
  Errors errors;
  EXPECT_EQ(Lex(std::string(1000, ';'), errors).tokens.size(), 1001U);
}

TEST(WgslLexer, FindsTheLineAndColumnOfEachToken) {
  constexpr std::string_view kPieces[] = {
      "a",     "aé",     "変数",    ";",      " ",
      "\t",    "\n",     "\r",      "\r\n",   "\v",
      "\f",    "\u0085", "\u2028",  "\u200e", "/* é\r\n é, and more than sixteen bytes\n é */",
      "//é\n", "//é\r",  "//\u2029"};
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text = round % 2 == 0 ? "" : "\uFEFF";
    for (int n = 0; n < 40; ++n) text += kPieces[random() % std::size(kPieces)];
    Errors errors;
    const Tokens lexed = Lex(text, errors);
    ASSERT_EQ(errors.message(), "");
    LineMap found(lexed.lines);
    LineMap scanned(text);
    for (const Token& token : lexed.tokens) {
      ASSERT_EQ(found.At(token.offset).line, scanned.At(token.offset).line) << text;
      ASSERT_EQ(found.At(token.offset).column, scanned.At(token.offset).column) << text;
    }
  }
}

TEST(WgslLexer, GivesEqualWordsOneSymbol) {
  constexpr uint32_t kWords = 3000;
  std::string text;
  for (uint32_t n = 0; n < 2 * kWords; ++n) {
    text += fmt::format("w{}{} ", std::string(n % 20, '_'), n % kWords);
  }
  Errors errors;
  const Tokens lexed = Lex(text, errors);
  ASSERT_EQ(lexed.symbols.size(), 1 + kWords);
  for (uint32_t n = 0; n < 2 * kWords; ++n) ASSERT_EQ(lexed.tokens[n].payload(), 1 + (n % kWords));
}

TEST(WgslLexer, ReadsEachFormOfNumber) {
  using enum Number::Type;
  const auto expect = [](std::string_view text, Number::Type type, auto value) {
    EXPECT_EQ(OnlyNumber(text).type, type) << text;
    EXPECT_EQ(OnlyNumber(text).bits, std::bit_cast<uint64_t>(value)) << text;
  };
  expect("0", kAbstractInt, int64_t{0});
  expect("12i", kI32, int64_t{12});
  expect("0XfFu", kU32, int64_t{255});
  expect("0x1f", kAbstractInt, int64_t{31});
  expect("9223372036854775807", kAbstractInt, INT64_MAX);
  expect("1.", kAbstractFloat, 1.0);
  expect(".25h", kF16, 0.25);
  expect("3f", kF32, 3.0);
  expect("1E+2f", kF32, 100.0);
  expect("1e-400", kAbstractFloat, 0.0);
  expect("0x.8p-1h", kF16, 0.25);
  expect("0x1.f", kAbstractFloat, 1.9375);
  EXPECT_EQ(ShowTokens("1e 0x 1.5u 1ux"), "# e # x # u # x ");
}

TEST(WgslLexer, RoundsDecimalsAsTheCLibraryDoes) {
  std::mt19937_64 random(1);
  for (int n = 0; n < 5000; ++n) {
    std::string text = std::to_string(random());
    text.resize(1 + (random() % text.size()));
    text.insert(random() % (text.size() + 1), ".");
    ASSERT_EQ(OnlyNumber(text).real(), std::strtod(text.c_str(), nullptr)) << text;
  }
}

}  // namespace
}  // namespace loopguard::wgsl
