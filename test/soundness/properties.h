// What must hold of any program that the interpreter can run. Each check draws its inputs and
// options from a seed, and returns a description of the first fault, or else nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "loopguard/ir/module.h"

namespace loopguard::soundness {

// How often each thing happened, to show that a check had something to check.
using Tally = std::map<std::string, uint64_t, std::less<>>;

struct Subject {
  const Module& module;
  FunctionId entry;  // It takes no pointer.
  uint64_t seed;
  uint32_t runs;
  Tally& tally;
};

using Property = std::string (*)(const Subject&);

// Against a hostile adversary no finite loop repeats a state, counts and maxima hold, and an entry
// test is true exactly when its loop ends. Some seeds open the module or forbid signed wraparound.
std::string VerdictsHold(const Subject& subject);

// The same in an open module, for each function that another caller could run.
std::string OpenVerdictsHold(const Subject& subject);

// Each integer that a run computes lies in the range that the analysis gives it.
std::string FactsHold(const Subject& subject);

// Hardening keeps the results of runs that end, leaves only loops that are finite and that do end,
// and stops a guarded loop within the counter's start.
std::string HardeningHolds(const Subject& subject);

// What the writers print of a hardened module passes ReadHardened, and keeps the results.
std::string HardenedOutputHolds(const Subject& subject);

// Respelling for Dawn keeps the results of runs that end, and the verdicts' truth. What the WGSL
// writer prints of a loop that is respelled, or was plain, is plain.
std::string RespellingHolds(const Subject& subject);

// If the program is seen to hang, a writer of text prints its volatile guard or refuses it.
std::string WritersKeepVolatileGuards(const Subject& subject);

// A few passes in a row keep the module valid and its results the same, and verdicts hold after.
std::string PassesKeepResults(const Subject& subject);

// So does writing the module and reading it back, in each language that can hold it.
std::string RoundTripsKeepResults(const Subject& subject);

}  // namespace loopguard::soundness
