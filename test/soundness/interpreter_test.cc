// The reference has to be right before it can judge anything.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <set>
#include <sstream>

#include "loopguard/formats.h"
#include "loopguard/ir/walker.h"
#include "test/reference/generator.h"
#include "test/reference/shrinker.h"
#include "test/reference/trial.h"
#include "test/soundness/cases.h"

namespace loopguard::reference {
namespace {

using Numbers = std::set<uint64_t>;
using soundness::ReadWgslOrDie;

constexpr Scalar kByte = {8}, kSignedByte = {8, true}, kWord = {32}, kSignedWord = {32, true};
constexpr Scalar kFloat = {32, false, true}, kHalf = {16, false, true};

constexpr uint64_t kNoResult = UINT64_MAX;

uint64_t Bits(float value) { return std::bit_cast<uint32_t>(value); }

// All that hostile adversaries make of an operation.
Numbers Outcomes(const Operation& operation, const Operands& operands) {
  Numbers outcomes;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Adversary adversary(seed, {});
    outcomes.insert(Evaluate(operation, operands, adversary));
  }
  return outcomes;
}

// The same for the value that the function `f` returns.
Numbers Results(const Module& module) {
  const FunctionId f = FindFunction(module, "f");
  Interpreter interpreter(Compile(module).value());
  Numbers results;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Adversary adversary(seed, {});
    const bool returns = interpreter.Run(f, adversary, 100) == Ending::kReturned;
    results.insert(returns ? interpreter.result(f)[0] : kNoResult);
  }
  return results;
}

Numbers Results(std::string_view wgsl, Dialect dialect = Dialect::kWgsl) {
  Module module = ReadWgslOrDie(wgsl);
  module.set_dialect(dialect);
  return Results(module);
}

// For a function of SPIR-V that has these lines of IR text and returns a bool.
Numbers SpirvResults(const std::string& lines) {
  const std::string text = "dialect spirv\n%f = func():bool {\n$B1: {\n" + lines + "\n}\n}\n";
  return Results(ReadModule({"test.ir", text}, Language::kIr).value());
}

std::vector<InstId> LoopsOf(const Module& module) {
  std::vector<InstId> loops;
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kLoop) loops.push_back(inst);
  });
  return loops;
}

TEST(Arithmetic, IntegersFollowWgsl) {
  EXPECT_EQ(Outcomes({Op::kDiv, kByte}, {7, 0}), Numbers{7});
  EXPECT_EQ(Outcomes({Op::kMod, kByte}, {7, 0}), Numbers{0});
  EXPECT_EQ(Outcomes({Op::kDiv, kSignedByte}, {0x80, 0xff}), Numbers{0x80});
  EXPECT_EQ(Outcomes({Op::kMod, kSignedByte}, {0xf9, 4}), Numbers{0xfd});
  EXPECT_EQ(Outcomes({Op::kShiftRight, kSignedByte}, {0x80, 9}), Numbers{0xc0});
  EXPECT_EQ(Outcomes({Op::kMul, {64, true}}, {UINT64_MAX, UINT64_MAX}), Numbers{1});
  EXPECT_EQ(Outcomes({Op::kAbs, kSignedByte}, {0x80}), Numbers{0x80});
  EXPECT_EQ(Outcomes({Op::kClamp, kByte}, {5, 9, 2}), Numbers{2});
  EXPECT_EQ(Outcomes({Op::kFirstLeadingBit, kSignedByte}, {0xfa}), Numbers{2});
  EXPECT_EQ(Outcomes({Op::kExtractBits, kSignedByte}, {0xa0, 5, 9}), Numbers{0xfd});
  EXPECT_EQ(Outcomes({Op::kInsertBits, kByte}, {0x0f, 2, 3, 2}), Numbers{0x17});
  EXPECT_EQ(Outcomes({Op::kConvert, kSignedByte, kWord}, {0xff}), Numbers{0xffffffff});
}

TEST(Arithmetic, SpirvLeavesMoreOpen) {
  const auto is_open = [](Op op, Scalar type, const Operands& operands, uint8_t flags = 0) {
    return Outcomes({op, type, type, Dialect::kSpirv, flags}, operands).size() > 1;
  };
  EXPECT_TRUE(is_open(Op::kDiv, kByte, {7, 0}));
  EXPECT_TRUE(is_open(Op::kMod, kSignedByte, {0x80, 0xff}));
  EXPECT_TRUE(is_open(Op::kShiftLeft, kByte, {1, 8}));
  EXPECT_FALSE(is_open(Op::kShiftLeft, kByte, {1, 7}));
  EXPECT_TRUE(is_open(Op::kAdd, kByte, {127, 1}, kNoSignedWrap));
  EXPECT_FALSE(is_open(Op::kAdd, kByte, {127, 1}, kNoUnsignedWrap));
  EXPECT_TRUE(is_open(Op::kAdd, kWord, {65535, 1}, kRelaxedPrecision));
}

TEST(Arithmetic, FloatsRoundEitherWay) {
  EXPECT_EQ(Outcomes({Op::kAdd, kFloat}, {Bits(1.5F), Bits(2)}), Numbers{Bits(3.5F)});
  EXPECT_EQ(Outcomes({Op::kAdd, kFloat}, {Bits(0x1p24F), Bits(1)}),
            (Numbers{Bits(0x1p24F), Bits(0x1p24F + 2)}));
  EXPECT_EQ(Outcomes({Op::kSub, kFloat}, {Bits(1), Bits(0x1p-100F)}),
            (Numbers{Bits(1), Bits(1) - 1}));
  EXPECT_EQ(Outcomes({Op::kAdd, kFloat}, {0, 1}), (Numbers{0, 1}));
  EXPECT_GT(Outcomes({Op::kMul, kFloat}, {Bits(3e38F), Bits(2)}).size(), 2U);
  EXPECT_EQ(Outcomes({Op::kConvert, kFloat, kSignedWord}, {Bits(-2.75F)}), Numbers{0xfffffffe});
  EXPECT_EQ(Outcomes({Op::kConvert, kFloat, kWord}, {Bits(1e20F)}),
            (Numbers{0xffffff00, 0xffffffff}));
  for (uint64_t half = 0; half <= 0x7c00; ++half)
    ASSERT_EQ(kHalf.EncodeTruncated(kHalf.Decode(half)), half);
  EXPECT_EQ(kHalf.Decode(0xfbff), -65504);
}

TEST(Interpreter, TheAdversaryChoosesWhatIsOpen) {
  EXPECT_GT(Results("var<workgroup> w: u32; fn f() -> u32 { w = 1; return w; }").size(), 2U);
  EXPECT_GT(Results("fn f() -> u32 { let k = 2; return vec2u(1, 1)[k]; }").size(), 2U);
  EXPECT_EQ(Results("struct S { a: array<u32, 1>, b: u32 } fn f() -> u32 { var s = S(); let k = 1; "
                    "s.a[k] = 7; return s.b; }"),
            (Numbers{0, 7}));
  const std::string_view unwritten = "fn f() -> bool { var v: u32; return v == v; }";
  EXPECT_EQ(Results(unwritten), Numbers{1});
  EXPECT_EQ(Results(unwritten, Dialect::kSpirv), (Numbers{0, 1}));
  const std::string_view read_only =
      "@group(0) @binding(0) var<storage> r: u32; fn f() -> bool { return r == r; }";
  EXPECT_EQ(Results(read_only), Numbers{1});
  EXPECT_EQ(Results(read_only, Dialect::kSpirv), (Numbers{0, 1}));
}

TEST(Interpreter, WhatComesOfAnUndefinedValueDiffersAtEachUse) {
  const auto of = [](const std::string& statements) {
    return Results("var<workgroup> w: u32; fn f() -> bool { var v: u32; " + statements + " }",
                   Dialect::kSpirv);
  };
  EXPECT_EQ(of("let x = v + 1; return x == x;"), (Numbers{0, 1}));
  EXPECT_EQ(of("let x = v & 3; return x < 4;"), Numbers{1});
  EXPECT_EQ(of("w = v; let x = w; return x == x;"), (Numbers{0, 1}));
  EXPECT_EQ(of("w = 1; let x = w; return x == x;"), Numbers{1});

  const std::string is_steady = "\n%same:bool = eq %x, %x\nret %same";
  const std::string shuffle =
      "%v:vec2<u32> = spirv.pure vec2<u32>(1u), vec2<u32>(1u) @words(79, 0, 0, 4294967295, 2, 0, "
      "1)\n";
  EXPECT_EQ(SpirvResults(shuffle + "%x:u32 = access %v, 0u" + is_steady), (Numbers{0, 1}));
  EXPECT_EQ(SpirvResults(shuffle + "%x:u32 = access %v, 1u" + is_steady), Numbers{1});
  const std::string copy =
      "\n%to:ptr<function, u32, read_write> = var 1u\nspirv.effect %to, %from @words(63, 0, 0, 0, "
      "1)\n%x:u32 = load %to";
  const std::string from = "%from:ptr<function, u32, read_write> = var ";
  EXPECT_EQ(SpirvResults(from + "undef" + copy + is_steady), (Numbers{0, 1}));
  EXPECT_EQ(SpirvResults(from + "2u" + copy + is_steady), Numbers{1});
}

TEST(Interpreter, AKillEndsOrReturnsOrFallsOut) {
  for (const std::string stop : {"terminate_invocation", "unreachable"}) {
    const std::string branch = "if true [t: $B2] {\n$B2: {\n" + stop + "\n}\n}\n";
    EXPECT_EQ(SpirvResults(branch + "ret true"), (Numbers{0, 1, kNoResult}));
    const Module module =
        ReadModule(
            {"test.ir",
             "%f = func():void {\n$B1: {\nloop [b: $B2, c: $B3] {\n$B2: {\ncontinue\n}\n$B3: {\n" +
                 stop + "\n}\n}\nret\n}\n}\n"},
            Language::kIr)
            .value();
    Interpreter interpreter(Compile(module).value());
    std::set<Ending> endings;
    for (uint64_t seed = 0; seed < 40; ++seed) {
      Adversary adversary(seed, {});
      endings.insert(interpreter.Run(FunctionId(1), adversary, 100));
    }
    const Ending own = stop == "unreachable" ? Ending::kUnreachable : Ending::kTerminated;
    EXPECT_EQ(endings, (std::set{Ending::kReturned, own, Ending::kRepeats}));
  }
}

TEST(Interpreter, AVariableInALoopMayNotBeZeroedAgain) {
  const std::string swap = "fn swap() -> u32 { var z: u32; let old = z; z = 7; return old; }";
  EXPECT_EQ(Results(swap + "fn f() -> u32 { swap(); return swap(); }"), Numbers{0});
  const auto twice = [&](const std::string& statements) {
    return Results(swap + "fn f() -> u32 { var r = 0u; for (var i = 0; i < 2; i++) { " +
                   statements + " } return r; }");
  };
  EXPECT_EQ(twice("r = swap();"), Numbers{0});
  EXPECT_EQ(twice("var z: u32; r = z; z = 7;"), (Numbers{0, 7}));
  EXPECT_EQ(twice("var z = 0u; r = z; z = 7;"), Numbers{0});
}

TEST(Interpreter, CountsTripsAndFindsRepeats) {
  const Module module = ReadWgslOrDie(
      "fn f(step: u32) { for (var i = 1u; i != 13; i += step) { for (var j = 0u; j < i % 4; j++) "
      "{} } }");
  const std::vector<InstId> loops = LoopsOf(module);
  Interpreter interpreter(Compile(module).value());
  const auto run = [&](uint64_t step) {
    Adversary honest;
    interpreter.arguments(FunctionId(1))[0] = step;
    return interpreter.Run(FunctionId(1), honest, 1000);
  };
  EXPECT_EQ(run(2), Ending::kReturned);
  EXPECT_EQ(interpreter.record(loops[0]).fewest_trips, 6U);
  EXPECT_EQ(interpreter.record(loops[1]).entries, 6U);
  EXPECT_EQ(interpreter.record(loops[1]).fewest_trips, 1U);
  EXPECT_EQ(interpreter.record(loops[1]).most_trips, 3U);
  EXPECT_EQ(run(1 << 26), Ending::kRepeats);
  EXPECT_TRUE(interpreter.record(loops[0]).repeated);
  EXPECT_EQ(run(5), Ending::kOutOfTrips);
}

TEST(Interpreter, NamesWhatItCannotRun) {
  EXPECT_EQ(Compile(ReadWgslOrDie("fn f(x: f32) -> f32 { return sin(x); }")).status().message(),
            "cannot interpret sin");
}

TEST(Interpreter, GivesTheResultCases) {
  const auto words = [](const std::string& text) {
    std::vector<uint64_t> four(4);
    std::istringstream in(text);
    for (uint64_t& word : four) in >> word;
    return four;
  };
  int runs = 0;
  for (const auto& [path, text, module] : soundness::ReadCases("test/cases/results")) {
    for (size_t at = 0; (at = text.find("// run: ", at + 1)) != std::string::npos; ++runs) {
      const std::string line = text.substr(at + 8, text.find('\n', at) - at - 8);
      const std::string wanted = line.substr(line.find("->") + 3);
      const size_t name = text.find(" fn ", at) + 4;
      const FunctionId entry = FindFunction(module, text.substr(name, text.find('(', name) - name));
      SCOPED_TRACE(module[entry].name + ": " + line);
      Trial trial = Trial::Create(module).value();
      const std::vector<uint64_t> given = words(line);
      std::copy(given.begin(), given.end(),
                trial.interpreter().storage(trial.buffers()[1]).begin());
      Adversary honest;
      const bool returned = trial.interpreter().Run(entry, honest, 10'000) == Ending::kReturned;
      EXPECT_EQ(returned, wanted != "ends");
      if (returned) {
        EXPECT_EQ(trial.Outputs()[0], words(wanted));
      }
    }
  }
  EXPECT_GT(runs, 20);
}

TEST(Shrinker, LeavesOnlyWhatTheFaultNeeds) {
  const auto hangs = [](const Module& module) {
    Adversary honest;
    return Interpreter(Compile(module).value()).Run(FindFunction(module, "main"), honest, 1100) ==
           Ending::kRepeats;
  };
  const auto size = [](const Module& module) {
    size_t count = 0;
    ForEachInst(module, [&](InstId) { ++count; });
    return count;
  };
  uint64_t seed = 0;
  while (!hangs(Generate(seed, {8})) || size(Generate(seed, {8})) < 200) ++seed;
  const Module small = Shrink(Generate(seed, {8}), hangs);
  EXPECT_TRUE(hangs(small));
  EXPECT_LT(size(small), 30U);
}

}  // namespace
}  // namespace loopguard::reference
