// The rule for float counters. While a counter is finite and its step is at least the distance
// between the floats around it, the sum is a later float however it is rounded.
#include <algorithm>
#include <cmath>

#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

// A factor has to differ from 1 by far more than a few roundings of an f16.
constexpr double kLeastGrowth = 1.01;

// `counter` against `bound`, mirrored if need be so that the loop ends when the counter is high.
struct FloatLoop {
  TermId counter;
  bool rises;
  bool strict;
  bool tests_next;  // The test reads the counter after its step.
  Op op;
  FloatRange start;
  FloatRange step;
  FloatRange bound;
};

FloatRange Mirrored(const FloatRange& range) {
  return {-range.high, -range.low, range.scale, range.spread};
}

// The step and the bound have the ranges that they have in `context`.
std::optional<FloatLoop> MatchFloatLoop(LoopQuery& query, Fact fact, TermId counter,
                                        ContextId context) {
  Engine& engine = query.engine();
  const Term& test = engine.terms[fact.term];
  if (test.kind != Term::Kind::kFloat || test.op != Op::kLess || !engine.terms[counter].is_float) {
    return std::nullopt;
  }
  const TermId next_id = engine.lifter.Next(counter);
  const Term& next = engine.terms[next_id];
  const bool is_left = test.a() == counter || test.a() == next_id;
  const TermId tested = is_left ? test.a() : test.b();
  if ((tested != counter && tested != next_id) || next.kind != Term::Kind::kFloat || !next.b()) {
    return std::nullopt;
  }
  const bool commutes = next.op == Op::kAdd || next.op == Op::kMul;
  if (next.a() != counter && !(commutes && next.b() == counter)) return std::nullopt;

  const auto start = engine.facts.FloatRangeOf(engine.lifter.Entry(counter), query.entry());
  const auto step = engine.facts.FloatRangeOf(next.a() == counter ? next.b() : next.a(), context);
  const auto bound = engine.facts.FloatRangeOf(is_left ? test.b() : test.a(), context);
  if (!start || !step || !bound) return std::nullopt;
  FloatLoop loop = {
      counter, is_left == fact.holds, fact.holds, tested == next_id, next.op, *start, *step,
      *bound};
  if (loop.op != Op::kAdd && loop.op != Op::kSub) return loop;
  if ((loop.op == Op::kSub) == loop.rises) loop.step = Mirrored(loop.step);
  if (!loop.rises) {
    loop.start = Mirrored(loop.start);
    loop.bound = Mirrored(loop.bound);
  }
  loop.op = Op::kAdd;
  return loop;
}

// The largest magnitude that any part of the counter's sum can have.
double Reach(const FloatLoop& loop) {
  return std::max(loop.start.scale, loop.bound.scale) + loop.step.scale;
}

std::optional<Proof> ProveSum(const FloatLoop& loop, const FloatFormat& format) {
  const double spacing = format.Spacing(Reach(loop));
  if (Reach(loop) + spacing >= format.largest ||
      loop.step.low < std::max(spacing, format.smallest_normal)) {
    return std::nullopt;
  }
  Proof proof = {{{loop.counter, loop.rises}}};
  const double gain = loop.step.low - std::max(2 * spacing, format.smallest_normal);
  if (gain > loop.step.low / 2) {
    proof.max_repeats =
        static_cast<uint64_t>(std::max(loop.bound.high - loop.start.low, 0.0) / gain) + 2;
  }
  return proof;
}

// A positive normal counter that each trip multiplies runs out of exponents.
std::optional<Proof> ProveProduct(const FloatLoop& loop, const FloatFormat& format) {
  const FloatRange& by = loop.step;
  const bool divides = loop.op == Op::kDiv;
  const double limit = 0.25 / format.smallest_normal;
  if ((!divides && loop.op != Op::kMul) || by.low != by.high || by.low < 1 / limit ||
      by.low > limit) {
    return std::nullopt;
  }
  const double factor = divides ? 1 / by.low : by.low;
  const bool ends = loop.rises
                        ? factor > kLeastGrowth && loop.start.low >= format.smallest_normal &&
                              Reach(loop) * factor * kLeastGrowth < format.largest
                        : factor * kLeastGrowth < 1 && loop.bound.low >= 2 * format.smallest_normal;
  return ends ? std::optional(Proof{{{loop.counter, loop.rises}}}) : std::nullopt;
}

}  // namespace

std::optional<Proof> ProveFloat(LoopQuery& query, Attempt attempt) {
  if (attempt == Attempt::kQuick) return std::nullopt;
  for (const TermId counter : query.counters()) {
    for (const Fact fact : query.comparisons()) {
      const std::optional<FloatLoop> loop = MatchFloatLoop(query, fact, counter, query.back());
      if (!loop) continue;
      const FloatFormat format(query.engine().terms[counter].width);
      auto proof = loop->op == Op::kAdd ? ProveSum(*loop, format) : ProveProduct(*loop, format);
      if (proof) return proof;
    }
  }
  return std::nullopt;
}

// If the start and the step are multiples of the widest spacing on the way, no sum is rounded.
std::optional<uint64_t> CountFloatRepeats(LoopQuery& query, Fact comparison) {
  for (const TermId counter : query.counters()) {
    // The trip that fails the test never comes to the back edge, so no fact of that may count.
    const std::optional<FloatLoop> loop = MatchFloatLoop(query, comparison, counter, query.entry());
    if (!loop || loop->op != Op::kAdd) continue;
    const FloatFormat format(query.engine().terms[counter].width);
    const double unit = std::max(format.Spacing(Reach(*loop)), format.smallest_normal);
    const auto is_whole = [&](const FloatRange& range) {
      return range.low == range.high && std::fmod(range.low, unit) == 0;
    };
    if (!ProveSum(*loop, format) || !is_whole(loop->start) || !is_whole(loop->step) ||
        loop->bound.low != loop->bound.high) {
      continue;
    }
    const double step = loop->step.low / unit;
    const double first = (loop->start.low / unit) + (loop->tests_next ? step : 0);
    const double end =
        loop->strict ? std::ceil(loop->bound.low / unit) : std::floor(loop->bound.low / unit) + 1;
    return static_cast<uint64_t>(std::max(std::ceil((end - first) / step), 0.0));
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
