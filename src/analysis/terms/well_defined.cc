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
    for (const MergeInput& input : terms_.inputs(id)) {
      if (!input.is_dead) all.push_back(input.term);
    }
  } else if (const auto inflows = InflowsOf(id)) {
    for (const Inflow& inflow : *inflows) all.push_back(inflow.term);
  }
  for (const TermId operand : term.operands) {
    if (operand) all.push_back(operand);
  }
  return all;
}

// A phi takes nothing from a way that leads neither into its loop nor back to the top. Rust leaves
// its iterator undefined on the way out.
std::vector<TermId> Lifter::LiveDependencies(TermId id) {
  if (terms_[id].kind != Term::Kind::kPhi) return Dependencies(id);
  const LoopOutline& loop = outline_[outline_[terms_[id].block].loop];
  std::vector<TermId> all;
  find_sources_(Entry(id), loop.entry_tests, all);
  find_sources_(Next(id), loop.back_edge.tests, all);
  // No dependency at all would make it a leaf.
  all.push_back(id);
  return all;
}

// Its constant, or else any value.
Range Lifter::PlainRange(TermId id) const {
  const std::optional<uint64_t> bits = terms_.constant(id);
  return bits ? Range::Constant(terms_[id].width, *bits) : Range(terms_[id].width);
}

// The plain ranges of what `id` may be a copy of, through calls, merges and trips. Nothing if there
// are too many to search.
std::optional<std::vector<Range>> Lifter::Sources(TermId id) {
  std::vector<Range> ranges;
  std::vector<TermId> copies = {id};
  for (size_t n = 0; n < copies.size(); ++n) {
    if (copies.size() > kMaxSources || !budget_.Spend(kStep)) return std::nullopt;
    if (n == 0 || terms_.constant(copies[n])) ranges.push_back(PlainRange(copies[n]));
    if (terms_[copies[n]].a() && terms_[copies[n]].hazards != kTooWide) continue;
    for (const TermId source : Dependencies(copies[n])) {
      if (std::ranges::find(copies, source) == copies.end()) copies.push_back(source);
    }
  }
  return ranges;
}

// Whether inlining or peeling can make a hazard certain, as in `x / d` where a caller passes 0.
bool Lifter::MayBecomeCertain(const Term& term) {
  if (term.hazards == 0 || term.hazards == kTooWide) return false;
  const size_t first = term.op == Op::kClamp ? 1 : 0;
  const auto firsts = Sources(term.operands[first]);
  const auto seconds = term.operands[first + 1] ? Sources(term.operands[first + 1]) : firsts;
  if (!firsts || !seconds) return true;
  for (const Range& a : *firsts) {
    for (const Range& b : *seconds) {
      if (IsCertain(HazardsWith(term.hazards, term.op, term.is_signed, a, b), a, b)) return true;
    }
  }
  return false;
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
  // Ruling out a way rests on further terms, so the second search is not always the better.
  if (SearchDefined(term, &Lifter::Dependencies) ||
      SearchDefined(term, &Lifter::LiveDependencies)) {
    return true;
  }
  if (!budget_.exhausted()) well_defined_[term] = false;
  return false;
}

bool Lifter::SearchDefined(TermId term, std::vector<TermId> (Lifter::*dependencies_of)(TermId)) {
  // All that is reached is taken for well defined, until an undefined value turns up.
  std::vector<TermId> reached = {term};
  well_defined_[term] = true;
  bool is_defined = true;
  for (size_t n = 0; is_defined && n < reached.size(); ++n) {
    const std::vector<TermId> dependencies = (this->*dependencies_of)(reached[n]);
    const Term& term_now = terms_[reached[n]];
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
  return false;
}

}  // namespace loopguard::analysis
