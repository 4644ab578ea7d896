// The rule for a counter that walks round a ring of slots, as `i = (i + 1) % 48` does, until it is
// at a fixed one.
#include <algorithm>
#include <bit>
#include <numeric>

#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

// Whether `next` is `(counter + step) % size`, or the same with a mask, and comes to `slot`. It
// comes to every number below `size` if the step has no factor in common with that.
bool WrapsByRemainder(LoopQuery& query, const Term& next, TermId counter, TermId slot) {
  Engine& engine = query.engine();
  Terms& terms = engine.terms;
  if (!next.Is(Op::kMod) && !next.Is(Op::kAnd)) return false;
  const TermId size = next.b();
  const TermId increase =
      query.IsInvariant(size) ? Recurrences(query).Increase(next.a(), counter) : TermId();
  const std::optional<uint64_t> step = increase ? terms.constant(increase) : std::nullopt;
  if (!step || !engine.lifter.IsWellDefined(size)) return false;
  const Range sizes = engine.facts.RangeOf(size, query.back());
  if (next.op == Op::kAnd) {
    const std::optional<uint64_t> mask = sizes.constant();
    return mask && std::has_single_bit(*mask + 1) && *step % 2 == 1 &&
           engine.facts.Ordered(slot, size, {}, query.back());
  }
  // A negative counter leaves a negative remainder, and rises from there into the ring.
  if (next.is_signed && !sizes.IsNonNegative()) return false;
  const bool visits_all =
      *step == 1 || (sizes.constant() && std::gcd(*step, *sizes.constant()) == 1 &&
                     sizes.high(false) + *step <= Highest(next.width, next.is_signed));
  // WGSL's remainders by 0 are all 0.
  const Term& target = terms[slot];
  const bool is_remainder = target.Is(Op::kMod) && !target.is_signed && target.b() == size;
  return visits_all &&
         (is_remainder || engine.facts.Ordered(slot, size, Order().Strict(), query.back()));
}

// Whether `next` is one step on from the counter, or else goes back from `slot` or beyond it to
// `slot` or before it. Then the steps that follow lead there.
bool WrapsByTest(LoopQuery& query, TermId next, TermId counter, TermId slot, bool rises) {
  Engine& engine = query.engine();
  Terms& terms = engine.terms;
  const TermId step = terms.Constant(terms[counter].width, rises ? 1 : UINT64_MAX);
  const TermId stepped = terms.Make(Op::kAdd, counter, step);
  const Alternatives ways = engine.contexts.AlternativesOf(next);
  return !ways.empty() && std::ranges::all_of(ways, [&](const Alternative& way) {
    const ContextId chosen = engine.contexts.Assume(query.back(), way.choice);
    const auto precedes = [&](TermId a, TermId b, Order order) {
      return engine.facts.Ordered(rises ? a : b, rises ? b : a, order, chosen);
    };
    const TermId input = engine.facts.Resolve(way.input, chosen);
    return input == stepped ||
           (precedes(input, slot, {}) &&
            (precedes(slot, counter, {}) || precedes(slot, stepped, Order().Strict())));
  });
}

// No two repeats start at the same slot.
std::optional<uint64_t> CountSlots(LoopQuery& query, TermId counter) {
  const Range range = query.engine().facts.RangeOf(counter, query.endless());
  const Wide count = range.empty() ? 0 : range.high(false) - range.low(false) + 1;
  return count <= UINT64_MAX ? std::optional(absl::Int128Low64(count)) : std::nullopt;
}

}  // namespace

std::optional<Proof> ProveRing(LoopQuery& query, Attempt attempt) {
  if (attempt == Attempt::kQuick) return std::nullopt;
  Engine& engine = query.engine();
  for (const Fact fact : query.comparisons()) {
    const Term& test = engine.terms[fact.term];
    if (fact.holds || !test.Is(Op::kEqual) || !engine.lifter.IsWellDefined(fact.term)) continue;
    const bool is_left = query.IsInvariant(test.b());
    const TermId slot = is_left ? test.b() : test.a();
    if (!query.IsInvariant(slot)) continue;
    const TermId tested = engine.facts.Resolve(is_left ? test.a() : test.b(), query.back());
    for (const TermId counter : query.counters()) {
      const TermId next = engine.facts.Resolve(engine.lifter.Next(counter), query.back());
      if (tested != counter && tested != next) continue;
      if (WrapsByRemainder(query, engine.terms[next], counter, slot) ||
          WrapsByTest(query, next, counter, slot, true) ||
          WrapsByTest(query, next, counter, slot, false)) {
        return Proof{.counters = {{counter, /*rises=*/true}},
                     .find_max_repeats = [&query, counter](const Proof&) {
                       return CountSlots(query, counter);
                     }};
      }
    }
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
