// The rule for tests of any shape, such as `i * i <= n % 1000`. A witness is a value of a counter
// with which no trip can finish, and the rule shows that the counter comes to one.
#include "src/analysis/induction/recurrence.h"
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

// The value of a term, if the counter's is all that it depends on.
std::optional<uint64_t> ValueWith(LoopQuery& query, TermId id, TermId counter, uint64_t bits,
                                  int depth = kMaxRunDepth) {
  if (id == counter) return bits;
  Engine& engine = query.engine();
  if (!engine.budget.Spend(2 * kLook)) return std::nullopt;
  if (query.IsInvariant(id)) {
    return engine.terms[id].is_float ? std::nullopt
                                     : engine.facts.RangeOf(id, query.entry()).constant();
  }
  const Term& term = engine.terms[id];
  if (term.kind != Term::Kind::kOperation || depth == 0) return std::nullopt;
  const auto operand = [&](size_t n) {
    return ValueWith(query, term.operands[n], counter, bits, depth - 1);
  };
  if (term.op == Op::kSelect) {
    const std::optional<uint64_t> condition = operand(2);
    return condition ? operand(*condition) : std::nullopt;
  }
  const std::optional<uint64_t> a = operand(0);
  const std::optional<uint64_t> b = a && term.b() ? operand(1) : 0;
  return a && b ? Evaluate(engine.terms.OperationOf(term), *a, *b) : std::nullopt;
}

std::optional<uint64_t> RunLoop(LoopQuery& query, Fact fact, TermId counter) {
  Engine& engine = query.engine();
  if (engine.terms[counter].is_float) return std::nullopt;
  const TermId next = engine.facts.Resolve(engine.lifter.Next(counter), query.back());
  auto bits = engine.facts.RangeOf(engine.lifter.Entry(counter), query.entry()).constant();
  for (uint64_t repeats = 0; bits && repeats < kMaxRunTrips; ++repeats) {
    const std::optional<uint64_t> outcome = ValueWith(query, fact.term, counter, *bits);
    if (!outcome) break;
    if ((*outcome != 0) != fact.holds) return repeats;
    bits = ValueWith(query, next, counter, *bits);
  }
  return std::nullopt;
}

// A counter with a constant step comes to every value with its low bits, so one value with which no
// trip can finish is enough, however the tests use it. We try the ends of the type, and values that
// are large but can still be squared or scaled.
std::optional<Proof> ProveByLargeValue(LoopQuery& query) {
  Engine& engine = query.engine();
  for (const TermId counter : query.counters()) {
    const TermId step = Recurrences(query).StepOf(counter);
    const uint64_t bits = step ? engine.terms.constant(step).value_or(0) : 0;
    if (bits == 0) continue;
    const Range start = engine.facts.RangeOf(engine.lifter.Entry(counter), query.entry());
    const uint64_t kept = ~(bits | (0 - bits));
    if (((start.zeros() | start.ones()) & kept) != kept) continue;
    const uint32_t width = start.width();
    const uint64_t half = AllOnes(width) >> (width / 2);
    for (const uint64_t witness : {AllOnes(width), SignBit(width) - 1, SignBit(width), uint64_t{0},
                                   half, half >> 1, AllOnes(width) >> (width / 4)}) {
      const uint64_t reached = (witness & ~kept) | (start.ones() & kept);
      if (query.Excludes(counter, reached)) {
        return Proof{.counters = {{counter}}, .max_repeats = AllOnes(width), .witness = reached};
      }
    }
  }
  return std::nullopt;
}

// If the start, the step and the test are all constant, the loop can simply be run.
std::optional<Proof> ProveByRunning(LoopQuery& query) {
  for (const TermId counter : query.counters()) {
    for (const Fact fact : query.comparisons()) {
      if (const auto repeats = RunLoop(query, fact, counter)) return Proof{{{counter}}, repeats};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Proof> ProveWitness(LoopQuery& query, Attempt attempt) {
  if (attempt == Attempt::kQuick) return std::nullopt;
  const std::optional<Proof> proof = ProveByLargeValue(query);
  return proof ? proof : ProveByRunning(query);
}

std::optional<uint64_t> CountByRunning(LoopQuery& query, Fact comparison) {
  for (const TermId counter : query.counters()) {
    if (const auto repeats = RunLoop(query, comparison, counter)) return repeats;
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
