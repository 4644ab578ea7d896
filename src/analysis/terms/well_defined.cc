// Searches what a term is computed from for an undefined value.
#include <algorithm>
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

// Its constant, or else any value.
Range Lifter::PlainRange(TermId id) const {
  const std::optional<uint64_t> bits = terms_.constant(id);
  return bits ? Range::Constant(terms_[id].width, *bits) : Range(terms_[id].width);
}

// Whether inlining or peeling can make a hazard certain, as in `x / d` where a caller passes 0.
bool Lifter::MayBecomeCertain(const Term& term) {
  const uint8_t hazards = term.hazards & (kBadDivisor | kWideShift);
  if (hazards == 0 || terms_[term.b()].a()) return false;
  const Range a = PlainRange(term.a());
  return std::ranges::any_of(Dependencies(term.b()), [&](TermId source) {
    const Range b = PlainRange(source);
    return IsCertain(HazardsWith(hazards, term.op, term.is_signed, a, b), a, b);
  });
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
    const Term term_now = terms_[reached[n]];  // A copy, since lifting may move it.
    is_defined = n < kMaxTermsSearched && budget_.Spend(kLook * (2 + std::ssize(dependencies))) &&
                 !(dependencies.empty() ? MayBeUndefined(term_now) : MayBecomeCertain(term_now));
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
