#include "src/analysis/induction/recurrence.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "src/analysis/induction/entry_values.h"

namespace loopguard::analysis {

bool Recurrences::IsFixed(TermId term) {
  if (!engine_.lifter.IsWellDefined(term)) return false;
  if (query_.IsInvariant(term)) return true;
  if (movable_ == nullptr || !movable_->CanMove(term)) return false;
  to_move_.push_back(term);
  return true;
}

TermId Recurrences::StepOf(TermId phi) {
  const bool is_integer = !terms_[phi].is_float && terms_[phi].width > 1;
  if (!is_integer || !engine_.lifter.IsWellDefined(phi)) return {};
  return Increase(engine_.lifter.Next(phi), phi);
}

TermId Recurrences::Increase(TermId id, TermId phi) {
  const Effort effort(engine_.budget);
  if (!effort) return {};
  id = engine_.facts.Resolve(id, query_.back());
  const Term& term = terms_[id];
  if (id == phi) return terms_.Constant(term.width, 0);
  if (term.Is(Op::kAdd) || term.Is(Op::kSub)) {
    const bool swapped = !IsFixed(term.b());
    if (swapped && (term.op == Op::kSub || !IsFixed(term.a()))) return {};
    const TermId before = Increase(swapped ? term.b() : term.a(), phi);
    return before ? terms_.Make(term.op, before, swapped ? term.a() : term.b()) : TermId();
  }
  if (const TermId added = AddedByInnerLoop(id)) {
    const TermId before = Increase(engine_.lifter.Entry(id), phi);
    return before ? terms_.Make(Op::kAdd, before, added) : TermId();
  }
  TermId common;
  for (const Alternative& one : engine_.contexts.AlternativesOf(id)) {
    const TermId increase = Increase(one.input, phi);
    if (!increase || (common && increase != common)) return {};
    common = increase;
  }
  return common;
}

TermId Recurrences::AddedByInnerLoop(TermId phi) {
  const Term& term = terms_[phi];
  if (term.kind != Term::Kind::kPhi || term.position <= query_.loop().begin) return {};
  const LoopId loop = engine_.outline[term.block].loop;
  // A guard may end the loop after any trip.
  if (!engine_.structure.finite[loop]) return {};
  const Test& last = engine_.outline[engine_.outline[loop].back_edge.tests];
  if (!engine_.budget.Spend(kRecord * last.depth)) return {};
  LoopQuery inner(engine_, loop);
  const TestId sole = inner.SoleTest();
  const TermId step = sole ? Recurrences(inner).StepOf(phi) : TermId();
  if (!step || !IsFixed(step)) return {};

  const Fact stays = inner.FactOf(sole);
  if (const std::optional<uint64_t> repeats = CountStrideRepeats(inner, stays)) {
    return terms_.Make(Op::kMul, step, terms_.Constant(term.width, *repeats));
  }
  // Without a sign, `k = 0; k < m; k++` repeats m times.
  const std::optional<EndTest> end = inner.EndTestOf(stays);
  if (!end || !end->moving) return {};
  const auto& [comparison, value, bound] = *end->moving;
  const bool counts_up = comparison.op == Op::kLess && comparison.holds &&
                         comparison.value_is_left && terms_.constant(value.first) == 0 &&
                         terms_.constant(value.step) == 1;
  const bool is_count =
      counts_up && terms_[bound].width == term.width && IsFixed(bound) &&
      (!comparison.is_signed || engine_.facts.RangeOf(bound, inner.entry()).IsNonNegative());
  return is_count ? terms_.Make(Op::kMul, step, bound) : TermId();
}

std::optional<Stride> Recurrences::StrideOf(TermId id) {
  const Effort effort(engine_.budget);
  const Term& term = terms_[id];
  if (!effort || term.is_float) return std::nullopt;
  if (term.hazards == kTooWide) {
    // It has to fit on the trip that leaves too, so no fact of the back edge may go into this.
    const TermId exact = engine_.facts.Resolve(id, query_.entry());
    if (exact != id) return StrideOf(exact);
  }
  if (IsFixed(id)) return Stride{id, terms_.Constant(term.width, 0)};
  if (query_.IsPhi(id)) {
    const TermId step = StepOf(id);
    if (!step) return std::nullopt;
    return Stride{engine_.lifter.Entry(id), step, id};
  }
  const bool is_sum = term.Is(Op::kAdd) || term.Is(Op::kSub);
  if (!is_sum && !term.Is(Op::kMul) && !term.Is(Op::kShiftLeft)) return std::nullopt;
  std::optional<Stride> a = StrideOf(term.a());
  std::optional<Stride> b = a ? StrideOf(term.b()) : std::nullopt;
  if (!b) return std::nullopt;
  if (term.op == Op::kMul && b->counter) std::swap(a, b);
  if (!is_sum && b->counter) return std::nullopt;
  const TermId first = terms_.Make(term.op, a->first, b->first);
  if (!a->counter && !b->counter) return Stride{first, a->step};
  return Stride{first, terms_.Make(term.op, a->step, is_sum ? b->step : b->first),
                a->counter ? a->counter : b->counter};
}

std::optional<MovingComparison> Recurrences::Match(Fact fact, bool is_mirrored) {
  const Term& test = terms_[fact.term];
  if (!test.Is(Op::kLess) && !test.Is(Op::kEqual)) return std::nullopt;
  std::optional<Stride> a = StrideOf(test.a());
  std::optional<Stride> b = a ? StrideOf(test.b()) : std::nullopt;
  if (!b || (!a->counter && !b->counter)) return std::nullopt;
  // The end of a Rust range stays, and is a phi only because it shares a struct with the counter.
  if (a->counter && terms_.constant(b->step) == 0) b->counter = {};
  if (b->counter && terms_.constant(a->step) == 0) a->counter = {};
  Comparison comparison = {test.op, test.is_signed, static_cast<bool>(a->counter), fact.holds};
  if (!b->counter) return MovingComparison{comparison, *a, b->first};
  if (!a->counter) return MovingComparison{comparison, *b, a->first};
  // Equality does not mind if both sides stop moving by the same amount.
  if (test.op != Op::kEqual) return std::nullopt;
  if (is_mirrored) std::swap(a, b);
  return MovingComparison{
      comparison, {a->first, terms_.Make(Op::kSub, a->step, b->step), a->counter}, b->first};
}

// Whether the loop ends when it compares `value`.
TermId Recurrences::Ends(const Comparison& comparison, TermId value, TermId bound) {
  if (!comparison.value_is_left) std::swap(value, bound);
  const TermId test = terms_.Make(comparison.op, value, bound, comparison.is_signed);
  return comparison.holds ? terms_.Not(test) : test;
}

// Adding a step again and again gives every number that agrees with the first in the bits below the
// step's lowest, and no other.
TermId Recurrences::Extreme(const Stride& stride, bool high, bool is_signed) {
  const uint32_t width = terms_[stride.first].width;
  const TermId reach = ReachOf(stride.step);
  const TermId kept = terms_.Complement(reach);
  if (!is_signed) {
    return high ? terms_.Make(Op::kOr, stride.first, reach)
                : terms_.Make(Op::kAnd, stride.first, kept);
  }
  const TermId end = terms_.Constant(width, high ? SignBit(width) - 1 : SignBit(width));
  const TermId low_part = terms_.Make(Op::kAnd, stride.first, kept);
  return terms_.Make(Op::kOr, low_part, terms_.Make(Op::kAnd, reach, end));
}

// Whether a stride ever is `target`.
TermId Recurrences::Hits(const Stride& stride, TermId target) {
  const uint32_t width = terms_[target].width;
  const TermId reach = ReachOf(stride.step);
  const TermId kept = terms_.Complement(reach);
  const TermId off = terms_.Make(Op::kAnd, terms_.Make(Op::kSub, target, stride.first), kept);
  return terms_.Make(Op::kEqual, off, terms_.Constant(width, 0));
}

TermId Recurrences::Distance(TermId a, TermId b) {
  const Term& from = terms_[a];
  const Term& to = terms_[b];
  if (a == b) return terms_.Constant(from.width, 0);
  if (to.Is(Op::kAdd) && (to.a() == a || to.b() == a)) return to.a() == a ? to.b() : to.a();
  if (from.Is(Op::kAdd) && from.a() == b) return terms_.Negate(from.b());
  if (to.Is(Op::kAdd) && from.Is(Op::kAdd) && to.a() == from.a()) return Distance(from.b(), to.b());
  return terms_.Make(Op::kSub, b, a);
}

TermId Recurrences::StrideTest(const MovingComparison& moving) {
  const auto& [comparison, value, bound] = moving;
  if (comparison.op == Op::kLess) {
    return Ends(comparison, Extreme(value, comparison.EndsHigh(), comparison.is_signed), bound);
  }
  if (!comparison.holds) return Hits(value, bound);
  const TermId stays = terms_.Make(Op::kEqual, value.step, terms_.Constant(terms_[bound].width, 0));
  const TermId differs = Ends(comparison, value.first, bound);
  return terms_.Make(Op::kOr, differs, terms_.Not(stays));
}

// Multiplying by an even constant shifts the start out within `width` trips, so all the values can
// be listed.
TermId Recurrences::OrbitTestOfProduct(const Comparison& comparison, const Term& next,
                                       TermId bound) {
  const std::optional<uint64_t> by = terms_.constant(next.b());
  const uint64_t factor = by ? *Evaluate(terms_.OperationOf(next), 1, *by) : 1;
  if (factor % 2 != 0 || !engine_.budget.Spend(kRecord * next.width)) return {};
  std::vector<TermId> all;
  for (uint64_t power = 1; all.empty() || power != 0; power = Wrap(next.width, power * factor)) {
    all.push_back(
        terms_.Make(Op::kMul, engine_.lifter.Entry(next.a()), terms_.Constant(next.width, power)));
  }
  all.push_back(terms_.Constant(next.width, 0));
  Op combine = comparison.EndsHigh() ? Op::kMax : Op::kMin;
  if (comparison.op == Op::kEqual) {
    combine = Op::kOr;
    for (TermId& value : all) value = Ends(comparison, value, bound);
  }
  // Taking pairs from the front keeps the tree shallow.
  for (size_t n = 0; n + 1 < all.size(); n += 2) {
    all.push_back(terms_.Make(combine, all[n], all[n + 1], comparison.is_signed));
  }
  return combine == Op::kOr ? all.back() : Ends(comparison, all.back(), bound);
}

// Shifting right or dividing either leaves the start as it is or goes straight to a resting value.
// A threshold that lies on the way is crossed at one end or the other.
TermId Recurrences::OrbitTestOfQuotient(const Comparison& comparison, const Term& next,
                                        TermId bound) {
  const bool until_zero =
      comparison.op == Op::kEqual && !comparison.holds && terms_.constant(bound) == 0;
  const bool is_straight = comparison.op == Op::kLess && comparison.is_signed == next.is_signed &&
                           !(next.op == Op::kDiv && next.is_signed);
  if ((!until_zero && !is_straight) || !IsFixed(next.b())) return {};
  const TermId start = engine_.lifter.Entry(next.a());
  const auto number = [&](uint64_t bits) { return terms_.Constant(terms_[next.b()].width, bits); };
  TermId rest = terms_.Constant(next.width, 0);
  TermId moves;
  if (next.op == Op::kShiftRight) {
    const TermId most = number(next.width - 1);
    moves = terms_.Less(number(0), terms_.Make(Op::kAnd, next.b(), most), false);
    if (next.is_signed) rest = terms_.Make(Op::kShiftRight, start, most, true);
  } else if (next.is_signed) {  // All but -1, 0 and 1 do.
    moves = terms_.Less(number(2), terms_.Make(Op::kAdd, next.b(), number(1)), false);
  } else {
    moves = terms_.Less(number(1), next.b(), false);
  }
  const TermId later = terms_.Make(Op::kAnd, moves, Ends(comparison, rest, bound));
  return terms_.Make(Op::kOr, Ends(comparison, start, bound), later);
}

// A power of two that steps towards the bound meets its extreme before it wraps. So where the end
// test holds, it needs no signed wraparound. A decorated step is different: its overflow gives any
// value, with which a loop that fails the test might yet end.
TermId Recurrences::StepWithoutWrap(const Comparison& comparison, TermId next) {
  if (terms_[next].kind != Term::Kind::kPartial || IsWeakened(engine_.module, terms_[next].value) ||
      comparison.op != Op::kLess || !comparison.is_signed) {
    return {};
  }
  const Term& sum = terms_[terms_.WhereDefined(terms_[next])];
  const uint64_t step =
      sum.Is(Op::kAdd) && sum.a() == terms_[next].a() ? terms_.constant(sum.b()).value_or(0) : 0;
  const uint64_t size = Wrap(sum.width, comparison.EndsHigh() ? step : 0 - step);
  return std::has_single_bit(size) && size != SignBit(sum.width) ? sum.b() : TermId();
}

TermId Recurrences::MirroredTestOf(Fact fact) {
  const Term& test = terms_[fact.term];
  if (!test.Is(Op::kEqual) || query_.IsInvariant(test.a()) || query_.IsInvariant(test.b()))
    return {};
  const std::optional<MovingComparison> moving = Match(fact, /*is_mirrored=*/true);
  return moving ? StrideTest(*moving) : TermId();
}

std::optional<EndTest> Recurrences::EndTestOf(Fact fact) {
  if (const std::optional<MovingComparison> moving = Match(fact)) {
    return EndTest{StrideTest(*moving), Rule::kStride, moving->value.counter, moving};
  }
  const Term& test = terms_[fact.term];
  if (!test.Is(Op::kLess) && !test.Is(Op::kEqual)) return std::nullopt;
  const Comparison comparison = {test.op, test.is_signed, query_.IsPhi(test.a()), fact.holds};
  const TermId counter = comparison.value_is_left ? test.a() : test.b();
  const TermId bound = comparison.value_is_left ? test.b() : test.a();
  if (!query_.IsPhi(counter) || !engine_.lifter.IsWellDefined(counter) || !IsFixed(bound)) {
    return std::nullopt;
  }
  const TermId next_id = engine_.facts.Resolve(engine_.lifter.Next(counter), query_.back());
  Term next = terms_[next_id];
  if (next.a() != counter) return std::nullopt;
  if (const TermId step = StepWithoutWrap(comparison, next_id)) {
    const Stride stride = {engine_.lifter.Entry(counter), step, counter};
    return EndTest{StrideTest({comparison, stride, bound}), Rule::kStride, counter};
  }
  if (next.Is(Op::kAdd) && next.b() == counter) {
    next.op = Op::kMul;
    next.operands[1] = terms_.Constant(next.width, 2);
  }
  TermId ends;
  if (next.Is(Op::kMul) || next.Is(Op::kShiftLeft))
    ends = OrbitTestOfProduct(comparison, next, bound);
  if (next.Is(Op::kDiv) || next.Is(Op::kShiftRight))
    ends = OrbitTestOfQuotient(comparison, next, bound);
  return ends ? std::optional(EndTest{ends, Rule::kOrbit, counter}) : std::nullopt;
}

std::optional<uint64_t> CountStrideRepeats(LoopQuery& query, Fact comparison) {
  const std::optional<EndTest> end = query.EndTestOf(comparison);
  const std::optional<MovingComparison> moving = end ? end->moving : std::nullopt;
  if (!moving) return std::nullopt;
  const auto constant = [&](TermId term) {
    return query.engine().facts.RangeOf(term, query.entry()).constant();
  };
  const std::optional<uint64_t> first = constant(moving->value.first);
  const std::optional<uint64_t> step = first ? constant(moving->value.step) : std::nullopt;
  const std::optional<uint64_t> bound = step ? constant(moving->bound) : std::nullopt;
  if (!bound) return std::nullopt;
  return CountRepeats(query.engine().terms[moving->bound].width, moving->comparison, *first, *step,
                      *bound);
}

}  // namespace loopguard::analysis
