// Counts the trips of a finite loop: exactly if it can, and otherwise from above.
#include <algorithm>

#include "src/analysis/recurrence.h"
#include "src/analysis/verdict.h"

namespace loopguard::analysis {
namespace {

// No two trips start with the same values of these counters, so there are at most as many trips as
// there are ways to choose them.
std::optional<uint64_t> CountValues(Trip& trip, const Proof& proof) {
  Engine& engine = trip.engine();
  absl::uint128 count = 1;
  for (const auto& [header, rises, is_signed] : proof.counters) {
    const Range range = engine.facts.RangeOf(header, trip.endless());
    if (range.empty()) return 0;
    Wide stride = 1;
    if (const TermId step = Recurrences(trip).StepOf(header); step && proof.counters.size() == 1) {
      const uint64_t bits = engine.terms.constant(step).value_or(rises ? 1 : UINT64_MAX);
      stride = std::max<uint64_t>(Wrap(range.width(), rises ? bits : 0 - bits), 1);
    }
    count *= absl::uint128(((range.high(is_signed) - range.low(is_signed)) / stride) + 1);
    if (count > UINT64_MAX) return std::nullopt;
  }
  return absl::Uint128Low64(count);
}

// A stride that ends does so before it repeats a value, so it passes at most once for each value
// that passes. With a constant start and step, it passes until it leaves them.
std::optional<uint64_t> MaxStridePasses(Trip& trip, const Proof::Compared& compared) {
  const auto& [value, stride, is_signed] = compared;
  Facts& facts = trip.engine().facts;
  const Range range = facts.RangeOf(value, trip.endless());
  const uint32_t width = range.width();
  const Wide low = range.low(is_signed);
  const Wide high = range.high(is_signed);
  if (range.empty()) return 0;
  if (high - low == AllOnes(width)) return AllOnes(width);
  const auto first = facts.RangeOf(stride.first, trip.entry()).constant();
  const auto step = facts.RangeOf(stride.step, trip.entry()).constant();
  if (first && step) {
    const auto steps =
        StepsToReach(width, *first, *step, Wrap(width, high + 1), Wrap(width, low - 1));
    if (steps) return steps;
  }
  // A step that cannot jump over the values that fail meets them the first time round.
  const Wide size = step ? std::min(*step, Wrap(width, 0 - *step)) : 0;
  const bool direct = size != 0 && size <= Wide(AllOnes(width)) - (high - low);
  return absl::Int128Low64(((high - low) / (direct ? size : 1)) + 1);
}

std::optional<uint64_t> MaxPasses(Trip& trip, const Proof& proof) {
  trip.engine().facts.Refuel();
  if (proof.rule == Rule::kMonotone) return CountValues(trip, proof);
  return proof.compared ? MaxStridePasses(trip, *proof.compared) : proof.max_passes;
}

std::optional<uint64_t> CountPasses(Trip& trip, Fact fact) {
  trip.engine().facts.Refuel();
  for (const auto count : {CountStridePasses, CountFloatPasses, CountByRunning}) {
    if (const std::optional<uint64_t> passes = count(trip, fact)) return passes;
  }
  return std::nullopt;
}

}  // namespace

void CountTrips(Trip& trip, const Proof& proof, Finite& finite) {
  const Engine& engine = trip.engine();
  const BlockId continuing = LoopView(engine.module, trip.loop().inst).continuing();
  const auto in_continuing = [&](InstId inst) {
    return engine.outline.position(inst) > engine.outline[continuing].begin;
  };
  if (!trip.loop().back_edge.inst) {
    finite.max_trips = engine.outline[continuing].join.edges.count == 0 ? 0 : 1;
  } else if (const TestId sole = trip.SoleTest()) {
    const uint64_t last = in_continuing(engine.outline[sole].branch) ? 1 : 0;
    const std::optional<uint64_t> passes = CountPasses(trip, trip.FactOf(sole));
    if (passes && *passes <= UINT64_MAX - last) finite.max_trips = finite.trips = *passes + last;
  }
  if (!finite.max_trips) {
    // A last trip may enter the continuing block and not come out at the back edge.
    const bool may_stop_short =
        engine.outline[continuing].join.common != trip.loop().back_edge.tests ||
        (engine.module.dialect() == Dialect::kSpirv &&
         (engine.effects.behaviors(trip.id()) & kMayReturn) != 0) ||
        (engine.effects.behaviors(trip.id()) & kMayTerminate) != 0;
    const uint64_t more = (may_stop_short ? 1 : 0) + (trip.looks_ahead() ? 1 : 0);
    const auto limit = [&](std::optional<uint64_t> passes) {
      if (!passes || *passes > UINT64_MAX - more) return;
      finite.max_trips = std::min(finite.max_trips.value_or(UINT64_MAX), *passes + more);
    };
    limit(MaxPasses(trip, proof));
    for (const Fact fact : trip.comparisons()) limit(CountPasses(trip, fact));
  }
  if (finite.max_trips == 0) finite.trips = 0;
}

}  // namespace loopguard::analysis
