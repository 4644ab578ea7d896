// The rule for counters that are shifted, multiplied or divided. The orbit of such a counter is the
// few values that it goes through before it comes to rest: 40, 10, 2, 0 for `v >>= 2`.
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

// A comparison of the counter with a fixed bound has an exact end test.
std::optional<Proof> ProveByEndTest(LoopQuery& query) {
  Engine& engine = query.engine();
  for (const Fact fact : query.comparisons()) {
    const std::optional<EndTest> end = query.EndTestOf(fact);
    if (end && end->rule == Rule::kOrbit && engine.facts.Holds(end->ends, query.back())) {
      return Proof{{{end->counter}}, engine.terms[end->counter].width};
    }
  }
  return std::nullopt;
}

// A counter that each trip shifts, divides or multiplies by an even number has lost all its bits
// after `width` trips. It is then 0, or -1 after a signed shift.
std::optional<Proof> ProveByRestingValue(LoopQuery& query) {
  Engine& engine = query.engine();
  for (const TermId counter : query.counters()) {
    const Term& next =
        engine.terms[engine.facts.Resolve(engine.lifter.Next(counter), query.endless())];
    if (next.kind != Term::Kind::kOperation || next.a() != counter || !next.b() || next.is_float)
      continue;
    const Range by = engine.facts.RangeOf(next.b(), query.endless());
    bool decays = false;
    if (next.op == Op::kShiftLeft || next.op == Op::kShiftRight) {
      decays = !ShiftCounts(next.width, by).Contains(0);
    } else if (next.op == Op::kMul) {
      decays = (by.zeros() & 1) != 0;
    } else if (next.op == Op::kDiv) {
      decays = by.low(next.is_signed) > 1 || by.high(next.is_signed) < -1;
    }
    const bool may_rest_below = next.op == Op::kShiftRight && next.is_signed;
    if (decays && query.Excludes(counter, 0) &&
        (!may_rest_below || query.Excludes(counter, UINT64_MAX))) {
      return Proof{{{counter}}, next.width};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Proof> ProveOrbit(LoopQuery& query, Attempt attempt) {
  return attempt == Attempt::kQuick ? ProveByEndTest(query) : ProveByRestingValue(query);
}

}  // namespace loopguard::analysis
