// Counts the trips of a finite loop: exactly if it can, and otherwise from above.
#include <algorithm>

#include "src/analysis/results/verdict.h"

namespace loopguard::analysis {
namespace {

std::optional<uint64_t> CountRepeats(LoopQuery& query, Fact fact) {
  for (const auto count : {CountStrideRepeats, CountFloatRepeats, CountByRunning}) {
    if (const std::optional<uint64_t> repeats = count(query, fact)) return repeats;
  }
  return std::nullopt;
}

}  // namespace

void CountTrips(LoopQuery& query, const Proof& proof, Finite& finite) {
  const Engine& engine = query.engine();
  const BlockId continuing = LoopView(engine.module, query.loop().inst).continuing();
  const auto in_continuing = [&](InstId inst) {
    return engine.outline.position(inst) > engine.outline[continuing].begin;
  };
  if (!query.loop().back_edge.inst) {
    finite.max_trips = engine.outline[continuing].join.edges.count == 0 ? 0 : 1;
  } else if (const TestId sole = query.SoleTest()) {
    const uint64_t last = in_continuing(engine.outline[sole].branch) ? 1 : 0;
    const std::optional<uint64_t> repeats = CountRepeats(query, query.FactOf(sole));
    if (repeats && *repeats <= UINT64_MAX - last) finite.max_trips = finite.trips = *repeats + last;
  }
  if (!finite.max_trips) {
    // A last trip may enter the continuing block and not come out at the back edge.
    const bool may_stop_short =
        engine.outline[continuing].join.common != query.loop().back_edge.tests ||
        (!engine.guarantees.continuing_never_returns &&
         (engine.effects.behaviors(query.id()) & kMayReturn) != 0) ||
        (engine.effects.behaviors(query.id()) & kMayTerminate) != 0;
    const uint64_t more = (may_stop_short ? 1 : 0) + (query.looks_ahead() ? 1 : 0);
    const auto limit = [&](std::optional<uint64_t> repeats) {
      if (!repeats || *repeats > UINT64_MAX - more) return;
      finite.max_trips = std::min(finite.max_trips.value_or(UINT64_MAX), *repeats + more);
    };
    limit(proof.find_max_repeats ? proof.find_max_repeats(proof) : proof.max_repeats);
    // A sole test has been tried above.
    const Fact tried = query.SoleTest() ? query.FactOf(query.SoleTest()) : Fact();
    for (const Fact fact : query.comparisons()) {
      if (fact != tried) limit(CountRepeats(query, fact));
    }
  }
  if (finite.max_trips == 0) finite.trips = 0;
}

}  // namespace loopguard::analysis
