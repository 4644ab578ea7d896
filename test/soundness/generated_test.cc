#include <gtest/gtest.h>

#include "test/soundness/campaign.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

// The floors keep the generator honest: a check of programs that never hang, or never end, is
// empty.

TEST(GeneratedPrograms, VerdictsHold) {
  Tally tally = RunCampaign({VerdictsHold, ByEffort<uint64_t>(5'000, 380'000), 8});
  const uint64_t loops = tally["loops"];
  EXPECT_GT(tally["entered, finite"], loops / 5);
  EXPECT_GT(tally["entered, with an exact count"], loops / 50);
  EXPECT_GT(tally["seen to hang, conditional"], loops / 200);
  EXPECT_GT(tally["seen to hang, unknown"], loops / 50);
  EXPECT_GT(tally["runs that came to a kill or an unreachable"], tally["programs"] / 4);
  EXPECT_GT(tally["runs that discarded"], tally["programs"] / 10);
}

TEST(GeneratedPrograms, FactsHold) {
  Tally tally = RunCampaign({FactsHold, ByEffort<uint64_t>(1'000, 10'000), 8});
  EXPECT_GT(tally["values with a range"], 5 * tally["programs"]);
}

TEST(GeneratedPrograms, HardeningHolds) {
  Tally tally = RunCampaign({HardeningHolds, ByEffort<uint64_t>(600, 8'000), 8});
  EXPECT_GT(tally["entry checks"], tally["programs"] / 50);
  EXPECT_GT(tally["results compared"], tally["programs"] / 2);
}

TEST(GeneratedPrograms, HardenedOutputHolds) {
  Tally tally = RunCampaign(
      {HardenedOutputHolds, ByEffort<uint64_t>(200, 8'000), 4, reference::Flavor::WritableFor});
  EXPECT_GT(tally["hardened to WGSL"], tally["programs"] / 2);
  EXPECT_GT(tally["hardened to SPIR-V"], tally["programs"] / 4);
  EXPECT_GT(tally["results compared"], tally["programs"] / 2);
}

TEST(GeneratedPrograms, RespellingHolds) {
  for (const auto flavor : {reference::Flavor::For, reference::Flavor::WritableFor}) {
    Tally tally = RunCampaign({RespellingHolds, ByEffort<uint64_t>(400, 8'000), 8, flavor});
    EXPECT_GT(tally["respelled"], tally["programs"] / 5);
    EXPECT_GT(tally["respelled to WGSL"], tally["programs"] / 10);
    EXPECT_GT(tally["results compared"], tally["programs"]);
  }
}

TEST(GeneratedPrograms, WritersKeepVolatileGuards) {
  Tally tally = RunCampaign({WritersKeepVolatileGuards, ByEffort<uint64_t>(1500, 20'000), 1,
                             reference::Flavor::WritableFor});
  EXPECT_GT(tally["guards kept"], 0U);
}

TEST(GeneratedPrograms, PassesKeepResults) {
  Tally tally = RunCampaign({PassesKeepResults, ByEffort<uint64_t>(600, 8'000), 8});
  EXPECT_GT(tally["results compared"], tally["programs"]);
}

TEST(GeneratedPrograms, RoundTripsKeepResults) {
  Tally tally = RunCampaign({RoundTripsKeepResults, ByEffort<uint64_t>(500, 5'000), 6});
  EXPECT_GT(tally["through SPIR-V"], tally["programs"] / 30);
  EXPECT_GT(tally["through WGSL"], tally["programs"] / 8);
  EXPECT_GT(tally["results compared"], tally["programs"]);
}

}  // namespace
}  // namespace loopguard::soundness
