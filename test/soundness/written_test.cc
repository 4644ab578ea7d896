// The properties, on shaders that are written out: the cases, and loops that are too rare among the
// generated ones.
#include <gtest/gtest.h>

#include <algorithm>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "loopguard/loopguard.h"
#include "loopguard/passes.h"
#include "test/harness/read_back.h"
#include "test/reference/trial.h"
#include "test/soundness/cases.h"
#include "test/soundness/properties.h"

namespace loopguard::soundness {
namespace {

// Runs each function that nothing calls.
Tally CheckFolder(std::string_view folder, std::initializer_list<Property> properties,
                  uint64_t seeds, uint32_t runs) {
  Tally tally;
  for (const CaseFile& file : ReadCases(folder)) {
    const Module& module = file.module;
    for (const FunctionId entry : reference::Starts(module)) {
      for (uint64_t seed = 1; seed <= seeds && !testing::Test::HasFailure(); ++seed) {
        for (const Property property : properties) {
          EXPECT_EQ(property({module, entry, seed, runs, tally}), "")
              << file.path << ", seed " << seed;
        }
      }
    }
  }
  return tally;
}

TEST(WrittenPrograms, VerdictsHold) {
  Tally tally = CheckFolder("test/cases/verdicts", {VerdictsHold}, 1, 40);
  EXPECT_GE(tally["entered, finite"], 50U);
  EXPECT_GE(tally["seen to hang, unknown"], 10U);
}

TEST(WrittenPrograms, NearMissesOfEachRuleHold) {
  Tally tally = CheckFolder("test/analysis/rules", {VerdictsHold}, 1, 40);
  EXPECT_GE(tally["entered, finite"], 30U);
}

TEST(WrittenPrograms, RareLoopsHaveAllProperties) {
  Tally tally = CheckFolder("test/soundness/rare",
                            {VerdictsHold, OpenVerdictsHold, FactsHold, HardeningHolds,
                             HardenedOutputHolds, PassesKeepResults, RoundTripsKeepResults},
                            4, 20);
  EXPECT_GT(tally["loops entered"], 0U);
}

TEST(WrittenPrograms, AnEntryCheckTellsTwoLengthsApart) {
  const Source source = {"lengths.wgsl", R"(
      @group(0) @binding(0) var<storage, read_write> o: array<u32>;
      @group(0) @binding(2) var<storage, read_write> b: array<u32>;
      fn len(p: ptr<storage, array<u32>, read_write>) -> u32 { return arrayLength(p); }
      @compute @workgroup_size(1) fn main() {
        let x = len(&o);
        let y = len(&b);
        for (var i = 0u; i != y - 16u; i += x) { o[0]++; }
      })"};
  for (const Language to : {Language::kWgsl, Language::kSpirv}) {
    const std::string output = Harden(source, {.to = to}).value().output;
    const absl::StatusOr<test::ReadBack> read = test::ReadHardened(output, to, Dialect::kWgsl);
    ASSERT_TRUE(read.ok()) << read.status();
    reference::Trial trial =
        reference::Trial::Create(read->module, {.runtime_array_length = 32}).value();
    trial.interpreter().SetLength(trial.buffers()[0], 16);
    reference::Adversary honest;
    EXPECT_EQ(trial.interpreter().Run(reference::FindFunction(read->module, "main"), honest, 100),
              reference::Ending::kReturned);
    EXPECT_EQ(trial.Outputs()[0][0], 1U);
  }
}

// Nobody can wait for 2^32 trips, so each trip here first cuts the low lane down to 2. Every borrow
// then buys three trips, and a wrong one shows in their number.
TEST(Counter, BorrowsBetweenItsLanes) {
  for (const uint64_t high : {0, 1, 5}) {
    for (const uint64_t low : {0, 1, 2}) {
      Module module = ReadWgslOrDie("var<workgroup> w: u32; fn f() { while w == 0 {} }");
      PreventInfiniteLoops(module, {.counter_start = (high << 32) | low});
      InstId loop;
      ValueId counter;
      ForEachInst(module, module[FunctionId(1)].body, [&](InstId inst) {
        if (module.op(inst) == Op::kLoop) loop = inst;
        if (module.op(inst) == Op::kVar) counter = inst;
      });
      Builder b(module);
      b.AtStart(LoopView(module, loop).body());
      const ValueId lane = b.U32(0);
      b.StoreLane(counter, lane, b.Apply(Op::kMin, {b.LoadLane(counter, lane), b.U32(2)}));

      reference::Interpreter interpreter(reference::Compile(module).value());
      reference::Adversary honest;
      EXPECT_EQ(interpreter.Run(FunctionId(1), honest, 100), reference::Ending::kReturned);
      EXPECT_EQ(interpreter.record(loop).most_trips, (3 * high) + low);
    }
  }
}

}  // namespace
}  // namespace loopguard::soundness
