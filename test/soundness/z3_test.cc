#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "test/soundness/campaign.h"
#include "test/soundness/cases.h"
#include "test/soundness/effort.h"
#include "test/soundness/obligations.h"

namespace loopguard::soundness {
namespace {

// One of "unsat", "sat" and "unknown" for each. Z3's limit counts work and not time, so that a busy
// machine gives the same answers.
std::vector<std::string> AskZ3(const std::vector<Obligation>& obligations) {
  if (obligations.empty()) return {};
  const std::string path = fmt::format("{}loopguard-{}.smt2", testing::TempDir(), getpid());
  {
    std::ofstream script(path);
    for (const Obligation& one : obligations) {
      script << "(push)\n"
             << one.script << "(set-option :rlimit " << ByEffort(200'000, 2'000'000)
             << ")\n(check-sat-using qfbv)\n(set-option :rlimit 0)\n(pop)\n";
    }
  }
  std::vector<std::string> answers;
  FILE* const z3 = popen(fmt::format("z3 '{}' 2>&1", path).c_str(), "r");
  for (char line[512]; z3 && std::fgets(line, sizeof line, z3);) {
    answers.emplace_back(line, std::string_view(line).find('\n'));
  }
  if (z3) pclose(z3);
  std::remove(path.c_str());
  answers.resize(obligations.size(), "nothing");
  return answers;
}

std::string Discharge(const Module& module, Tally& tally,
                      const std::function<void(analysis::Proof&)>& tamper = {}) {
  const std::vector<Obligation> obligations = ObligationsOf(module, tally, tamper);
  const std::vector<std::string> answers = AskZ3(obligations);
  for (size_t at = 0; at < answers.size(); ++at) {
    const auto& [claim, loop, script] = obligations[at];
    if (answers[at] != "unsat" && answers[at] != "unknown") {
      return fmt::format("Z3 answers {}, against the claim that {}\nof the loop on line {}:\n{}",
                         answers[at], claim, module.position(loop).line, script);
    }
    ++tally[answers[at] == "unsat" ? "obligations proven" : "obligations timed out"];
    const uint32_t line = module.position(loop).line;
    if (answers[at] == "unknown" && line != 0) fmt::print("timeout on line {}: {}\n", line, claim);
  }
  return "";
}

TEST(Z3, ConfirmsTheEvidenceForTheCases) {
  Tally tally;
  for (const CaseFile& file : ReadCases("test/cases/verdicts")) {
    const std::string fault = Discharge(file.module, tally);
    EXPECT_TRUE(fault.empty()) << file.path << ": " << fault;
  }
  PrintTally(tally);
  EXPECT_GE(tally["proofs"], 50U);
  EXPECT_GE(tally["entry tests"], 12U);
  EXPECT_LT(tally["obligations timed out"], tally["obligations proven"] / 10);
}

TEST(Z3, ConfirmsTheEvidenceForGeneratedPrograms) {
  Tally tally =
      RunCampaign({[](const Subject& subject) { return Discharge(subject.module, subject.tally); },
                   ByEffort<uint64_t>(15, 150), 1, [](uint64_t) { return reference::Flavor(); }});
  EXPECT_GT(tally["proofs"], tally["programs"] / 2);
  EXPECT_LT(tally["obligations timed out"], tally["obligations proven"] / 10);
}

TEST(Z3, RefutesForgedEvidence) {
  const Module module = ReadWgslOrDie("fn f(n: u32) { for (var i = 0u; i < n; i++) {} }");
  Tally tally;
  EXPECT_EQ(Discharge(module, tally), "");
  const std::function<void(analysis::Proof&)> forgeries[] = {
      [](analysis::Proof& proof) { proof.counters[0].rises = false; },
      [](analysis::Proof& proof) { proof.counters[0].is_signed = true; },
      [](analysis::Proof& proof) { proof.rule = Rule::kNeverRepeats; },
      [](analysis::Proof& proof) {
        proof = {.counters = proof.counters, .max_repeats = 32, .rule = Rule::kOrbit};
      }};
  for (const auto& forgery : forgeries)
    EXPECT_EQ(Discharge(module, tally, forgery).substr(0, 14), "Z3 answers sat");
}

}  // namespace
}  // namespace loopguard::soundness
