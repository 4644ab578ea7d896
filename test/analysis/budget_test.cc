// What the verdicts are when a module asks for far more work than its budget allows.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/loopguard.h"
#include "src/reader/spirv/reader.h"
#include "src/reader/wgsl/reader.h"

namespace loopguard {
namespace {

// Each rule tries all that it can on this loop, and fails.
constexpr std::string_view kTangled = "if i<=j{i++;while x>j{i--;j+=j;}}\n";
constexpr std::string_view kSearch = R"(
  { var low = 0u; var high = o[3];
    while low < high {
      let middle = low + (high - low) / 2u;
      if o[middle] < 7u { low = middle + 1u; } else { high = middle; }
    } })";

std::string Repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string Shader(std::string_view body) {
  return "@group(0) @binding(0) var<storage, read_write> o: array<u32>;"
         "@compute @workgroup_size(1) fn main() { var x = o[0]; var i = o[1]; var j = o[2];" +
         std::string(body) + "o[0] = x + i + j; }";
}

Module ReadShader(std::string_view body) { return ReadWgsl({"test.wgsl", Shader(body)}).value(); }

bool RanOut(const LoopInfo& loop) {
  const auto* unknown = std::get_if<Unknown>(&loop.verdict);
  return unknown != nullptr && unknown->obstacle == Obstacle::kBudget;
}

TEST(Budget, TangledLoopsDoNotStarveTheOthers) {
  const std::string tangled = Repeated(kTangled, 300);
  const Module module = ReadShader(tangled + std::string(kSearch) + tangled);
  const std::vector<LoopInfo> loops = LoopAnalysis(module).loops();
  EXPECT_TRUE(RanOut(loops.at(299)));
  EXPECT_TRUE(loops.at(300).IsFinite());
}

TEST(Budget, InnerLoopsThatRunOutLeaveTheOuterOneItsProof) {
  const Module module =
      ReadShader("for (var k = 0u; k < 4u; k++) {" + Repeated(kTangled, 600) + "}");
  const std::vector<LoopInfo> loops = LoopAnalysis(module).loops();
  EXPECT_TRUE(RanOut(loops.back()));
  EXPECT_EQ(loops.front().trip_count(), 4U);
}

TEST(Budget, AReportAgreesWithHardeningAcrossRounds) {
  const Module module = ReadShader(Repeated(std::string(kTangled) + std::string(kSearch), 3000));
  std::vector<InstId> reported;
  for (const LoopInfo& loop : LoopAnalysis(module, {.find_assumptions = true}).loops()) {
    if (!loop.IsFinite()) reported.push_back(loop.loop.id());
  }
  std::vector<InstId> hardened;
  for (const UnprovenLoop& loop : FindUnprovenLoops(module)) hardened.push_back(loop.loop.id());
  EXPECT_GE(reported.size(), 3000U);
  EXPECT_EQ(reported, hardened);
}

// With so many loops, the module's own budget leaves each less than a guard takes.
TEST(Budget, OurGuardIsRecognisedWhateverTheOthersSpend) {
  const std::string text = Shader(Repeated(kTangled, 20'000));
  for (const Language to : {Language::kWgsl, Language::kSpirv}) {
    const Hardened hardened = Harden({"test.wgsl", text}, {.to = to, .report = false}).value();
    const Source output = {"output", hardened.output};
    const Module module = (to == Language::kWgsl ? ReadWgsl(output) : ReadSpirv(output)).value();
    const std::vector<LoopInfo> loops = LoopAnalysis(module, {.describe = false}).loops();
    const auto is_finite = [](const LoopInfo& loop) { return loop.IsFinite(); };
    EXPECT_EQ(std::count_if(loops.begin(), loops.end(), is_finite), 20'000);
  }
}

// A term that the budget cut short stands for an unknown value, and not for a fixed one.
TEST(Budget, ABoundThatIsNotFollowedToItsEndMayMove) {
  const Module module =
      ReadShader("while i != j { i++; j++;" + Repeated("j ^= x; j ^= x;", 30'000) + "}");
  EXPECT_TRUE(RanOut(LoopAnalysis(module).loops().at(0)));
}

}  // namespace
}  // namespace loopguard
