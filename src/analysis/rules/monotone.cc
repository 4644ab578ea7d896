// The rule for counters that move one way and never wrap, and so run out of values.
#include <algorithm>

#include "src/analysis/induction/paths.h"
#include "src/analysis/induction/pieces.h"
#include "src/analysis/induction/recurrence.h"
#include "src/analysis/rules/rules.h"

namespace loopguard::analysis {
namespace {

Move MoveOf(LoopQuery& query, const Proof::Entry& entry, ContextId path) {
  Engine& engine = query.engine();
  const TermId next = engine.lifter.Next(entry.phi);
  const TermId low = entry.rises ? entry.phi : next;
  const TermId high = entry.rises ? next : entry.phi;
  const bool holds_on = engine.facts.Ordered(low, high, {entry.is_signed, false}, path);
  if (holds_on && engine.facts.Ordered(low, high, {entry.is_signed, true}, path)) {
    return Move::kAdvances;
  }
  const Move move = MoveByPieces(query, entry.phi, entry.rises, entry.is_signed, path);
  return move == Move::kAny && holds_on ? Move::kMayStall : move;
}

// Finds a lexicographic ranking. A counter that never goes back can advance only so often, so in an
// endless run the paths that advance it would stop being taken, and the rest must then do.
class Ranker {
 public:
  Ranker(LoopQuery& query, ContextId trips, Paths::Detail detail)
      : query_(query), engine_(query.engine()), paths_(query, trips, detail) {}

  std::optional<Proof> Rank() {
    while (!paths_.empty() && (AdvanceInOrder() || AdvanceToEquality() || CloseGap())) {
    }
    if (!paths_.AreImpossible()) return std::nullopt;
    return proof_.counters.empty() ? Proof::NeverRepeats() : proof_;
  }

 private:
  bool IsUnranked(TermId counter) const {
    return !engine_.terms[counter].is_float &&
           std::ranges::find(proof_.counters, counter, &Proof::Entry::phi) == proof_.counters.end();
  }

  bool AdvanceInOrder() {
    for (const TermId counter : query_.counters()) {
      if (!IsUnranked(counter)) continue;
      const bool own_sign = engine_.terms[counter].is_signed;
      for (const bool is_signed : {own_sign, !own_sign}) {
        for (const bool rises : {true, false}) {
          const Proof::Entry entry = {counter, rises, is_signed};
          const auto move = [&](ContextId path) { return MoveOf(query_, entry, path); };
          if (!paths_.DropAdvancing(counter, move)) continue;
          proof_.counters.push_back(entry);
          return true;
        }
      }
    }
    return false;
  }

  // A counter that steps by one, and only where it is not at a fixed value, comes nearer to that
  // value even as it wraps.
  bool AdvanceToEquality() {
    Terms& terms = engine_.terms;
    for (const TermId equality : query_.equalities()) {
      const Term& test = terms[equality];
      const bool is_left = query_.IsInvariant(test.b());
      const TermId side = is_left ? test.a() : test.b();
      const TermId bound = is_left ? test.b() : test.a();
      const bool is_offset = terms[side].Is(Op::kAdd) && terms.constant(terms[side].b());
      const TermId counter = is_offset ? terms[side].a() : side;
      if (!query_.IsInvariant(bound) || !query_.IsPhi(counter) || !IsUnranked(counter)) continue;
      for (const bool rises : {true, false}) {
        const auto move = [&](ContextId path) {
          const TermId next = engine_.facts.Resolve(engine_.lifter.Next(counter), path);
          if (next == counter) return Move::kMayStall;
          const bool nears = terms.WithoutAddend(next, rises ? 1 : -1) == counter &&
                             engine_.contexts.States(path, {equality, false});
          return nears ? Move::kAdvances : Move::kAny;
        };
        if (!paths_.DropAdvancing(counter, move)) continue;
        const TermId distance = terms.Make(Op::kSub, rises ? bound : side, rises ? side : bound);
        proof_.counters.push_back({.phi = counter, .rises = rises, .distance = distance});
        return true;
      }
    }
    return false;
  }

  // A tested difference of two counters may fall, whichever of them is the greater.
  bool CloseGap() {
    Terms& terms = engine_.terms;
    for (const Fact fact : query_.comparisons()) {
      const Term& test = terms[fact.term];
      const TermId gap = terms[test.a()].Is(Op::kSub) ? test.a() : test.b();
      const TermId high = terms[gap].a();
      const TermId low = terms[gap].b();
      if (!terms[gap].Is(Op::kSub) || !query_.IsPhi(high) || !query_.IsPhi(low) ||
          !IsUnranked(low) || !engine_.lifter.IsWellDefined(gap)) {
        continue;
      }
      const auto move = [&](ContextId path) {
        const TermId top = AboveLow(engine_.lifter.Next(high), gap, path);
        const TermId bottom = AboveLow(engine_.lifter.Next(low), gap, path);
        if (!top || !bottom) return Move::kAny;
        const TermId next = terms.Make(Op::kSub, top, bottom);
        if (next == gap) return Move::kMayStall;
        return engine_.facts.Ordered(next, gap, Order().Strict(), path) ? Move::kAdvances
                                                                        : Move::kAny;
      };
      if (!paths_.DropAdvancing(low, move)) continue;
      proof_.counters.push_back({.phi = low, .rises = true, .distance = gap});
      return true;
    }
    return false;
  }

  // `id - low`, where `gap` is `high - low` and `id` is a sum with one of the two. Otherwise none.
  TermId AboveLow(TermId id, TermId gap, ContextId path, int depth = kMaxGapDepth) {
    Terms& terms = engine_.terms;
    id = engine_.facts.Resolve(id, path);
    const Term& sum = terms[id];
    if (id == terms[gap].a()) return gap;
    if (id == terms[gap].b()) return terms.Constant(sum.width, 0);
    if (depth == 0 || !(sum.Is(Op::kAdd) || sum.Is(Op::kSub))) return {};
    if (const TermId left = AboveLow(sum.a(), gap, path, depth - 1))
      return terms.Make(sum.op, left, sum.b());
    const TermId right = sum.op == Op::kAdd ? AboveLow(sum.b(), gap, path, depth - 1) : TermId();
    return right ? terms.Make(Op::kAdd, sum.a(), right) : TermId();
  }

  LoopQuery& query_;
  Engine& engine_;
  Paths paths_;
  Proof proof_;
};

// Looks for two counters that start in order and that each trip keeps so, as the ends of a search
// do.
bool FindOrderedPair(LoopQuery& query) {
  Engine& engine = query.engine();
  const std::span counters = query.counters().first(std::min(query.counters().size(), kMaxPaired));
  for (const TermId low : counters) {
    for (const TermId high : counters) {
      const Term& a = engine.terms[low];
      const Term& b = engine.terms[high];
      if (low == high || a.is_float || b.is_float || a.width != b.width || a.width == 1) continue;

      const Fact in_order = {engine.terms.Less(high, low, a.is_signed), false};
      const auto holds = [&](TermId (Lifter::*at)(TermId), ContextId context) {
        const TermId first = (engine.lifter.*at)(low);
        return engine.facts.Ordered(first, (engine.lifter.*at)(high), {a.is_signed}, context);
      };
      if (!holds(&Lifter::Entry, query.entry())) continue;
      const ContextId induction = engine.contexts.Induce(query.back(), query.id(), in_order);
      if (!holds(&Lifter::Next, induction)) continue;
      query.Strengthen(in_order);
      // Only the order may show that the two stay within their starts.
      const auto number = [&](Wide value) {
        return engine.terms.Constant(a.width, Wrap(a.width, value));
      };
      const TermId least = number(engine.facts.RangeOf(low, induction).low(a.is_signed));
      const TermId most = number(engine.facts.RangeOf(high, induction).high(a.is_signed));
      query.Strengthen({engine.terms.Less(low, least, a.is_signed), false});
      query.Strengthen({engine.terms.Less(most, high, a.is_signed), false});
      return true;
    }
  }
  return false;
}

// The common case, which needs no ranges: `i < b` leaves room for `i + 1`,
// whatever b is, and `b < i` for `i - 1`.
std::optional<Proof> ProveUnitStep(LoopQuery& query) {
  Engine& engine = query.engine();
  if (query.tests().empty()) return std::nullopt;
  const Fact fact = query.FactOf(query.tests().front());
  const Term& test = engine.terms[fact.term];
  if (!test.Is(Op::kLess) || !fact.holds) return std::nullopt;
  for (const bool rises : {true, false}) {
    const TermId counter = rises ? test.a() : test.b();
    if (!query.IsPhi(counter) || !engine.lifter.IsWellDefined(counter)) continue;
    if (engine.terms.WithoutAddend(engine.lifter.Next(counter), rises ? 1 : -1) != counter)
      continue;
    return Proof{{{counter, rises, test.is_signed}}};
  }
  return std::nullopt;
}

std::optional<Proof> ProveByRanking(LoopQuery& query) {
  for (const Paths::Detail detail : {Paths::Detail::kCoarse, Paths::Detail::kFine}) {
    if (std::optional<Proof> proof = Ranker(query, query.endless(), detail).Rank()) return proof;
  }
  if (FindOrderedPair(query)) return Ranker(query, query.endless(), Paths::Detail::kFine).Rank();
  // The first trip may go any way, as a mip chain's does that starts with a width of 0.
  const ContextId later = query.later();
  if (later == query.endless()) return std::nullopt;
  std::optional<Proof> proof = Ranker(query, later, Paths::Detail::kFine).Rank();
  if (!proof) return std::nullopt;
  proof->later = later;
  if (proof->max_repeats) ++*proof->max_repeats;
  return proof;
}

// How many steps of one the counter has room for.
Wide RoomOf(LoopQuery& query, const Proof::Entry& entry) {
  const Range range = query.engine().facts.RangeOf(entry.phi, query.endless());
  return range.high(entry.is_signed) - range.low(entry.is_signed);
}

// The gap between a counter that rises and one that falls, if it cannot close. It has at most so
// many values.
std::optional<Wide> CountGaps(LoopQuery& query, Proof::Entry low, Proof::Entry high) {
  Engine& engine = query.engine();
  if (!low.rises) std::swap(low, high);
  const Order order = {low.is_signed};
  if (!low.rises || high.rises || high.is_signed != order.is_signed ||
      engine.terms[low.phi].width != engine.terms[high.phi].width ||
      !engine.facts.Ordered(low.phi, high.phi, order, query.endless())) {
    return std::nullopt;
  }
  const Wide top = engine.facts.RangeOf(high.phi, query.endless()).high(order.is_signed);
  const Wide bottom = engine.facts.RangeOf(low.phi, query.endless()).low(order.is_signed);
  const bool apart = engine.facts.Ordered(low.phi, high.phi, order.Strict(), query.endless());
  return std::max<Wide>(top - bottom + (apart ? 0 : 1), 0);
}

// In a ranking a later counter may start afresh whenever an earlier one advances. If none ever
// does, as in a merge or a binary search, each trip uses up some of their room for good.
std::optional<Wide> CountSteps(LoopQuery& query, const Proof& proof) {
  Wide count = 1 + RoomOf(query, proof.counters[0]);
  for (const Proof::Entry& entry : std::span(proof.counters).subspan(1)) {
    const auto move = [&](ContextId path) { return MoveOf(query, entry, path); };
    Paths paths(query, query.endless(), Paths::Detail::kFine);
    if (!paths.DropAdvancing(entry.phi, move)) return std::nullopt;
    count += RoomOf(query, entry);
  }
  if (proof.counters.size() != 2) return count;
  return std::min(count, CountGaps(query, proof.counters[0], proof.counters[1]).value_or(count));
}

// No two trips start with the same values of these counters, so there are at most as many trips as
// there are ways to choose them.
std::optional<uint64_t> CountValues(LoopQuery& query, const Proof& proof) {
  Engine& engine = query.engine();
  constexpr absl::uint128 kTooMany = absl::MakeUint128(1, 0);
  absl::uint128 count = 1;
  for (const auto& [phi, rises, is_signed, distance] : proof.counters) {
    const Range range = engine.facts.RangeOf(distance ? distance : phi, query.endless());
    if (range.empty()) return 0;
    Wide stride = 1;
    if (const TermId step = Recurrences(query).StepOf(phi);
        step && !distance && proof.counters.size() == 1) {
      const uint64_t bits = engine.terms.constant(step).value_or(rises ? 1 : UINT64_MAX);
      stride = std::max<uint64_t>(Wrap(range.width(), rises ? bits : 0 - bits), 1);
    }
    const absl::uint128 values(((range.high(is_signed) - range.low(is_signed)) / stride) + 1);
    count = values == kTooMany ? kTooMany : std::min(count * values, kTooMany);
  }
  if (proof.counters.size() > 1) {
    if (const std::optional<Wide> steps = CountSteps(query, proof)) {
      count = std::min(count, absl::uint128(*steps));
    }
  }
  if (proof.later) ++count;  // The first trip may lie outside the ranking.
  return count < kTooMany ? std::optional(absl::Uint128Low64(count)) : std::nullopt;
}

}  // namespace

std::optional<Proof> ProveMonotone(LoopQuery& query, Attempt attempt) {
  std::optional<Proof> proof =
      attempt == Attempt::kQuick ? ProveUnitStep(query) : ProveByRanking(query);
  // Counters that wrap have no order between them.
  const auto wraps = [](const Proof::Entry& entry) { return static_cast<bool>(entry.distance); };
  if (proof && !proof->counters.empty() &&
      (proof->counters.size() == 1 || std::ranges::none_of(proof->counters, wraps))) {
    proof->find_max_repeats = [&query](const Proof& found) { return CountValues(query, found); };
  }
  return proof;
}

}  // namespace loopguard::analysis
