// What fixtures cannot show: the binding map, SPIR-V as output and as input, and the limits.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <vector>

#include "loopguard/loopguard.h"
#include "src/spirv/words.h"
#include "src/transform/lower/passes.h"
#include "test/harness/read_back.h"

namespace loopguard {
namespace {

absl::StatusOr<Hardened> HardenTo(Language to, std::string_view text, WriteOptions writer = {},
                                  Language from = Language::kWgsl) {
  absl::StatusOr<Hardened> hardened =
      Harden({"shader", text}, {.from = from, .to = to, .writer = std::move(writer)});
  if (hardened.ok() && to == Language::kSpirv) {
    const Dialect source = from == Language::kSpirv ? Dialect::kSpirv : Dialect::kWgsl;
    EXPECT_EQ(test::ReadHardened(hardened->output, to, source).status(), absl::OkStatus());
  }
  return hardened;
}

// The output, or else the error.
std::string Outcome(const absl::StatusOr<Hardened>& hardened) {
  return hardened.ok() ? hardened->output : GetDiagnostic(hardened.status()).message;
}

#define EXPECT_HAS(text, part) EXPECT_NE(std::string(text).find(part), std::string::npos) << (text)

std::string Places(const absl::StatusOr<Hardened>& hardened) {
  if (!hardened.ok()) return Outcome(hardened);
  std::string text;
  for (const Resource& resource : hardened->resources) {
    text += fmt::format("{}={}:{} ", resource.name, resource.place.slot, resource.place.space);
  }
  return text;
}

// `line` for each n from 1 to `count`, with n for {0} and n - 1 for {1}.
std::string Repeat(int count, std::string_view line) {
  std::string text;
  for (int n = 1; n <= count; ++n) text += fmt::format(fmt::runtime(line), n, n - 1);
  return text;
}

std::string Compute(std::string_view declarations, std::string_view body) {
  return fmt::format(
      "@group(0) @binding(0) var<storage, read_write> o: array<u32, 4>;\n{}\n"
      "@compute @workgroup_size(1) fn main() {{ {} }}",
      declarations, body);
}

constexpr std::string_view kResources = R"(
  @group(1) @binding(0) var<storage, read_write> out: array<f32>;
  @group(0) @binding(7) var<storage> table: f32;
  @group(0) @binding(0) var<uniform> scale: f32;
  @group(0) @binding(1) var<uniform> unused: f32;
  @group(2) @binding(3) var picture: texture_2d<f32>;
  @group(2) @binding(4) var nearest: sampler;
  var<immediate> bias: f32;
  @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
    out[count.x] = table * scale + bias + textureSampleLevel(picture, nearest, vec2f(), 0).x;
  }
  @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index));
  })";

TEST(Bindings, MslCountsUpInEachTable) {
  const auto hardened = HardenTo(Language::kMsl, kResources);
  EXPECT_EQ(Places(hardened),
            "scale=0:0 table=1:0 out=2:0 picture=0:0 nearest=0:0 immediate=3:0 buffer-sizes=4:0 ");
  EXPECT_HAS(Outcome(hardened), "spvBufferSizeConstants [[buffer(4)]]");
  EXPECT_HAS(Outcome(hardened), "spvBufferSizeConstants[2]");
  EXPECT_HAS(Outcome(hardened), "[[buffer(3)]]");
}

TEST(Bindings, HlslTakesGroupAndBinding) {
  const auto hardened = HardenTo(Language::kHlsl, kResources);
  EXPECT_EQ(
      Places(hardened),
      "scale=0:0 table=7:0 out=0:1 picture=3:2 nearest=4:2 immediate=1:0 workgroup-count=2:0 ");
  for (const char* place : {"b0, space0", "t7, space0", "u0, space1", "t3, space2", "s4, space2",
                            "b1, space0", "b2, space0"}) {
    EXPECT_HAS(Outcome(hardened), place);
  }
}

TEST(Bindings, AreThoseOfTheChosenEntryPoint) {
  const auto hardened =
      HardenTo(Language::kHlsl, kResources, {"corner", {{kAddedGroup, kDrawOffsets, 5, 6}}});
  EXPECT_EQ(Places(hardened), "draw-offsets=5:6 ");
  EXPECT_HAS(Outcome(hardened), "register(b5, space6)");
}

TEST(Bindings, TheRuleGoesAroundTheCallersChoices) {
  const std::vector<Binding> chosen = {
      {1, 0, 0}, {2, 3, 9}, {kAddedGroup, kBufferSizes, 30}, {5, 5, 1}};
  const auto hardened = HardenTo(Language::kMsl, kResources, {.bindings = chosen});
  EXPECT_EQ(Places(hardened),
            "scale=1:0 table=2:0 out=0:0 picture=9:0 nearest=0:0 immediate=3:0 buffer-sizes=30:0 ");
  EXPECT_HAS(Outcome(hardened), "[[texture(9)]]");
  EXPECT_HAS(Outcome(hardened), "[[buffer(30)]]");
}

TEST(Bindings, BadChoicesAreRefused) {
  const auto with = [](Language to, Binding choice) {
    return Places(HardenTo(to, kResources, {.bindings = {choice}}));
  };
  EXPECT_EQ(with(Language::kHlsl, {2, 3, 7, 0}),
            "'table' and 'picture' are both bound to t register 7");
  EXPECT_EQ(with(Language::kMsl, {2, 4, 16}), "'nearest' needs sampler 16, and the last is 15");
  EXPECT_EQ(with(Language::kMsl, {0, 0, 0, 1}), "MSL has no register spaces");
}

TEST(Spirv, LoopsAreFiniteWhenReadAgain) {
  const std::string wgsl = Compute(
      "var<workgroup> tile: array<u32, 100>; @group(0) @binding(1) var<uniform> p: mat2x2f;",
      "for (var i = 0; i < i32(p[1].x); i++) { tile[i] = 1; }"
      "for (var n = o[0]; n > 0; n /= 10) { o[1]++; }"
      "for (var i = o[0]; i < tile[0]; i += 3) { o[2]++; }");
  const std::string binary = Outcome(HardenTo(Language::kSpirv, wgsl));
  const auto loops = Analyze({"binary", binary}, {.from = Language::kSpirv});
  ASSERT_TRUE(loops.ok()) << binary;
  EXPECT_EQ(loops->size(), 4U);  // One clears the tile.
  for (const LoopReport& loop : *loops)
    EXPECT_EQ(loop.verdict, LoopReport::Verdict::kFinite) << loop.reason;
}

TEST(Spirv, OnlyWhatAnEntryPointReachesNeedsSupport) {
  const std::string wgsl = Compute(
      "override unset: u32; @group(0) @binding(1) var video: texture_external;"
      "fn dead() -> u32 { return textureDimensions(video).x + unset; }",
      "o[0] = 1;");
  const auto hardened = HardenTo(Language::kSpirv, wgsl);
  ASSERT_TRUE(hardened.ok()) << hardened.status();
  EXPECT_EQ(hardened->output.find("dead"), std::string::npos);
}

TEST(SpirvInput, GetsTheEntryPointAndPlacesThatItsSourceWould) {
  const std::string binary = Outcome(HardenTo(Language::kSpirv, kResources));
  for (const Language to : {Language::kMsl, Language::kHlsl}) {
    for (const char* entry : {"", "corner"}) {
      EXPECT_EQ(Places(HardenTo(to, binary, {entry}, Language::kSpirv)),
                Places(HardenTo(to, kResources, {entry})));
    }
    EXPECT_EQ(Outcome(HardenTo(to, binary, {"other"}, Language::kSpirv)),
              "the shader has no entry point 'other'");
  }
}

TEST(SpirvInput, LeavesNoUndefinedArithmeticInMsl) {
  // Turns an addition into a division that has no check.
  const std::string binary = Outcome(
      HardenTo(Language::kSpirv, Compute("", "o[0] = o[1] + o[2]; o[3] = u32(i32(o[3]) * 3);")));
  spirv::Words words(binary.size() / sizeof(uint32_t));
  std::memcpy(words.data(), binary.data(), words.size() * sizeof(uint32_t));
  for (size_t at = spirv::kHeaderWords; at < words.size(); at += words[at] >> SpvWordCountShift) {
    if ((words[at] & SpvOpCodeMask) == SpvOpIAdd) words[at] += SpvOpUDiv - SpvOpIAdd;
  }
  const std::string_view changed(reinterpret_cast<const char*>(words.data()), binary.size());
  const std::string msl = Outcome(HardenTo(Language::kMsl, changed, {}, Language::kSpirv));
  EXPECT_HAS(msl, " / max(");
  EXPECT_HAS(msl, " * 3u");
}

TEST(ForwardProgress, IsWrittenOrRefusedWhateverItHasBeenThrough) {
  const std::string wgsl = Compute("fn spin() { while o[0] != 0 {} }", "spin();");
  for (const Language via : {Language::kIr, Language::kSpirv}) {
    const auto guarded = Transform({"shader", wgsl}, {{{"ensure-forward-progress"}}}, {.to = via});
    ASSERT_TRUE(guarded.ok()) << guarded.status();
    const auto as = [&](Language to) {
      const auto text =
          Transform({"guarded", *guarded}, {{{"promote-variables"}}}, {.from = via, .to = to});
      return text.ok() ? *text : GetDiagnostic(text.status()).message;
    };
    EXPECT_HAS(as(Language::kMsl), "*(volatile thread uint*)&");
    EXPECT_HAS(as(Language::kHlsl), "HLSL cannot express 'forward_progress'");
    EXPECT_HAS(as(Language::kWgsl),
               via == Language::kIr ? "WGSL cannot express 'forward_progress'" : "out of scope");
  }
}

TEST(Limits, LoweringGivesUpOnExponentialCode) {
  const std::string structs =
      "struct S0 { a: u32 }" + Repeat(24, "struct S{0} {{ a: S{1}, b: S{1} }}");
  EXPECT_HAS(Outcome(HardenTo(
                 Language::kSpirv,
                 Compute(structs + "@group(0) @binding(1) var<storage> s: S24;", "let copy = s;"))),
             "copying structs to and from buffers takes too much code");
  EXPECT_HAS(Outcome(HardenTo(Language::kSpirv,
                              Compute(structs + "var<workgroup> s: S24;", "let copy = s.a;"))),
             "clearing workgroup memory takes too much code");
  const std::string calls =
      "fn f0(p: ptr<private, S0>) {}" +
      Repeat(24, "fn f{0}(p: ptr<private, S{0}>) {{ f{1}(&p.a); f{1}(&p.b); }}");
  EXPECT_HAS(Outcome(HardenTo(Language::kSpirv,
                              Compute(structs + calls + "var<private> s: S24;", "f24(&s);"))),
             "copying functions for their pointer arguments takes too much code");
}

TEST(Limits, SpirvIsWrittenUpToEachUniversalLimitAndNoFurther) {
  const auto check = [](int most, std::string_view of, const auto& shader_with) {
    EXPECT_EQ(HardenTo(Language::kSpirv, shader_with(most)).status(), absl::OkStatus()) << of;
    EXPECT_EQ(Outcome(HardenTo(Language::kSpirv, shader_with(most + 1))),
              fmt::format("the output would exceed SPIR-V's limit of {} {}", most, of));
  };
  check(255, "parameters of a function", [](int n) {
    return Compute("fn f(" + Repeat(n, "a{0}: u32,") + ") {}", "f(" + Repeat(n, "{0},") + ");");
  });
  check(16'383, "selectors in a switch", [](int n) {
    return Compute("", "switch o[0] { case " + Repeat(n, "{0},") + " { o[0]++; } default {} }");
  });
  check(16'383, "members of a struct", [](int n) {
    return Compute("struct S {" + Repeat(n, "m{0}: u32,") + "}", "var s: S; o[0] = s.m1;");
  });
  check(65'535, "global variables", [](int n) {  // One is `o`.
    return Compute(Repeat(n - 1, "var<private> p{0}: u32;"), Repeat(n - 1, "o[0] = p{0};"));
  });
  check(65'535, "bytes in an entry point's name",
        [](int n) { return "@compute @workgroup_size(1) fn " + std::string(n, 'e') + "() {}"; });
  check(1'023, "levels of control flow",
        [](int n) { return Compute("", Repeat(n, "if o[0] == {0} {{}} else ") + "{ o[0]++; }"); });
}

TEST(Limits, AHugeZeroIsOneInstructionOfSpirvAndTooMuchForMsl) {
  const std::string wgsl = Compute("", "var a: array<u32, 100000000>; o[0] = a[o[1]];");
  const auto binary = HardenTo(Language::kSpirv, wgsl);
  ASSERT_TRUE(binary.ok()) << binary.status();
  EXPECT_LT(binary->output.size(), 2000U);
  EXPECT_HAS(Outcome(HardenTo(Language::kMsl, wgsl)), "the limit is 1048576 elements");
}

TEST(Limits, SpirvCrossIsKeptFromWhatItCannotWalk) {
  const auto refusal = [](const std::string& declarations, const std::string& body) {
    return Outcome(HardenTo(Language::kMsl, Compute(declarations, body)));
  };
  const std::string leaf = "fn f0() { o[0]++; }";
  EXPECT_HAS(refusal(leaf + Repeat(40, "fn f{0}() {{ f{1}(); f{1}(); }}"), "f40();"),
             "all calls inlined");
  EXPECT_HAS(refusal(leaf + Repeat(1100, "fn f{0}() {{ f{1}(); }}"), "f1100();"), "nested calls");
  EXPECT_HAS(refusal("", Repeat(9000, "if o[0] == {0} {{ o[1]++; }}")),
             "basic blocks in a function");
  EXPECT_HAS(
      refusal("struct S0 { a: u32 }" + Repeat(20, "struct S{0} {{ a: S{1} }}"), "var s: S20;"),
      "levels of structs");
  EXPECT_HAS(refusal(Repeat(4096, "fn f{0}() {{ o[0]++; }}"), Repeat(4096, "f{0}();")),
             "the limit is 4096 functions");
  const std::string wide = "struct S {" + Repeat(1000, "m{0}: u32,") + "}";
  EXPECT_HAS(
      refusal(wide + "@group(0) @binding(1) var<storage, read_write> s: S;", Repeat(100, "s = s;")),
      "the SPIR-V for MSL and HLSL would exceed");
  const std::string name(64, 'S');
  EXPECT_HAS(refusal("struct " + name + " { m: u32 } var<private> a: array<" + name + ", 500000>;",
                     "o[0] = a[o[1]].m;"),
             "the MSL would exceed");
}

TEST(Limits, NestedContinuingBlocksArePrintedOnce) {
  std::string loops = "o[0]++;";
  for (int depth = 0; depth < 30; ++depth) {
    loops = "loop { if o[1] == 1 { continue; } if o[2] == 1 { continue; } o[3]++; continuing {" +
            loops + "break if o[0] > 9; } }";
  }
  for (const Language to : {Language::kMsl, Language::kHlsl}) {
    const auto hardened = HardenTo(to, Compute("", loops));
    ASSERT_TRUE(hardened.ok()) << hardened.status();
    EXPECT_LT(hardened->output.size(), 1U << 20);
  }
}

TEST(Limits, PrintingStopsAtTheAllowance) {
  const std::string structs =
      "struct S0 { a: vec4f }" + Repeat(13, "struct S{0} {{ a: S{1}, b: S{1} }}");
  const std::string wgsl = Compute(structs + "var<private> s: S13;", Repeat(4000, "s = S13();"));
  EXPECT_HAS(Outcome(HardenTo(Language::kMsl, wgsl)), "the MSL would exceed");
}

TEST(SpirvInput, MustBeValid) {
  // Makes an integer addition one of floats, which our reader only carries.
  std::string binary = Outcome(HardenTo(Language::kSpirv, Compute("", "o[0] = o[1] + o[2];")));
  const uint32_t add = 5U << SpvWordCountShift | SpvOpIAdd;
  binary[binary.find(std::string_view(reinterpret_cast<const char*>(&add), sizeof(add)))] ^=
      SpvOpIAdd ^ SpvOpFAdd;
  for (const Language to : {Language::kMsl, Language::kHlsl}) {
    EXPECT_HAS(Outcome(HardenTo(to, binary, {}, Language::kSpirv)), "only from valid SPIR-V");
  }
}

TEST(SpirvInput, MayDeclareWhatIsNewerThanTheValidator) {
  std::string binary = Outcome(HardenTo(Language::kSpirv, Compute("", "o[0] = 1;")));
  const uint32_t local_size = 6U << SpvWordCountShift | SpvOpExecutionMode;
  const size_t at = binary.find(std::string_view(reinterpret_cast<const char*>(&local_size), 4));
  uint32_t reconverges[] = {3U << SpvWordCountShift | SpvOpExecutionMode, 0, 6023};
  binary.copy(reinterpret_cast<char*>(&reconverges[1]), 4, at + 4);  // The entry point.
  binary.insert(at, reinterpret_cast<const char*>(reconverges), sizeof(reconverges));
  EXPECT_HAS(Outcome(HardenTo(Language::kMsl, binary, {}, Language::kSpirv)), "kernel void");
}

// Without the passes that come before it, the check has to find what each of them removes.
TEST(Subset, TheCheckNamesWhatIsOutside) {
  using enum spirv::SpirvConsumer;
  const auto finding = [](const std::string& wgsl, spirv::SpirvConsumer consumer) {
    Module module = ReadModule({"shader", wgsl}, Language::kWgsl).value();
    spirv::Lowering lowering = {consumer, "", spirv::Growth(module, SIZE_MAX)};
    return std::string(spirv::CheckSubset(module, lowering).message());
  };
  EXPECT_EQ(finding(Compute("", "for (var i = 0; i < 4; i++) { o[i] = 1; }"), kMsl), "");
  EXPECT_HAS(finding(Compute("", "let b = o[0] == 0 && o[1] == 0;"), kMsl), "a phi");
  EXPECT_HAS(finding(Compute("", "loop { continuing { break if o[0] == 0; } }"), kMsl),
             "continuing block");
  EXPECT_HAS(finding(Compute("", "while o[0] == 0 { switch 0 { default { continue; } } }"), kMsl),
             "'switch'");
  EXPECT_HAS(finding(Compute("var<workgroup> b: bool;", "b = true;"), kMsl), "a bool");
  EXPECT_HAS(finding(Compute("var<workgroup> a: array<u32, 4>;", "o = a;"), kMsl), "whole array");
  EXPECT_HAS(
      finding(Compute("@group(0) @binding(1) var<storage, read_write> v: vec3u;", "v = vec3u();"),
              kMsl),
      "three lanes");
  EXPECT_HAS(finding(Compute("", "var v: vec2u; v[o[0]] = 1;"), kHlsl), "run-time index");
  EXPECT_HAS(finding(Compute("", "var m: mat2x2f; m[o[0]] = vec2f();"), kHlsl), "run-time index");
}

TEST(Limits, ALongFunctionTakesMoreStackThanTheCallerHas) {
  const std::string wgsl = Compute("", Repeat(2000, "if o[0] == {0} {{ o[1]++; }}"));
  EXPECT_HAS(Outcome(HardenTo(Language::kHlsl, wgsl)), "== 2000u");
}

}  // namespace
}  // namespace loopguard
