#include "src/analysis/results/assumptions.h"

#include <vector>

#include "src/analysis/results/decide.h"

namespace loopguard::analysis {
namespace {

bool HasEvidence(const LoopInfo& loop) { return !std::holds_alternative<Unknown>(loop.verdict); }

// Whether each loop keeps its verdict under these options, or gets a better one.
std::vector<bool> Reprove(const Structure& first, const AnalysisOptions& options,
                          std::span<const LoopInfo> loops) {
  std::vector<bool> kept(loops.size());
  Structure structure(first, options);
  const auto note = [&](LoopQuery& query, Finding& finding) {
    const size_t at = query.id().index - 1;
    kept[at] = finding.proof || (finding.IsConditional() && !loops[at].IsFinite());
  };
  DecideLoops(structure, note, [&](LoopId loop) { return HasEvidence(loops[loop.index - 1]); });
  return kept;
}

}  // namespace

// One that is not needed stays dropped while the other is tried, so that the verdict holds on just
// those that are listed.
void FindAssumptions(const Structure& structure, const AnalysisOptions& options,
                     std::span<LoopInfo> loops) {
  const Guarantees& guarantees = structure.guarantees;
  std::vector<bool> trials[2][2];
  const auto holds = [&](size_t loop, bool signed_wrap, bool call_sites) -> bool {
    const bool drops_a_used_one = (!signed_wrap && guarantees.signed_wrap.was_used()) ||
                                  (!call_sites && guarantees.known_call_sites.was_used());
    if (!drops_a_used_one) return true;
    std::vector<bool>& kept = trials[signed_wrap][call_sites];
    AnalysisOptions stricter = options;
    stricter.signed_wrap = signed_wrap;
    stricter.open_module = !call_sites;
    if (kept.empty()) kept = Reprove(structure, stricter, loops);
    return kept[loop];
  };
  for (size_t loop = 0; loop < loops.size(); ++loop) {
    if (!HasEvidence(loops[loop]) || holds(loop, false, false)) continue;
    Assumptions& needs = loops[loop].assumptions;
    needs.call_sites = !options.open_module && !holds(loop, options.signed_wrap, false);
    needs.signed_wrap = options.signed_wrap && !holds(loop, false, needs.call_sites);
  }
}

}  // namespace loopguard::analysis
