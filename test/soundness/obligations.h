// Turns the analysis's evidence for each verdict into formulas that must have no solution.
//
// The evidence says which counter, direction, step, witness or entry test settles a loop. Whether
// it does is left to the solver, which knows none of the analysis's rules.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "src/analysis/rules/rules.h"
#include "test/soundness/properties.h"

namespace loopguard::soundness {

struct Obligation {
  std::string claim;
  InstId loop;
  std::string script;  // SMT-LIB declarations and one assertion.
};

// For a module in the WGSL dialect. `tamper` may change each proof before it is read.
std::vector<Obligation> ObligationsOf(const Module& module, Tally& tally,
                                      const std::function<void(analysis::Proof&)>& tamper = {});

}  // namespace loopguard::soundness
