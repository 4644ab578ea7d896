#include "src/reader/wgsl/reader.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "loopguard/formats.h"
#include "test/reader/wgsl/verdict.h"

namespace loopguard::test {
namespace {

using std::string_view_literals::operator""sv;

// The position of each instruction with this operation, as "line:column".
std::vector<std::string> PositionsOf(std::string_view text, Op op) {
  const absl::StatusOr<Module> module = ReadWgsl({"test.wgsl", text});
  if (!module.ok()) return {module.status().ToString()};
  std::vector<std::string> positions;
  for (const InstId inst : IdRange<InstId>(1, module->inst_bound())) {
    const SourcePosition at = module->position(inst);
    if (module->op(inst) == op) positions.push_back(fmt::format("{}:{}", at.line, at.column));
  }
  return positions;
}

TEST(WgslReader, PutsALoopAtItsKeywordAndOtherCodeAtItsStatement) {
  constexpr std::string_view kText =
      "fn f() {\n"
      "  var é = 0; @diagnostic(off, derivative_uniformity) while é < 2 {\n"
      "\tfor (var i = 0;\n"
      "  i < 2; i++) { é++; }\n"
      "  }\n"
      "  /* 😀 */ loop { break; }\n"
      "}";
  using Positions = std::vector<std::string>;
  EXPECT_EQ(PositionsOf(kText, Op::kLoop), (Positions{"2:54", "3:2", "6:11"}));
  EXPECT_EQ(PositionsOf(kText, Op::kStore), (Positions{"4:17", "4:10"}));
}

TEST(WgslReader, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(ReaderVerdict(""), "ok");
  EXPECT_EQ(ReaderVerdict("\xEF\xBB\xBF"), "ok");
  EXPECT_EQ(ReaderVerdict("\xEF\xBB\xBF// A\r\nfn f() {\r\n}\r\n// No final newline"), "ok");
  EXPECT_EQ(ReaderVerdict("\xEF\xBB\xBF"
                          "const a = b;"),
            "1:11: unknown name 'b'");
  EXPECT_EQ(ReaderVerdict("// A\r\n\r\nconst é =\r\n  b;"), "4:3: unknown name 'b'");
  EXPECT_EQ(ReaderVerdict("// A\r\rconst é = b;"), "3:11: unknown name 'b'");
}

TEST(WgslReader, ShowsTheSourceLine) {
  EXPECT_EQ(ReadWgsl({"a.wgsl", "fn f() {\n  let a = b;\n}"}).status().message(),
            "a.wgsl:2:11: error: unknown name 'b'\n  let a = b;\n          ^");
}

TEST(WgslReader, NamesTheCauseWhenTheTextIsNotWgsl) {
  const auto names = [](std::string_view text, std::string_view cause) {
    const std::string message = ReadModule({"a.wgsl", text}, Language::kWgsl).status().ToString();
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  };
  names(
      "\xFF\xFE"
      "f\0n\0"sv,
      "UTF-16");
  names("f\0n\0"sv, "UTF-16");
  names("// caf\xE9\n", "invalid UTF-8");
  names("; SPIR-V\nOpCapability Shader\n", "SPIR-V assembly");
  names("#version 450\nvoid main() {}\n", "GLSL");
  names("fn f() {}\n#import a::b\n", "2:1: error: '#import' is not WGSL; run the preprocessor");
}

TEST(WgslReader, SurvivesEveryTruncation) {
  constexpr std::string_view kText = R"(
enable f16; diagnostic(off, a.b);
struct S { @size(16) a: array<vec2<f16>, 2>, }
@group(0) @binding(0) var<storage, read_write> s: S; /* c */
@compute @workgroup_size(1, 2) fn f(@builtin(local_invocation_index) i: u32) {
  for (var j = 0u; j < i && !(j >= 0x1u); j++) { s.a[j].x *= -1.5e1h; }
  loop { switch i { case 1, default: { break; } } continuing { break if true; } }
  if i > 1 { return; } else if i > 0 { _ = &s; } else { while false { continue; } }
})";
  ASSERT_EQ(ReaderVerdict(kText), "ok");
  for (size_t size = kText.find("@compute") + 1; size < kText.size(); ++size) {
    EXPECT_EQ(ReadWgsl({"a", std::string(kText.substr(0, size))}).status().code(),
              absl::StatusCode::kInvalidArgument)
        << size;
  }
}

}  // namespace
}  // namespace loopguard::test
