// Proves one term at most, or less than, another: from a test, from their ranges, through a term
// that an operation is known to stay above or below, or case by case.
#include <algorithm>

#include "src/analysis/facts/facts.h"

namespace loopguard::analysis {
namespace {

// A difference `a - b` near the top of a term, whose `a` (or else `b`) is `end`.
TermId FindGap(const Terms& terms, TermId id, TermId end, bool end_is_a, int depth = kMaxGapDepth) {
  const Term& term = terms[id];
  if (term.kind != Term::Kind::kOperation) return {};
  if (term.op == Op::kSub && (end_is_a ? term.a() : term.b()) == end) return id;
  if (depth == 0) return {};
  const TermId gap = FindGap(terms, term.a(), end, end_is_a, depth - 1);
  return gap ? gap : FindGap(terms, term.b(), end, end_is_a, depth - 1);
}

bool Halves(const Terms& terms, const Term& term) {
  return (term.Is(Op::kDiv) && terms.constant(term.b()) == 2) ||
         (term.Is(Op::kShiftRight) && terms.constant(term.b()) == 1);
}

}  // namespace

bool Facts::Ordered(TermId a, TermId b, Order order, ContextId context) {
  const Effort effort(budget_);
  if (!effort) return false;
  if (a == b) return !order.strict && lifter_.IsWellDefined(a);
  const Stated stated = StatedOf(a, b, order.is_signed, context);
  if (stated.Implies(order.strict)) return true;
  const TermId last_a = Resolve(a, context);
  const TermId last_b = Resolve(b, context);
  if (last_a == last_b) {
    if (!order.strict) return lifter_.IsWellDefined(last_a);
  } else {
    if (StepsIntoRoom(last_a, last_b, order.is_signed, context)) return true;
    if (const std::optional<bool> answer = ByRanges(a, b, order, context)) return *answer;
    if (!stated.may_be_less && (order.strict || !stated.may_equal)) return false;
  }
  if (order.strict && !stated.may_equal && Ordered(a, b, order.Weak(), context)) {
    return true;
  }
  // One step at a time, since a test may have been made of any term on the way.
  if (last_a != a) return Ordered(Simplify(a, context), b, order, context);
  if (last_b != b) return Ordered(a, Simplify(b, context), order, context);
  if (!order.strict) {
    // x < y leaves room for x + 1 and for y - 1.
    const TermId before_a = terms_.WithoutAddend(a, 1);
    if (before_a && Ordered(before_a, b, order.Strict(), context)) return true;
    const TermId after_b = terms_.WithoutAddend(b, -1);
    if (after_b && Ordered(a, after_b, order.Strict(), context)) return true;
  }
  return ByBounds(a, b, order, context) || ByCases(a, b, order, context) ||
         ByCall(a, b, order, context);
}

// Nothing if the ranges leave it open.
std::optional<bool> Facts::ByRanges(TermId a, TermId b, Order order, ContextId context) {
  const Range left = RangeOf(a, context);
  const Range right = RangeOf(b, context);
  const int margin = order.strict ? 1 : 0;
  if (left.empty() || right.empty()) return true;
  if (left.high(order.is_signed) + margin <= right.low(order.is_signed)) return true;
  if (left.low(order.is_signed) + margin > right.high(order.is_signed)) return false;
  return std::nullopt;
}

Facts::Stated Facts::StatedOf(TermId a, TermId b, bool is_signed, ContextId context) {
  Stated stated;
  contexts_.AnyFactOn(a, b, context, [&](Fact fact) {
    const Term& test = terms_[fact.term];
    const bool as_asked = test.a() == a && test.b() == b;
    if (!as_asked && (test.a() != b || test.b() != a)) return false;
    const bool orders = test.Is(Op::kLess) && test.is_signed == is_signed;
    if ((!orders && !test.Is(Op::kEqual)) || !lifter_.IsWellDefined(fact.term)) return false;
    bool& outcome = !orders    ? stated.may_equal
                    : as_asked ? stated.may_be_less
                               : stated.may_be_greater;
    // If the test held, its outcome is the only one left.
    const bool was_possible = outcome;
    if (fact.holds) stated = {false, false, false};
    outcome = fact.holds && was_possible;
    return false;
  });
  return stated;
}

// Whether b is a + 1 and a test has found something above a, or a is b - 1 and one has found
// something below b. Such a step cannot wrap, whatever the something is.
bool Facts::StepsIntoRoom(TermId a, TermId b, bool is_signed, ContextId context) {
  const bool rises = terms_.WithoutAddend(b, 1) == a;
  if (!rises && terms_.WithoutAddend(a, -1) != b) return false;
  const TermId from = rises ? a : b;
  return contexts_.AnyFactOn(from, from, context, [&](Fact fact) {
    const Term& test = terms_[fact.term];
    return fact.holds && test.Is(Op::kLess) && test.is_signed == is_signed &&
           (rises ? test.a() : test.b()) == from && lifter_.IsWellDefined(from);
  });
}

// Given p <= q, whether a test has put a number between them: p + 1 < q, p < q - 1 or q - p > 1.
bool Facts::HasRoomBetween(TermId p, TermId q, bool is_signed, ContextId context) {
  const uint32_t width = terms_[p].width;
  const auto finds_wide_gap = [&](Fact fact) {
    const Term& test = terms_[fact.term];
    const TermId gap = fact.holds ? test.b() : test.a();
    return test.Is(Op::kLess) && terms_[gap].Is(Op::kSub) && terms_[gap].a() == q &&
           terms_[gap].b() == p && RangeOf(gap, context).low(false) > 1;
  };
  if (contexts_.AnyFactOn(q, q, context, finds_wide_gap)) return true;
  return contexts_.AnyFactOn(p, q, context, [&](Fact fact) {
    const Term& test = terms_[fact.term];
    if (!fact.holds || !test.Is(Op::kLess) || test.is_signed != is_signed) return false;
    const bool adds = test.b() == q && terms_.WithoutAddend(test.a(), 1) == p;
    const bool subtracts = test.a() == p && terms_.WithoutAddend(test.b(), -1) == q;
    if ((!adds && !subtracts) || !lifter_.IsWellDefined(fact.term)) return false;
    const Wide wrapping = adds ? Highest(width, is_signed) : Lowest(width, is_signed);
    return !RangeOf(adds ? p : q, context).Contains(Wrap(width, wrapping));
  });
}

bool Facts::ByBounds(TermId a, TermId b, Order order, ContextId context) {
  for (const bool of_a : {true, false}) {
    const TermId term = of_a ? a : b;
    // A phi's bound is its start. That can only help against something older, and against a
    // constant its range has said as much.
    const Term& other = terms_[of_a ? b : a];
    if (terms_[term].kind == Term::Kind::kPhi &&
        (terms_[term].position <= other.position || other.kind == Term::Kind::kConstant)) {
      continue;
    }
    const Bounds bounds = BoundsOf(term, order.is_signed, context);
    for (const auto& [bound, strict] : of_a ? bounds.upper : bounds.lower) {
      const auto holds = [&, bound = bound](Order rest) {
        return of_a ? Ordered(bound, b, rest, context) : Ordered(a, bound, rest, context);
      };
      if (holds(order.Strict(order.strict && !strict))) return true;
      if (order.strict && terms_[term].kind == Term::Kind::kPhi && holds(order.Weak()) &&
          HasMoved(term, /*rises=*/!of_a, order.is_signed, context)) {
        return true;
      }
    }
  }
  return false;
}

bool Facts::ByCases(TermId a, TermId b, Order order, ContextId context) {
  // The later term first: its cases may mention the other.
  const bool a_is_later = terms_[a].position > terms_[b].position;
  for (const bool of_a : {a_is_later, !a_is_later}) {
    const Term& term = terms_[of_a ? a : b];
    const auto ordered = [&](TermId input, ContextId where) {
      return of_a ? Ordered(input, b, order, where) : Ordered(a, input, order, where);
    };
    if ((term.Is(Op::kMax) || term.Is(Op::kMin)) && ordered(term.a(), context) &&
        ordered(term.b(), context)) {
      return true;
    }
    const Alternatives all = contexts_.AlternativesOf(of_a ? a : b);
    const auto ordered_if_chosen = [&](const Alternative& one) {
      const ContextId chosen = contexts_.Assume(context, one.choice);
      return ordered(one.input, chosen) || IsImpossible(chosen, context);
    };
    if (!all.empty() && std::all_of(all.begin(), all.end(), ordered_if_chosen)) return true;
  }
  return false;
}

Facts::Bounds Facts::BoundsOf(TermId id, bool is_signed, ContextId context) {
  Bounds bounds;
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::kPhi) BoundPhi(id, is_signed, bounds);
  if (term.kind != Term::Kind::kOperation) return bounds;
  switch (term.op) {
    case Op::kAdd:
    case Op::kSub:
      BoundSum(term, is_signed, context, bounds);
      BoundInGap(term, is_signed, context, bounds);
      break;
    case Op::kMul:
    case Op::kShiftLeft: {
      const Range a = RangeOf(term.a(), context);
      const Range b = RangeOf(term.b(), context);
      if (!NeverWraps({term.op, is_signed, term.width, term.width}, a, b)) break;
      const Wide factor =
          term.op == Op::kMul ? b.low(is_signed) : ShiftCounts(term.width, b).low(false) + 1;
      if (factor < 1) break;
      if (a.low(is_signed) >= 0) bounds.lower.push_back({term.a(), factor > 1 && !a.Contains(0)});
      if (a.high(is_signed) < 0) bounds.upper.push_back({term.a(), factor > 1});
      break;
    }
    case Op::kDiv:
    case Op::kMod:
    case Op::kShiftRight:
      BoundQuotient(term, is_signed, context, bounds);
      if (Halves(terms_, term)) BoundAverage(term, is_signed, context, bounds);
      break;
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
      if (!is_signed) BoundBitwise(term, context, bounds);
      break;
    case Op::kMin:
    case Op::kMax:
      if (term.is_signed != is_signed) break;
      (term.op == Op::kMin ? bounds.upper : bounds.lower) = {{term.a(), false}, {term.b(), false}};
      break;
    default: break;
  }
  return bounds;
}

// p + d and p - d lie to one side of p, if d has one sign and they do not wrap.
void Facts::BoundSum(const Term& sum, bool is_signed, ContextId context, Bounds& bounds) {
  const bool adds = sum.op == Op::kAdd;
  for (const auto& [p, d] : {std::pair{sum.a(), sum.b()}, std::pair{sum.b(), sum.a()}}) {
    const Range base = RangeOf(p, context);
    const Range amount = RangeOf(d, context);
    for (const bool view : {false, true}) {
      const Wide least = adds ? amount.low(view) : -amount.high(view);
      const Wide most = adds ? amount.high(view) : -amount.low(view);
      if (base.low(is_signed) + least < Lowest(sum.width, is_signed) ||
          base.high(is_signed) + most > Highest(sum.width, is_signed)) {
        continue;
      }
      if (least >= 0) bounds.lower.push_back({p, least > 0});
      if (most <= 0) bounds.upper.push_back({p, most < 0});
      break;
    }
    if (!adds && !is_signed && bounds.upper.empty() && Ordered(d, p, {}, context)) {
      bounds.upper.push_back({p, !amount.Contains(0)});
    }
    if (!adds || terms_.constant(d)) break;
  }
}

// If p <= q and d is at most the distance q - p, then p + d and q - d lie between p and q.
void Facts::BoundInGap(const Term& sum, bool is_signed, ContextId context, Bounds& bounds) {
  const bool adds = sum.op == Op::kAdd;
  for (const auto& [from, d] : {std::pair{sum.a(), sum.b()}, std::pair{sum.b(), sum.a()}}) {
    if (const TermId gap = FindGap(terms_, d, from, /*end_is_a=*/!adds)) {
      const TermId p = terms_[gap].b();
      const TermId q = terms_[gap].a();
      if (Ordered(p, q, {is_signed}, context) && Ordered(d, gap, {}, context)) {
        const bool leaves = !RangeOf(d, context).Contains(0);
        const bool falls_short = Ordered(d, gap, Order().Strict(), context);
        bounds.lower.push_back({p, adds ? leaves : falls_short});
        bounds.upper.push_back({q, adds ? falls_short : leaves});
        return;
      }
    }
    if (!adds) return;
  }
}

// Dividing moves a number towards zero. WGSL's x / 0 is x, and its x % 0 is 0.
void Facts::BoundQuotient(const Term& term, bool is_signed, ContextId context, Bounds& bounds) {
  const Range a = RangeOf(term.a(), context);
  const Range b = RangeOf(term.b(), context);
  const bool is_shift = term.op == Op::kShiftRight;
  if (!is_shift && term.is_signed && !b.IsNonNegative()) return;
  const bool shrinks = is_shift ? !ShiftCounts(term.width, b).Contains(0) : b.low(false) > 1;
  if (a.IsNonNegative() || (!is_signed && !term.is_signed)) {
    if (term.op != Op::kMod) {
      bounds.upper.push_back({term.a(), shrinks && !a.Contains(0)});
      return;
    }
    bounds.upper.push_back({term.a(), false});
    if (!is_signed || b.IsNonNegative()) bounds.upper.push_back({term.b(), !b.Contains(0)});
  } else if (is_signed && term.is_signed && term.op != Op::kMod && a.high(true) < 0) {
    bounds.lower.push_back({term.a(), shrinks && a.high(true) < (is_shift ? -1 : 0)});
  }
}

// If nothing wraps, (p + q) / 2 and (p + q + 1) / 2 lie between p and q; and (p + 1) / 2 is at most
// p, since it is their case with q = 0.
void Facts::BoundAverage(const Term& term, bool is_signed, ContextId context, Bounds& bounds) {
  const TermId less_one = terms_.WithoutAddend(term.a(), 1);
  const bool rounds_up = static_cast<bool>(less_one);
  const bool needs_sign_clear = is_signed || term.is_signed;
  const Wide highest = Highest(term.width, needs_sign_clear);
  if (rounds_up) {
    const Range p = RangeOf(less_one, context);
    // Without a sign, p + 1 can only wrap to 0.
    if (!needs_sign_clear || p.high(false) < highest)
      bounds.upper.push_back({less_one, p.low(false) > 1});
  }
  const Term& sum = terms_[rounds_up ? less_one : term.a()];
  if (!sum.Is(Op::kAdd)) return;
  const Wide first = RangeOf(sum.a(), context).high(false);
  if (first + RangeOf(sum.b(), context).high(false) + (rounds_up ? 1 : 0) > highest) return;
  for (const auto& [p, q] : {std::pair{sum.a(), sum.b()}, std::pair{sum.b(), sum.a()}}) {
    if (!Ordered(p, q, {is_signed}, context)) continue;
    const bool apart = Ordered(p, q, {is_signed, true}, context);
    const bool inside = HasRoomBetween(p, q, is_signed, context);
    bounds.lower.push_back({p, inside || (apart && rounds_up)});
    bounds.upper.push_back({q, inside || (apart && !rounds_up)});
    return;
  }
}

// Without a sign, clearing bits lowers a number and setting them raises it.
void Facts::BoundBitwise(const Term& term, ContextId context, Bounds& bounds) {
  const uint64_t ones = AllOnes(term.width);
  for (const auto& [p, q] : {std::pair{term.a(), term.b()}, std::pair{term.b(), term.a()}}) {
    const Term& mask = terms_[q];
    if (term.op == Op::kOr) {
      bounds.lower.push_back(
          {p, terms_.WithoutAddend(q, 1) == p && !RangeOf(p, context).Contains(ones)});
    } else if (term.op == Op::kXor) {
      if (IsOneBitOf(q, p, context)) bounds.upper.push_back({p, true});
    } else if (mask.Is(Op::kXor) && terms_.constant(mask.b()) == ones) {
      bounds.upper.push_back({p, IsOneBitOf(mask.a(), p, context)});
    } else {
      bounds.upper.push_back(
          {p, terms_.WithoutAddend(q, -1) == p && !RangeOf(p, context).Contains(0)});
    }
  }
}

// Whether `bit` is the lowest or the highest set bit of `whole`, and there is one.
bool Facts::IsOneBitOf(TermId bit, TermId whole, ContextId context) {
  const Term& term = terms_[Resolve(bit, context)];
  const auto negates = [&](TermId id) { return terms_.Negates(id, whole); };
  const Term& index = terms_[term.b()];
  const bool finds = index.Is(Op::kCountTrailingZeros) || index.Is(Op::kFirstTrailingBit) ||
                     (index.Is(Op::kFirstLeadingBit) && !index.is_signed);
  const bool isolates =
      term.Is(Op::kAnd)
          ? (term.a() == whole && negates(term.b())) || (term.b() == whole && negates(term.a()))
          : term.Is(Op::kShiftLeft) && terms_.constant(term.a()) == 1 && finds &&
                index.a() == whole && index.width == term.width;
  return isolates && !RangeOf(whole, context).Contains(0);
}

// A phi that no trip lowers is at least its start, and the other way round.
void Facts::BoundPhi(TermId phi, bool is_signed, Bounds& bounds) {
  std::optional<Trend>& trend = trends_[phi][is_signed ? 1 : 0];
  if (!trend) {
    trend = Trend::kNone;
    const LoopOutline& loop = outline_[outline_[terms_[phi].block].loop];
    const ContextId back = Contexts::At(loop.back_edge.tests);
    const TermId next = lifter_.Next(phi);
    if (Ordered(phi, next, {is_signed}, back)) {
      trend = Trend::kUp;
    } else if (Ordered(next, phi, {is_signed}, back)) {
      trend = Trend::kDown;
    }
  }
  if (budget_.exhausted()) return trend.reset();
  if (trend != Trend::kNone) {
    (trend == Trend::kUp ? bounds.lower : bounds.upper).push_back({lifter_.Entry(phi), false});
  }
}

}  // namespace loopguard::analysis
