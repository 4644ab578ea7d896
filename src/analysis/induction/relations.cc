// What one trip of an endless run knows from the trip before it, and from the one after.
#include <algorithm>

#include "src/analysis/induction/loop_query.h"

namespace loopguard::analysis {

std::span<const TermId> LoopQuery::PairedCounters() {
  return counters().first(std::min(counters().size(), kMaxPaired));
}

// What a phi is after any trip, if that follows from another: `w >> 1`, where each trip ends with
// `pairs = w >> 1`.
TermId LoopQuery::AsFunctionOf(TermId phi, TermId other) {
  Terms& terms = engine_.terms;
  if (phi == other || terms[phi].is_float || terms[other].is_float) return {};
  const TermId source = engine_.lifter.Next(other);
  const TermId function = terms.Substitute(engine_.lifter.Next(phi), [&](TermId id) {
    if (IsInvariant(id)) return id;
    return id == source ? other : TermId();
  });
  return function && !IsInvariant(function) ? function : TermId();
}

// A counter that starts as a function of another, and stays so, can be replaced in the tests.
bool LoopQuery::FollowOthers() {
  Terms& terms = engine_.terms;
  const auto with = [&](TermId id, TermId phi, TermId value) {
    return terms.Substitute(id, [&](TermId part) {
      if (part == phi) return value;
      return IsInvariant(part) || IsPhi(part) ? part : TermId();
    });
  };
  bool learns = false;
  for (const TermId phi : PairedCounters()) {
    for (const TermId other : PairedCounters()) {
      const TermId function = AsFunctionOf(phi, other);
      if (!function ||
          with(function, other, engine_.lifter.Entry(other)) != engine_.lifter.Entry(phi)) {
        continue;
      }
      learns = true;
      Strengthen({terms.Make(Op::kEqual, phi, function), true});
      for (const Fact fact : comparisons()) {
        const TermId same = with(fact.term, phi, function);
        if (same && same != fact.term && engine_.lifter.IsWellDefined(fact.term)) {
          Strengthen({same, fact.holds});
        }
      }
    }
  }
  return learns;
}

// The next trip meets the same tests. That is news where a tested counter trails another: after
// `start = ahead`, the test `start < n` is one of this trip's `ahead`.
bool LoopQuery::LookAhead() {
  Terms& terms = engine_.terms;
  bool learns = false;
  engine_.contexts.AnyFact(back(), entry(), [&](Fact fact) {
    if (fact.edge != 0 || !IsComparison(terms[fact.term].op)) return false;
    bool trails = false;
    const TermId next = terms.Substitute(fact.term, [&](TermId id) {
      if (!IsPhi(id)) return IsInvariant(id) ? id : TermId();
      const TermId value = engine_.lifter.Next(id);
      const TermId leader = IsPhi(value) ? value : terms[value].a();
      trails |= leader != id && IsPhi(leader);
      return value;
    });
    if (next && trails && engine_.lifter.IsWellDefined(fact.term)) {
      Strengthen({next, fact.holds});
      learns = looks_ahead_ = true;
    }
    return false;
  });
  return learns;
}

bool LoopQuery::Relate() {
  const bool follows = FollowOthers();
  if (!LookAhead() && !follows) return false;
  comparisons_.reset();
  return true;
}

ContextId LoopQuery::later() {
  Terms& terms = engine_.terms;
  ContextId context = endless();
  for (const TermId phi : PairedCounters()) {
    for (const TermId other : PairedCounters()) {
      const TermId function = AsFunctionOf(phi, other);
      const Fact same = {function ? terms.Make(Op::kEqual, phi, function) : TermId(), true};
      if (function && !engine_.contexts.States(context, same)) {
        context = engine_.contexts.Assume(context, same);
      }
    }
    // Only a step that clamps its result is worth the question, as `w = max(w / 2, 1)` is.
    const Term& next = terms[engine_.lifter.Next(phi)];
    if (next.is_float ||
        !(next.Is(Op::kMax) || next.Is(Op::kMin) || next.Is(Op::kOr) || Contexts::Chooses(next))) {
      continue;
    }
    const bool is_signed = terms[phi].is_signed;
    const Range left = engine_.facts.RangeOf(engine_.lifter.Next(phi), back());
    if (left.empty() || left.IsFull()) continue;
    const Range known = engine_.facts.RangeOf(phi, context);
    if (left.low(is_signed) > known.low(is_signed) ||
        left.high(is_signed) < known.high(is_signed)) {
      context = engine_.contexts.AssumeWithin(context, phi, is_signed, left.low(is_signed),
                                              left.high(is_signed));
    }
  }
  return context;
}

}  // namespace loopguard::analysis
