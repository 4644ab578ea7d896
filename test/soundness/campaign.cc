#include "test/soundness/campaign.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "loopguard/ir/validator.h"
#include "src/ir/text/printer.h"
#include "test/reference/shrinker.h"
#include "test/reference/trial.h"
#include "test/soundness/effort.h"

namespace loopguard::soundness {
namespace {

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

// The same fault in a small program, and that program.
std::string Shrunken(const Campaign& campaign, const Subject& subject, const std::string& fault) {
  // A smaller program has other constants, and so gets other inputs: it needs more of them.
  const auto check = [&](const Module& module) {
    Tally unused;
    return campaign.property({module, subject.entry, subject.seed, 8 * subject.runs, unused});
  };
  const Module small = reference::Shrink(subject.module, [&](const Module& module) {
    return FirstLine(check(module)) == FirstLine(fault);
  });
  return check(small) + "\nThe program, shrunken:\n" + PrintModule(small);
}

}  // namespace

Tally RunCampaign(const Campaign& campaign) {
  Tally tally;
  const uint64_t first = FirstSeed();
  const uint64_t end = first + ProgramCount(campaign.programs);
  int faults_left = ByEffort(1, 8);
  for (uint64_t seed = first; seed < end && faults_left > 0; ++seed) {
    const Module program = reference::Generate(seed, campaign.flavor(seed));
    const FunctionId main = reference::FindFunction(program, "main");
    if (const absl::Status status = Validate(program); !status.ok()) {
      ADD_FAILURE() << "seed " << seed << " gives an invalid program: " << status.message();
      --faults_left;
      continue;
    }
    ++tally["programs"];
    const Subject subject = {program, main, seed, campaign.runs, tally};
    const std::string fault = campaign.property(subject);
    if (fault.empty()) continue;
    ADD_FAILURE() << "seed " << seed << ": "
                  << (Shrinks() ? Shrunken(campaign, subject, fault) : fault);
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
