// A shuffle's result may bound a loop or an index, so it must be defined for any lane. The
// conformance check `lowering` runs such shuffles on a driver.
#include <string_view>

#include "gtest/gtest.h"
#include "loopguard/loopguard.h"
#include "test/spirv/assembly.h"

namespace loopguard::spirv {
namespace {

constexpr std::string_view kShuffles = R"(
  enable subgroups;
  @group(0) @binding(0) var<storage, read_write> o: array<u32, 8>;
  @group(0) @binding(1) var<uniform> p: vec4u;
  @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) l: u32) {
    let x = subgroupShuffle(l + 1u, p.x);
    let y = subgroupShuffleDown(l + 1u, p.x);
    for (var i = 0u; i != x; i++) { if l == 0u { o[0]++; } }
    if l == 0u { o[y] = 100u + y; o[7] = x; }
  })";

TEST(Lanes, StayInRange) {
  const auto hardened = Harden({"shuffles", kShuffles}, {.to = Language::kSpirv});
  ASSERT_TRUE(hardened.ok()) << hardened.status();
  const Words words = WordsOf(hardened->output);
  EXPECT_EQ(Faults(words), "");
  Module module = Read(words);
  const ValueId lane = module.operands(Named(module, "x")).back();
  EXPECT_EQ(module.op(lane), Op::kMin);
  // The other shuffle's result is used only if its source exists.
  const InstId y = Named(module, "y");
  ASSERT_EQ(module.op(y), Op::kSelect);
  const ValueId zero = module.Zero(kU32);
  EXPECT_EQ(module.operands(y)[0], zero);
}

}  // namespace
}  // namespace loopguard::spirv
