#include <gtest/gtest.h>

#include <string>

#include "src/support/escape.h"
#include "src/support/line_map.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"
#include "src/support/utf8.h"

namespace loopguard {
namespace {

// The error at the `@` of `text`.
std::string ErrorAtMark(const std::string& text) {
  return std::string(MessageOf(SourceError({"a.wgsl", text}, text.find('@'), "bad")));
}

TEST(SourceError, ShowsTheLineAndACaret) {
  EXPECT_EQ(ErrorAtMark("one\n\té @x\nthree"), "a.wgsl:2:4: error: bad\n é @x\n   ^");
}

TEST(SourceError, ByteOrderMarkAndCarriageReturnsTakeNoRoom) {
  EXPECT_EQ(ErrorAtMark("\xEF\xBB\xBFx @\r\n"), "a.wgsl:1:3: error: bad\nx @\n  ^");
  EXPECT_EQ(ErrorAtMark("a\r\n\r\nb@\r\nc"), "a.wgsl:3:2: error: bad\nb@\n ^");
}

TEST(SourceError, PointsAtTheEndOfTheInput) {
  EXPECT_EQ(ErrorAtMark(""), "a.wgsl:1:1: error: bad\n\n^");
  EXPECT_EQ(ErrorAtMark("ab"), "a.wgsl:1:3: error: bad\nab\n  ^");
}

TEST(SourceError, ClipsLongLines) {
  const std::string side(5000, 'x');
  EXPECT_EQ(ErrorAtMark(side + "@" + side), "a.wgsl:1:5001: error: bad\n..." + side.substr(0, 100) +
                                                "@" + side.substr(0, 99) + "...\n" +
                                                std::string(103, ' ') + "^");
}

TEST(SourceError, CarriesItsParts) {
  const Diagnostic diagnostic = GetDiagnostic(SourceError({"a", "x\nyz"}, 3, "no '\x1b'"));
  EXPECT_EQ(diagnostic.line, 2U);
  EXPECT_EQ(diagnostic.column, 2U);
  EXPECT_EQ(diagnostic.message, "no '\\x1b'");
}

TEST(SourceError, InFileNamesTheFileOnceAndKeepsTheCode) {
  const absl::Status status = InFile({"a", ""}, InFile({"a", ""}, absl::InternalError("x\ny")));
  EXPECT_EQ(status, InFile({"a", ""}, absl::InternalError("x\ny")));
  EXPECT_EQ(status.code(), absl::StatusCode::kInternal);
  EXPECT_EQ(status.message(), "a: error: x\ny");
  EXPECT_EQ(GetDiagnostic(status).line, 0U);
}

TEST(SourceError, InFileShowsTheLineOfAPosition) {
  EXPECT_EQ(InFile({"a", "\xEF\xBB\xBFx\r\néé@"}, ErrorAt(2, 3, "bad")).message(),
            "a:2:3: error: bad\néé@\n  ^");
  EXPECT_EQ(InFile({"a", "\xFF binary"}, ErrorAt(1, 3, "bad")).message(), "a:1:3: error: bad");
}

TEST(LineMap, EveryLineBreakCountsOnceAtEveryAlignment) {
  for (const char* line_break : {"\n", "\v", "\f", "\r", "\r\n", "\u0085", "\u2028", "\u2029"}) {
    for (size_t padding = 250; padding < 260; ++padding) {
      const std::string text =
          std::string(padding, ' ') + line_break + std::string(600, ' ') + "é@";
      LineMap map(text);
      EXPECT_EQ(map.At(text.find('@')).line, 2U);
      EXPECT_EQ(map.At(text.find('@')).column, 602U);
      EXPECT_EQ(map.At(padding).column, padding + 1);
    }
  }
}

TEST(Utf8, FindsIllFormedSequences) {
  const std::string prefix = std::string(70, 'a') + "é€😀";
  EXPECT_EQ(FindInvalidUtf8(prefix), std::string::npos);
  for (const char* bad : {"\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_EQ(FindInvalidUtf8(prefix + bad), prefix.size());
    EXPECT_EQ(FindInvalidUtf8(prefix + bad + prefix), prefix.size());
  }
}

TEST(Escape, KeepsNamesText) {
  EXPECT_EQ(EscapeForTerminal("é\x1b[2J\n\xE2\x80\xAE\xFF"), "é\\x1b[2J\\x0a\\u202e\\xff");
  EXPECT_EQ(JsonString("é\"\\\n\xFF"), R"("é\"\\\u000a\ufffd")");
}

}  // namespace
}  // namespace loopguard
