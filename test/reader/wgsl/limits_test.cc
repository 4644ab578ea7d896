// Long and deep shaders, read on a small stack. Quadratic work would not finish at these sizes.
#include "src/reader/wgsl/limits.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <string>
#include <string_view>
#include <utility>

#include "test/reader/wgsl/verdict.h"

namespace loopguard::test {
namespace {

constexpr size_t kLongChain = 100'000;
constexpr size_t kDeepGraph = 10'000;

// Gives the verdict without its position.
std::string OnSmallStack(std::string text) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{512} << 10);
  const auto read = [](void* argument) -> void* {
    std::string& shared = *static_cast<std::string*>(argument);
    shared = ReaderVerdict(shared);
    return nullptr;
  };
  pthread_t thread;
  const bool ran =
      pthread_create(&thread, &attributes, read, &text) == 0 && pthread_join(thread, nullptr) == 0;
  pthread_attr_destroy(&attributes);
  if (!ran) return "no thread";
  return text == "ok" ? text : text.substr(text.find(' ') + 1);
}

// `count` copies of `pattern`, in which {0} is the copy's index and {1} is the next.
std::string Repeat(std::string_view pattern, size_t count) {
  std::string text;
  for (size_t n = 0; n < count; ++n) text += fmt::format(fmt::runtime(pattern), n, n + 1);
  return text;
}

std::string InBody(std::string_view body) {
  return fmt::format("fn f(b: bool, m: vec2i) {{ var x = 0; {} }}", body);
}

TEST(WgslLimits, ChainsDoNotNest) {
  for (const char* link : {" + x", " * 1", " ^ 2"}) {
    EXPECT_EQ(OnSmallStack(InBody(fmt::format("x = 1{};", Repeat(link, kLongChain)))), "ok");
  }
  EXPECT_EQ(OnSmallStack(InBody(fmt::format("_ = b{};", Repeat(" && b", kLongChain)))), "ok");
  EXPECT_EQ(OnSmallStack(InBody(fmt::format("_ = m{};", Repeat(".yx", kLongChain)))), "ok");
  EXPECT_EQ(OnSmallStack(InBody(Repeat("if b {{}} else ", kLongChain) + "{}")), "ok");
}

TEST(WgslLimits, ListsMayBeLong) {
  EXPECT_EQ(OnSmallStack(InBody(Repeat("while b {{}}", kLongChain))), "ok");
  EXPECT_EQ(OnSmallStack(InBody(
                fmt::format("switch x {{ {} default {{}} }}", Repeat("case {} {{}}", kLongChain)))),
            "ok");
  EXPECT_EQ(
      OnSmallStack(fmt::format("struct S {{ {} }} fn f(s: S) {{ {} }}",
                               Repeat("m{}: u32,", kLongChain), Repeat("_ = s.m{};", kLongChain))),
      "ok");
  EXPECT_EQ(OnSmallStack(fmt::format("const a = array({}); fn f(i: u32) {{ {} }}",
                                     Repeat("{},", kLongChain), Repeat("_ = a[i];", kLongChain))),
            "ok");
}

TEST(WgslLimits, GraphsMayBeDeepOrDiamonds) {
  EXPECT_EQ(OnSmallStack(Repeat("const c{0} = c{1} | c{1};", kDeepGraph) + "const c10000 = 1;"),
            "ok");
  const std::string calls =
      Repeat("fn f{0}(p: ptr<private, i32>) {{ f{1}(p); f{1}(p); }}", kDeepGraph) +
      "var<private> v: i32; var<private> w: i32;";
  const std::string last = "fn f10000(p: ptr<private, i32>) { *p = w; }";
  EXPECT_EQ(OnSmallStack(calls + last + "fn g() { f0(&v); }"), "ok");
  EXPECT_EQ(OnSmallStack(calls + last + "fn g() { return; f0(&v); }"), "ok");
  EXPECT_EQ(OnSmallStack(calls + last + "fn g() { f0(&w); }"),
            "this call reaches 'w' in two ways, and one of them writes");
  EXPECT_EQ(OnSmallStack(calls + "fn f10000(p: ptr<private, i32>) { f0(p); }"),
            "'f0' is recursive, which WGSL forbids");
}

TEST(WgslLimits, LargeConstantsStaySmall) {
  EXPECT_EQ(OnSmallStack("const a = array<u32, 1000000000>(); const_assert a[999999999] == 0;"),
            "ok");
  const std::string_view diamond = "struct S{0} {{ a: S{1}, b: S{1} }}";
  EXPECT_EQ(OnSmallStack(Repeat(diamond, 29) + "alias S29 = u32; const z = S0();"), "ok");
  EXPECT_EQ(OnSmallStack(Repeat(diamond, 30) + "alias S30 = u32;"),
            "this type reaches the size limit of 4 GiB");
  EXPECT_EQ(
      OnSmallStack(Repeat("const a{0} = array(a{1}, b{1}); const b{0} = array(b{1}, a{1});", 28) +
                   "const a28 = 1; const b28 = 2; var<private> v = a0;"),
      "ok");
}

TEST(WgslLimits, AnArrayIsConvertedOnceForAllThatHoldIt) {
  std::string text = fmt::format("const a = array({}); const b = array({}); fn f() {{",
                                 Repeat("{0},", kDeepGraph), Repeat("{1},", kDeepGraph));
  for (size_t mix = 0; mix < kDeepGraph; ++mix) {
    text += "{ let c = array(";
    for (size_t rest = mix; rest != 0; rest /= 2) text += rest % 2 == 0 ? "a," : "b,";
    text += "a); }";
  }
  EXPECT_EQ(OnSmallStack(text + "}"), "ok");
  EXPECT_EQ(OnSmallStack(Repeat("const a{0} = array(a{1});", wgsl::kMaxTypeDepth) +
                         "const a300 = 1; var<private> v = a0;"),
            "ok");
}

TEST(WgslLimits, BlocksAndExpressionsNestUpToTheirLimits) {
  const std::pair<const char*, const char*> blocks[] = {
      {"{{", "}}"},
      {"if b {{", "}}"},
      {"for (; b;) {{", "}}"},
      {"loop {{ continuing {{", "break if b; }} }}"},
      {"@diagnostic(off, a) switch x @diagnostic(off, a) {{ default {{", "}} }}"}};
  const std::pair<const char*, const char*> expressions[] = {
      {"(", ")"}, {"~", ""}, {"abs(", ")"}, {"m[", "]"}, {"i32(b || x < x + x * ", ")"}};
  for (size_t n = 0; n < std::size(blocks); ++n) {
    const size_t blocks_per_level = std::string_view(blocks[n].first).starts_with("loop") ? 2 : 1;
    const size_t levels = (wgsl::kMaxBlockDepth - 1) / blocks_per_level;
    const auto nest = [&](size_t block_levels, size_t expression_levels) {
      return OnSmallStack(
          InBody(fmt::format("{} x = {}x{}; {}", Repeat(blocks[n].first, block_levels),
                             Repeat(expressions[n].first, expression_levels),
                             Repeat(expressions[n].second, expression_levels),
                             Repeat(blocks[n].second, block_levels))));
    };
    EXPECT_EQ(nest(levels, wgsl::kMaxExpressionDepth), "ok") << n;
    EXPECT_EQ(nest(levels + 1, 1), "blocks nest deeper than the limit of 300") << n;
    EXPECT_EQ(nest(1, wgsl::kMaxExpressionDepth + 1),
              "expressions nest deeper than the limit of 300")
        << n;
  }
}

TEST(WgslLimits, TypesNestUpToTheirLimit) {
  const auto nest = [](size_t depth) {
    return OnSmallStack(fmt::format("{} alias A{} = u32; var<private> v = A0();",
                                    Repeat("alias A{0} = array<A{1}, 1>;", depth), depth));
  };
  EXPECT_EQ(nest(wgsl::kMaxTypeDepth), "ok");
  EXPECT_EQ(nest(wgsl::kMaxTypeDepth + 1), "types nest deeper than the limit of 300");
  EXPECT_EQ(OnSmallStack(Repeat("const a{0} = array(a{1});", kDeepGraph) + "const a10000 = 1;"),
            "types nest deeper than the limit of 300");
  EXPECT_EQ(OnSmallStack(fmt::format("alias A = {}u32{};", Repeat("array<", kLongChain),
                                     Repeat(",1>", kLongChain))),
            "expressions nest deeper than the limit of 300");
}

TEST(WgslLimits, VariablesPassedByPointerHaveALimit) {
  const auto pass = [](size_t count, std::string_view callee_reads) {
    return OnSmallStack(fmt::format("{} fn g(p: ptr<private, i32>) {{ *p = {}; }} fn f() {{ {} }}",
                                    Repeat("var<private> v{}: i32;", count), callee_reads,
                                    Repeat("g(&v{});", count)));
  };
  EXPECT_EQ(pass(200, "v199"), "this call reaches 'v199' in two ways, and one of them writes");
  EXPECT_EQ(pass(wgsl::kMaxPassedGlobals, "1"), "ok");
  EXPECT_EQ(pass(wgsl::kMaxPassedGlobals + 1, "1"),
            "more module variables are passed by pointer than the limit of 16384");
}

TEST(WgslLimits, TheNumberOfBlocksHasALimit) {
  std::string chain = "_ = b";
  for (size_t n = 0; n <= wgsl::kMaxBlocks / 2; ++n) chain += "&&b";
  EXPECT_EQ(OnSmallStack(InBody(chain + ";")),
            "the shader has more blocks of IR than the limit of 1000000");
}

TEST(WgslLimits, TheNumberOfLoopsHasALimit) {
  std::string loops;
  for (size_t n = 0; n < wgsl::kMaxLoops; ++n) loops += "loop { break; }";
  EXPECT_EQ(OnSmallStack(InBody(loops)), "ok");
  EXPECT_EQ(OnSmallStack(InBody(loops + "loop { break; }")),
            "the shader has more loops than the limit of 131072");
}

TEST(WgslLimits, TheSourceHasALimit) {
  std::string text = "//";
  text.resize(kMaxSourceBytes, 'x');
  EXPECT_EQ(OnSmallStack(text), "ok");
  EXPECT_EQ(OnSmallStack(text + "x"), "the input is larger than the limit of 16 MiB");
}

}  // namespace
}  // namespace loopguard::test
