// The rules for counters that may wrap: each shows that a counter must come to a value with which
// the trip cannot reach the back edge.
#include <algorithm>
#include <bit>

#include "src/analysis/recurrence.h"
#include "src/analysis/trip.h"

namespace loopguard::analysis {
namespace {

constexpr uint64_t kMaxRunTrips = 200;

bool Excludes(Trip& trip, TermId counter, uint64_t bits) {
  Engine& engine = trip.engine();
  const TermId value = engine.terms.Constant(engine.terms[counter].width, bits);
  const Fact is_there = {engine.terms.Make(Op::kEqual, counter, value), true};
  return engine.facts.IsImpossible(engine.contexts.Assume(trip.endless(), is_there), trip.entry());
}

Proof StrideProof(Trip& trip, TermId value, const Stride& stride, bool is_signed) {
  const Terms& terms = trip.engine().terms;
  const bool rises = (terms.constant(stride.step).value_or(0) & SignBit(terms[value].width)) == 0;
  return {.rule = Rule::kStride,
          .counters = {{stride.counter, rises}},
          .compared = Proof::Compared{value, stride, is_signed}};
}

// Whether a stride leaves the values that one side of a comparison has at the back edge. The other
// side need not be fixed: its range has gone into those.
std::optional<Proof> LeavesRange(Trip& trip, TermId side, bool is_signed) {
  Facts& facts = trip.engine().facts;
  Recurrences recurrences(trip);
  const std::optional<Stride> stride = recurrences.StrideOf(side);
  if (!stride || !stride->counter) return std::nullopt;
  const Range passing = facts.RangeOf(side, trip.endless());
  const auto extreme = [&](bool high) {
    return facts.RangeOf(recurrences.Extreme(*stride, high, is_signed), trip.back());
  };
  const bool leaves = passing.empty() || extreme(true).low(is_signed) > passing.high(is_signed) ||
                      extreme(false).high(is_signed) < passing.low(is_signed);
  return leaves ? std::optional(StrideProof(trip, side, *stride, is_signed)) : std::nullopt;
}

// Whether a stride lands on its bound, as in `i = s; i < s + 16; i += 4`, where that ends the loop.
std::optional<Proof> LandsOnBound(Trip& trip, const MovingComparison& moving) {
  Engine& engine = trip.engine();
  const auto& [comparison, value, bound] = moving;
  if (comparison.holds != (comparison.op == Op::kLess)) return std::nullopt;
  const uint32_t width = engine.terms[bound].width;
  Recurrences recurrences(trip);
  const TermId distance = recurrences.Distance(value.first, bound);
  // Each bit of the distance has to be 0, or one that the step can change.
  const uint64_t reach = engine.facts.RangeOf(recurrences.ReachOf(value.step), trip.back()).ones();
  const Range gap = engine.facts.RangeOf(distance, trip.back());
  if ((gap.zeros() | reach) != AllOnes(width)) return std::nullopt;
  Proof proof = {Rule::kStride, {{value.counter, comparison.EndsHigh()}}, AllOnes(width)};
  const std::optional<uint64_t> far = engine.terms.constant(distance);
  const std::optional<uint64_t> step = engine.terms.constant(value.step);
  if (far && step) proof.max_passes = StepsToReach(width, 0, *step, *far, *far);
  return proof;
}

// The value of a term, if the counter's is all that it depends on.
std::optional<uint64_t> ValueWith(Trip& trip, TermId id, TermId counter, uint64_t bits,
                                  int depth = 5) {
  if (id == counter) return bits;
  Engine& engine = trip.engine();
  if (!engine.budget.Spend(2 * kLook)) return std::nullopt;
  if (trip.IsInvariant(id)) {
    return engine.terms[id].is_float ? std::nullopt
                                     : engine.facts.RangeOf(id, trip.entry()).constant();
  }
  const Term& term = engine.terms[id];
  if (term.kind != Term::Kind::kOperation || depth == 0) return std::nullopt;
  const auto operand = [&](size_t n) {
    return ValueWith(trip, term.operands[n], counter, bits, depth - 1);
  };
  if (term.op == Op::kSelect) {
    const std::optional<uint64_t> condition = operand(2);
    return condition ? operand(*condition) : std::nullopt;
  }
  const std::optional<uint64_t> a = operand(0);
  const std::optional<uint64_t> b = a && term.b() ? operand(1) : 0;
  return a && b ? Evaluate(engine.terms.OperationOf(term), *a, *b) : std::nullopt;
}

std::optional<uint64_t> Run(Trip& trip, Fact fact, TermId counter) {
  Engine& engine = trip.engine();
  if (engine.terms[counter].is_float) return std::nullopt;
  const TermId next = engine.facts.Resolve(engine.lifter.Next(counter), trip.back());
  auto bits = engine.facts.RangeOf(engine.lifter.Entry(counter), trip.entry()).constant();
  for (uint64_t passes = 0; bits && passes < kMaxRunTrips; ++passes) {
    const std::optional<uint64_t> outcome = ValueWith(trip, fact.term, counter, *bits);
    if (!outcome) break;
    if ((*outcome != 0) != fact.holds) return passes;
    bits = ValueWith(trip, next, counter, *bits);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Proof> ProveByEndTest(Trip& trip) {
  Engine& engine = trip.engine();
  for (const Fact fact : trip.comparisons()) {
    const Term& test = engine.terms[fact.term];
    if (test.kind != Term::Kind::kOperation) continue;
    const std::optional<EndTest> end = trip.EndTestOf(fact);
    const std::optional<MovingComparison> moving = end ? end->moving : std::nullopt;
    if (end && engine.facts.Holds(end->ends, trip.back())) {
      if (!moving) {
        const uint32_t width = engine.terms[end->counter].width;
        return Proof{
            end->rule, {{end->counter}}, end->rule == Rule::kOrbit ? width : AllOnes(width)};
      }
      const TermId value = moving->comparison.value_is_left ? test.a() : test.b();
      const bool alone = trip.IsInvariant(value == test.a() ? test.b() : test.a());
      Proof proof = StrideProof(trip, value, moving->value, test.is_signed);
      if (!alone) {
        proof.compared.reset();
        proof.max_passes = AllOnes(engine.terms[value].width);
      }
      return proof;
    }
    if (moving) {
      if (auto proof = LandsOnBound(trip, *moving)) return proof;
      continue;
    }
    for (const TermId side : {test.a(), test.b()}) {
      if (auto proof = LeavesRange(trip, side, test.is_signed)) return proof;
    }
  }
  return std::nullopt;
}

// A counter that each trip shifts, divides or multiplies by an even number has lost all its bits
// after `width` trips. It is then 0, or -1 after a signed shift.
std::optional<Proof> ProveDecay(Trip& trip) {
  Engine& engine = trip.engine();
  for (const TermId counter : trip.counters()) {
    const Term& next =
        engine.terms[engine.facts.Resolve(engine.lifter.Next(counter), trip.endless())];
    if (next.kind != Term::Kind::kOperation || next.a() != counter || !next.b() || next.is_float)
      continue;
    const Range by = engine.facts.RangeOf(next.b(), trip.endless());
    bool decays = false;
    if (next.op == Op::kShiftLeft || next.op == Op::kShiftRight) {
      decays = !ShiftCounts(next.width, by).Contains(0);
    } else if (next.op == Op::kMul) {
      decays = (by.zeros() & 1) != 0;
    } else if (next.op == Op::kDiv) {
      decays = by.low(next.is_signed) > 1 || by.high(next.is_signed) < -1;
    }
    const bool may_rest_below = next.op == Op::kShiftRight && next.is_signed;
    if (decays && Excludes(trip, counter, 0) &&
        (!may_rest_below || Excludes(trip, counter, UINT64_MAX))) {
      return Proof{Rule::kOrbit, {{counter}}, next.width};
    }
  }
  return std::nullopt;
}

// A counter with a constant step comes to every value with its low bits, so one value with which no
// trip can finish is enough, however the tests use it. We try the ends of the type, and values that
// are large but can still be squared or scaled.
std::optional<Proof> ProveWitness(Trip& trip) {
  Engine& engine = trip.engine();
  for (const TermId counter : trip.counters()) {
    engine.facts.Refuel();
    const TermId step = Recurrences(trip).StepOf(counter);
    const uint64_t bits = step ? engine.terms.constant(step).value_or(0) : 0;
    if (bits == 0) continue;
    const Range start = engine.facts.RangeOf(engine.lifter.Entry(counter), trip.entry());
    const uint64_t kept = ~(bits | (0 - bits));
    if (((start.zeros() | start.ones()) & kept) != kept) continue;
    const uint32_t width = start.width();
    const uint64_t half = AllOnes(width) >> (width / 2);
    for (const uint64_t witness : {AllOnes(width), SignBit(width) - 1, SignBit(width), uint64_t{0},
                                   half, half >> 1, AllOnes(width) >> (width / 4)}) {
      const uint64_t reached = (witness & ~kept) | (start.ones() & kept);
      if (Excludes(trip, counter, reached)) {
        return Proof{Rule::kWitness, {{counter}}, AllOnes(width), reached};
      }
    }
  }
  return std::nullopt;
}

std::optional<Proof> ProveByRunning(Trip& trip) {
  for (const TermId counter : trip.counters()) {
    for (const Fact fact : trip.comparisons()) {
      if (const auto passes = Run(trip, fact, counter))
        return Proof{Rule::kWitness, {{counter}}, passes};
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> CountByRunning(Trip& trip, Fact comparison) {
  for (const TermId counter : trip.counters()) {
    if (const auto passes = Run(trip, comparison, counter)) return passes;
  }
  return std::nullopt;
}

std::optional<uint64_t> CountStridePasses(Trip& trip, Fact comparison) {
  const std::optional<EndTest> end = trip.EndTestOf(comparison);
  const std::optional<MovingComparison> moving = end ? end->moving : std::nullopt;
  if (!moving) return std::nullopt;
  const auto constant = [&](TermId term) {
    return trip.engine().facts.RangeOf(term, trip.entry()).constant();
  };
  const std::optional<uint64_t> first = constant(moving->value.first);
  const std::optional<uint64_t> step = first ? constant(moving->value.step) : std::nullopt;
  const std::optional<uint64_t> bound = step ? constant(moving->bound) : std::nullopt;
  if (!bound) return std::nullopt;
  return CountPasses(trip.engine().terms[moving->bound].width, moving->comparison, *first, *step,
                     *bound);
}

}  // namespace loopguard::analysis
