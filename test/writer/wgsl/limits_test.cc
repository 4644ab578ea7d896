// What the WGSL writer does with modules too large or too odd for a fixture.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "src/ir/text/printer.h"
#include "src/reader/wgsl/reader.h"
#include "src/wgsl/words.h"
#include "src/writer/wgsl/writer.h"

namespace loopguard {
namespace {

std::string Repeat(std::string_view text, int count) {
  std::string result;
  for (int n = 0; n < count; ++n) result += text;
  return result;
}

// The output, or the error's message.
std::string Write(const Module& module) {
  EXPECT_EQ(Validate(module), absl::OkStatus());
  const absl::StatusOr<std::string> text = WriteWgsl(module);
  if (!text.ok()) return std::string(text.status().message());
  EXPECT_EQ(ReadWgsl({"output", *text}).status(), absl::OkStatus());
  return *text;
}

std::string Rewrite(const std::string& source) {
  const absl::StatusOr<Module> module = ReadWgsl({"input", source});
  EXPECT_EQ(module.status(), absl::OkStatus());
  return module.ok() ? Write(*module) : "";
}

int Count(std::string_view text, std::string_view part) {
  int count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

int Depth(std::string_view text, char open, char close) {
  int depth = 0;
  int deepest = 0;
  for (const char c : text) {
    depth += (c == open ? 1 : 0) - (c == close ? 1 : 0);
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

int MostInOneLine(std::string_view text, std::string_view part) {
  int most = 0;
  for (size_t end = 0; !text.empty(); text.remove_prefix(end + 1)) {
    end = text.find('\n');
    most = std::max(most, Count(text.substr(0, end), part));
  }
  return most;
}

TEST(WgslWriterLimits, SplitsLongChainsWithinDawnsDepth) {
  for (const char* link : {" | x", " && x"}) {
    const std::string text =
        Rewrite("fn f(x: bool) -> bool { return x" + Repeat(link, 5000) + "; }");
    EXPECT_EQ(Count(text, link), 5000);
    EXPECT_LT(MostInOneLine(text, link), 512);
  }
}

TEST(WgslWriterLimits, SplitsDeepBrackets) {
  const std::string text = Rewrite("fn f(x: i32) -> i32 { return " + Repeat("abs(", 250) + "x" +
                                   Repeat(")", 250) + "; }");
  EXPECT_EQ(Count(text, "abs("), 250);
  EXPECT_LE(Depth(text, '(', ')'), 64);
}

TEST(WgslWriterLimits, KeepsALongOverrideExpressionWhole) {
  const std::string text = Rewrite("override a = 1; override b = a" + Repeat(" + a", 100000) + ";");
  EXPECT_EQ(MostInOneLine(text, " + a"), 100000);
}

TEST(WgslWriterLimits, KeepsElseIfFlat) {
  const std::string text =
      Rewrite("fn f(x: bool) {" + Repeat("if x { return; } else ", 20000) + "{} }");
  EXPECT_EQ(Count(text, "else if"), 19999);
  EXPECT_EQ(Depth(text, '{', '}'), 2);
}

TEST(WgslWriterLimits, AddsNoBracesToADeepNest) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  const ValueId go = b.Param("go", kBool);
  for (int level = 0; level < 60; ++level) {
    const LoopView loop = b.For([&] { b.Var("a", kU32), b.Var("b", kU32); }, [&] { return go; },
                                [] {}, [](LoopView) {});
    if (level == 0) b.Return();
    b.Before(module[loop.body()].last);
  }
  EXPECT_EQ(Depth(Write(module), '{', '}'), 61);
}

TEST(WgslWriterLimits, WritesADiamondOfConstantsInLinearSpace) {
  std::string source = "const c0 = array(1u, 2u);";
  for (int n = 1; n <= 24; ++n) {
    const std::string part = "c" + std::to_string(n - 1);
    source += "const c" + std::to_string(n) + " = array(" + part + ", " + part + ");";
  }
  const std::string text = Rewrite(source + "fn f() { let all = c24; }");
  EXPECT_NE(text.find("let all = "), text.npos);
  EXPECT_LT(text.size(), 20000U);
}

TEST(WgslWriterLimits, WritesAHugeZeroInAFewBytes) {
  EXPECT_EQ(Rewrite("fn f() { let z = array<u32, 1000000000>(); }"),
            "fn f() {\n  let z = array<u32, 1000000000>();\n}\n");
}

TEST(WgslWriterLimits, TextThatWouldBeHugeIsTerseAndMeansTheSame) {
  const std::string name(20'000, 'S');
  const std::string source = "struct " + name + " { v: vec3f, m: array<mat2x2f, 2> }" +
                             "alias A = " + name + R"(;
    const m = mat2x2f(1, 2, 3, 4);
    fn f(x: f32, i: u32) -> f32 {
      var a = A(vec3f(5, 6, 7), array(m, m));
      let r = frexp(x);
      a.v += vec3f(5, 6, 7);
      a.m[0] *= m;
      a.v += vec4f(x).xyz * vec4f(8, 9, 8, 9)[i] + vec4f(8, 9, 8, 9)[i];)" +
                             Repeat("a = A();", 1000) + "return a.v.x + r.fract; }";
  const std::string text = Rewrite(source);
  EXPECT_EQ(Count(text, name), 2);
  EXPECT_EQ(Count(text, "8.0, 9.0, 8.0, 9.0"), 1);
  EXPECT_EQ(Count(text, "5.0, 6.0, 7.0"), 2);  // naga would take its name for one lane.
  EXPECT_TRUE(PrintModule(ReadWgsl({"output", text}).value()) ==
              PrintModule(ReadWgsl({"input", source}).value()));
}

TEST(WgslWriterLimits, FloatsReadBackExactly) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  std::vector<uint64_t> written;
  const auto add = [&](float value) {
    written.push_back(module.bits(b.F32(value)));
    b.Let("", b.F32(value));
  };
  for (uint32_t bits = 0; bits < 0x7f800000; bits += 400009) add(std::bit_cast<float>(bits));
  for (int n = 0; n < 2000; ++n) add(static_cast<float>(n * -0.001));
  b.Return();

  const std::string text = Write(module);
  EXPECT_EQ(Count(text, " = -0.125;") + Count(text, " = -1.2;") + Count(text, " = -0.0;"), 3);
  const absl::StatusOr<Module> again = ReadWgsl({"output", text});
  ASSERT_TRUE(again.ok());
  std::vector<uint64_t> read;
  ForEachInst(*again, [&](InstId inst) {
    if (again->op(inst) == Op::kLet) read.push_back(again->bits(UnaryView(*again, inst).operand()));
  });
  EXPECT_EQ(read, written);
}

TEST(WgslWriterLimits, FloatsHaveTheFewestDigits) {
  for (const std::string digits : {"0.0", "-0.0", "1e-06", "1e-05", "0.000011", "0.001", "0.100001",
                                   "0.12345679", "1.0", "-3.14159", "9.999999", "10.0", "10.5",
                                   "1000000000.0", "1e+10", "0.5h", "0.0999755859375h"}) {
    const std::string text = Rewrite("enable f16; fn f() { let x = " + digits + "; }");
    EXPECT_EQ(text, "enable f16;\n\nfn f() {\n  let x = " + digits + ";\n}\n");
  }
}

TEST(WgslWriterLimits, NamesOfEachLengthStayApart) {
  std::string source = "fn f() {\n";
  for (size_t size = 1; size <= 70; ++size) {
    // The second differs from the first in its middle letter alone.
    std::string name(size, 'a');
    for (const char middle : {'a', 'b'}) {
      name[size / 2] = middle;
      source += "  let " + name + " = 1;\n";
    }
  }
  source += "}\n";
  EXPECT_EQ(Rewrite(source), source);
}

TEST(WgslWriterLimits, ALongNameGetsASuffixToo) {
  const std::string text = Rewrite(
      "@group(0) @binding(0) var t: texture_2d<f32>;"
      "fn f() { { let textureDimensions = 1; } let size = textureDimensions(t); }");
  EXPECT_EQ(Count(text, "let textureDimensions_1 = 1;"), 1);
}

TEST(WgslWriterLimits, EachReservedWordGetsASuffix) {
  Module module;
  Builder b(module);
  b.StartFunction("f", kVoid);
  std::string expected = "fn f() {\n";
  for (const std::string_view word : kReservedWords) {
    b.Let(word, b.I32(1));
    expected += "  let " + std::string(word) + "_1 = 1;\n";
  }
  b.Return();
  EXPECT_EQ(Write(module), expected + "}\n");
}

TEST(WgslWriterRefusals, TextThatGrowsWithoutBound) {
  Module module;
  Builder b(module);
  ValueId value = b.Override(std::string(1000, 'a'), kU32);
  for (int n = 0; n < 100; ++n) value = b.Add(value, value);
  b.Override("sum", kU32, value);
  EXPECT_EQ(WriteWgsl(module).status().code(), absl::StatusCode::kResourceExhausted);
}

TEST(WgslWriterRefusals, AnOverrideExpressionTooDeep) {
  Module module;
  Builder b(module);
  ValueId value = b.Override("a", kBool);
  for (int n = 0; n < 100000; ++n) value = b.Not(value);
  b.Override("b", kBool, value);
  EXPECT_EQ(Write(module), "an override expression nests deeper than the limit of 512");
}

TEST(WgslWriterRefusals, TheSpirvDialect) {
  EXPECT_EQ(Write(Module(Dialect::kSpirv)),
            "a module in the SPIR-V dialect cannot be written as WGSL, whose operations differ");
}

TEST(WgslWriterRefusals, WhatWgslLacks) {
  const auto write = [](const auto& build) {
    Module module;
    Builder b(module);
    b.StartFunction("f", kVoid);
    build(b);
    b.Return();
    return Write(module);
  };
  EXPECT_EQ(write([](Builder& b) { b.ForwardProgress(); }),
            "WGSL cannot express 'forward_progress'");
  EXPECT_EQ(write([](Builder& b) { b.Var("wide", kI64); }), "WGSL has no type 'i64'");
  EXPECT_EQ(write([](Builder& b) { b.Override("loop", kU32); }),
            "override 'loop' cannot keep its name in WGSL: it is not an identifier");
  EXPECT_EQ(write([](Builder& b) { b.Override("a", kU32), b.Override("a", kU32); }),
            "override 'a' cannot keep its name in WGSL: another entry point or override has it");
  EXPECT_EQ(write([](Builder& b) {
              b.Override("sin", kU32);
              b.Apply(Op::kSin, {b.Param("x", kF32)});
            }),
            "the WGSL needs the predeclared 'sin', which an entry point or override of that name "
            "hides");
}

}  // namespace
}  // namespace loopguard
