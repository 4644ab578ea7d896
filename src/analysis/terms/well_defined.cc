// Searches what a term is computed from for an undefined value.
#include <iterator>
#include <vector>

#include "src/analysis/terms/lifter.h"

namespace loopguard::analysis {

std::vector<TermId> Lifter::Dependencies(TermId id) {
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::kPhi) return {Entry(id), Next(id)};
  std::vector<TermId> all;
  if (term.kind == Term::Kind::kMerge) {
    for (const MergeInput& input : terms_.inputs(id)) all.push_back(input.term);
  } else if (const auto inflows = InflowsOf(id)) {
    for (const Inflow& inflow : *inflows) all.push_back(inflow.term);
  }
  for (const TermId operand : term.operands) {
    if (operand) all.push_back(operand);
  }
  return all;
}

// Of a term that we follow no further, for lack of a rule or of budget.
bool Lifter::MayBeUndefined(const Term& leaf) {
  if (leaf.kind == Term::Kind::kUndefined) return true;
  if (leaf.kind == Term::Kind::kConstant || leaf.kind == Term::Kind::kMemory ||
      leaf.kind == Term::Kind::kLength)
    return false;
  return undefined_.MayReach(leaf.value);
}

bool Lifter::NoUndefinedReaches(TermId term) {
  if (const std::optional<bool> known = well_defined_.Get(term)) return *known;
  // All that is reached is taken for well defined, until an undefined value turns up.
  std::vector<TermId> reached = {term};
  well_defined_[term] = true;
  bool is_defined = true;
  for (size_t n = 0; is_defined && n < reached.size(); ++n) {
    const std::vector<TermId> dependencies = Dependencies(reached[n]);
    is_defined = n < kMaxTermsSearched && budget_.Spend(kLook * (2 + std::ssize(dependencies))) &&
                 !(dependencies.empty() && MayBeUndefined(terms_[reached[n]]));
    for (const TermId dependency : dependencies) {
      const std::optional<bool> known = well_defined_.Get(dependency);
      is_defined &= known.value_or(true);
      if (known) continue;
      well_defined_[dependency] = true;
      reached.push_back(dependency);
    }
  }
  if (is_defined) return true;
  for (const TermId other : reached) well_defined_[other].reset();
  if (!budget_.exhausted()) well_defined_[term] = false;
  return false;
}

}  // namespace loopguard::analysis
