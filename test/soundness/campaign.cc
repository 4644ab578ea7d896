#include "test/soundness/campaign.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "loopguard/ir/validator.h"
#include "src/ir/printer.h"
#include "test/reference/shrinker.h"
#include "test/reference/trial.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Tally RunCampaign(const Campaign& campaign) {
  Tally tally;
  const uint64_t first = FirstSeed();
  int faults_left = ByEffort(1, 8);
  for (uint64_t seed = first; seed < first + campaign.programs && faults_left > 0; ++seed) {
    const Module program = reference::Generate(seed, campaign.flavor(seed));
    const FunctionId main = reference::FindFunction(program, "main");
    if (const absl::Status status = Validate(program); !status.ok()) {
      ADD_FAILURE() << "seed " << seed << " gives an invalid program: " << status.message();
      --faults_left;
      continue;
    }
    ++tally["programs"];
    const std::string fault = campaign.property({program, main, seed, campaign.runs, tally});
    if (fault.empty()) continue;
    // A smaller program has other constants, and so gets other inputs: it needs more of them.
    const auto check = [&](const Module& module) {
      Tally unused;
      return campaign.property({module, main, seed, 8 * campaign.runs, unused});
    };
    const Module small = reference::Shrink(program, [&](const Module& module) {
      return FirstLine(check(module)) == FirstLine(fault);
    });
    ADD_FAILURE() << "seed " << seed << ": " << check(small) << "\nThe program, shrunken:\n"
                  << PrintModule(small);
    --faults_left;
  }
  PrintTally(tally);
  return tally;
}

void PrintTally(const Tally& tally) {
  if (ChosenEffort() == Effort::kQuick) return;
  for (const auto& [what, count] : tally) fmt::print("{:>14} {}\n", count, what);
}

}  // namespace loopguard::soundness
