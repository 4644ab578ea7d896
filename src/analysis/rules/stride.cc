// The rule for a value with a fixed step, which may wrap: `i != n; i += 3`. It comes to every
// number that agrees with its start in the bits below the step's lowest, and one of those fails the
// test.
#include <algorithm>

#include "src/analysis/induction/recurrence.h"
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

// A stride that ends does so before it repeats a value, so the loop repeats at most once for each
// value that meets the test. With a constant start and step, it repeats until it leaves them.
std::optional<uint64_t> MaxStrideRepeats(LoopQuery& query, TermId value, const Stride& stride,
                                         bool is_signed) {
  Facts& facts = query.engine().facts;
  const Range range = facts.RangeOf(value, query.endless());
  const uint32_t width = range.width();
  const Wide low = range.low(is_signed);
  const Wide high = range.high(is_signed);
  if (range.empty()) return 0;
  if (high - low == AllOnes(width)) return AllOnes(width);
  const auto first = facts.RangeOf(stride.first, query.entry()).constant();
  const auto step = facts.RangeOf(stride.step, query.entry()).constant();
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

Proof StrideProof(LoopQuery& query, TermId value, const Stride& stride, bool is_signed) {
  const Terms& terms = query.engine().terms;
  const bool rises = (terms.constant(stride.step).value_or(0) & SignBit(terms[value].width)) == 0;
  return {.counters = {{stride.counter, rises}}, .find_max_repeats = [=, &query](const Proof&) {
            return MaxStrideRepeats(query, value, stride, is_signed);
          }};
}

// Whether a stride leaves the values that one side of a comparison has at the back edge. The other
// side need not be fixed: its range has gone into those.
std::optional<Proof> LeavesRange(LoopQuery& query, TermId side, bool is_signed) {
  Facts& facts = query.engine().facts;
  Recurrences recurrences(query);
  const std::optional<Stride> stride = recurrences.StrideOf(side);
  if (!stride || !stride->counter) return std::nullopt;
  const Range going_on = facts.RangeOf(side, query.endless());
  const auto extreme = [&](bool high) {
    return facts.RangeOf(recurrences.Extreme(*stride, high, is_signed), query.back());
  };
  const bool leaves = going_on.empty() || extreme(true).low(is_signed) > going_on.high(is_signed) ||
                      extreme(false).high(is_signed) < going_on.low(is_signed);
  return leaves ? std::optional(StrideProof(query, side, *stride, is_signed)) : std::nullopt;
}

// Whether a stride lands on its bound, as in `i = s; i < s + 16; i += 4`, where that ends the loop.
std::optional<Proof> LandsOnBound(LoopQuery& query, const MovingComparison& moving) {
  Engine& engine = query.engine();
  const auto& [comparison, value, bound] = moving;
  if (comparison.holds != (comparison.op == Op::kLess)) return std::nullopt;
  const uint32_t width = engine.terms[bound].width;
  Recurrences recurrences(query);
  const TermId distance = recurrences.Distance(value.first, bound);
  // Each bit of the distance has to be 0, or one that the step can change.
  const uint64_t reach = engine.facts.RangeOf(recurrences.ReachOf(value.step), query.back()).ones();
  const Range gap = engine.facts.RangeOf(distance, query.back());
  if ((gap.zeros() | reach) != AllOnes(width)) return std::nullopt;
  Proof proof = {{{value.counter, comparison.EndsHigh()}}, AllOnes(width)};
  const std::optional<uint64_t> far = engine.terms.constant(distance);
  const std::optional<uint64_t> step = engine.terms.constant(value.step);
  if (far && step) proof.max_repeats = StepsToReach(width, 0, *step, *far, *far);
  return proof;
}

// The proof of a comparison whose end test is known to hold.
Proof ProofOfEndTest(LoopQuery& query, const Term& test, const EndTest& end) {
  const uint64_t all_values = AllOnes(query.engine().terms[test.a()].width);
  if (!end.moving) return {{{end.counter}}, all_values};
  const bool is_left = end.moving->comparison.value_is_left;
  Proof proof =
      StrideProof(query, is_left ? test.a() : test.b(), end.moving->value, test.is_signed);
  // If both sides move, the range of one says nothing of the trips.
  return query.IsInvariant(is_left ? test.b() : test.a()) ? proof
                                                          : Proof{proof.counters, all_values};
}

// A test before the loop may say that one of its comparisons fails in the end, and not which. The
// entry check of a loop with several tests does.
std::optional<Proof> ProveByAnyEndTest(LoopQuery& query) {
  Engine& engine = query.engine();
  ContextId none_fails = query.back();
  Proof proof = {.max_repeats = 0};
  for (const Fact fact : query.comparisons()) {
    const std::optional<EndTest> end = query.EndTestOf(fact);
    if (!end) continue;
    none_fails = engine.contexts.Assume(none_fails, {end->ends, false});
    if (const TermId same = Recurrences(query).MirroredTestOf(fact)) {
      none_fails = engine.contexts.Assume(none_fails, {same, false});
    }
    proof.counters.push_back({end->counter});
    proof.max_repeats = std::max(*proof.max_repeats, AllOnes(engine.terms[end->counter].width));
  }
  const auto is_refuted = [&](Fact fact) {
    return Contexts::Chooses(engine.terms[fact.term]) && engine.facts.Refutes(fact, none_fails);
  };
  // If the loop's own facts are enough, it never repeats, which is the better proof.
  const auto needs_end_tests = [&](Fact fact) {
    return is_refuted(fact) && !engine.facts.Refutes(fact, query.endless());
  };
  const bool ends =
      !proof.counters.empty() && engine.contexts.AnyFact(query.entry(), {}, needs_end_tests);
  return ends ? std::optional(proof) : std::nullopt;
}

}  // namespace

std::optional<Proof> ProveStride(LoopQuery& query, Attempt attempt) {
  if (attempt != Attempt::kQuick) return ProveByAnyEndTest(query);
  Engine& engine = query.engine();
  for (const Fact fact : query.comparisons()) {
    const Term& test = engine.terms[fact.term];
    if (test.kind != Term::Kind::kOperation) continue;
    const std::optional<EndTest> end = query.EndTestOf(fact);
    const auto holds = [&](TermId ends) { return ends && engine.facts.Holds(ends, query.back()); };
    if (end && end->rule == Rule::kStride &&
        (holds(end->ends) || holds(Recurrences(query).MirroredTestOf(fact)))) {
      return ProofOfEndTest(query, test, *end);
    }
    const std::optional<MovingComparison> moving = end ? end->moving : std::nullopt;
    if (moving) {
      if (auto proof = LandsOnBound(query, *moving)) return proof;
      continue;
    }
    for (const TermId side : {test.a(), test.b()}) {
      if (auto proof = LeavesRange(query, side, test.is_signed)) return proof;
    }
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
