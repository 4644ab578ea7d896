// Orders a term against what it was before an inner loop or a call, which did the moving.
#include <algorithm>

#include "src/analysis/facts/facts.h"

namespace loopguard::analysis {

// Whether a phi has left its start: each trip moves it on, and some fact of the context would not
// be so on the first trip.
bool Facts::HasMoved(TermId phi, bool rises, bool is_signed, ContextId context) {
  const LoopOutline& loop = outline_[outline_[terms_[phi].block].loop];
  const auto on_first_trip = [&](TermId id) {
    const Term& term = terms_[id];
    if (term.kind == Term::Kind::kPhi && term.block == loop.body) return lifter_.Entry(id);
    return term.position < loop.begin ? id : TermId();
  };
  const bool is_later = contexts_.AnyFact(context, {}, [&](Fact fact) {
    if (fact.edge != 0 || terms_[fact.term].position != loop.begin) return false;
    const TermId first = terms_.Substitute(fact.term, on_first_trip);
    return first && lifter_.IsWellDefined(fact.term) && Refutes({first, fact.holds}, context);
  });
  const TermId next = lifter_.Next(phi);
  return is_later && Ordered(rises ? phi : next, rises ? next : phi, {is_signed, true},
                             Contexts::At(loop.back_edge.tests));
}

// Whether the callee moves the scalar on at each return that can give the result which the caller
// has seen. The callee's terms stay in its own contexts, since another call gives them other
// values.
bool Facts::MovesOn(const Passage& passage, bool rises, Order order, ContextId context) {
  const Module& module = outline_.module();
  const FunctionId callee = CallView(module, passage.call).callee();
  // A guard may lead to the `unreachable`, which then returns.
  if (outline_[callee].has_unreachable && contexts_.MayBeGuarded(callee)) return false;

  const TypeId type = module.type_of(passage.call);
  absl::InlinedVector<uint32_t, kMaxPassages> offsets;
  if (IsScalar(type)) offsets.push_back(0);
  if (module.types()[type].kind == TypeKind::kStruct) {
    for (const Member& member : module.types().structure(type).members) {
      if (offsets.size() == kMaxPassages || !budget_.Spend(kLook)) break;
      if (IsScalar(member.type)) offsets.push_back(member.offset);
    }
  }
  return std::ranges::all_of(passage.returns, [&](const Passage::Return& one) {
    ContextId there = Contexts::At(one.tests);
    for (const uint32_t offset : offsets) {
      const TermId seen = lifter_.Of(passage.call, offset);
      if (terms_[seen].is_float) continue;
      const Range range = RangeOf(seen, context);
      if (range.empty()) return true;
      const TermId result = lifter_.Of(one.result, offset);
      if (const std::optional<uint64_t> bits = range.constant()) {
        const TermId value = terms_.Constant(range.width(), *bits);
        there = contexts_.Assume(there, {terms_.Make(Op::kEqual, result, value), true});
        continue;
      }
      for (const bool view : {false, true}) {
        there = contexts_.AssumeWithin(there, result, view, range.low(view), range.high(view));
      }
    }
    return IsImpossible(there, Contexts::At(one.tests)) ||
           (rises ? Ordered(passage.received, one.left, order, there)
                  : Ordered(one.left, passage.received, order, there));
  });
}

bool Facts::ByCall(TermId a, TermId b, Order order, ContextId context) {
  for (const bool rises : {true, false}) {
    for (const Passage& passage : lifter_.PassagesTo(rises ? b : a)) {
      // Either part may be the strict one.
      const auto holds = [&](Order before, Order within) {
        return (rises ? Ordered(a, passage.given, before, context)
                      : Ordered(passage.given, b, before, context)) &&
               MovesOn(passage, rises, within, context);
      };
      if (holds(order.Weak(), order) || (order.strict && holds(order, order.Weak()))) return true;
    }
  }
  return false;
}

}  // namespace loopguard::analysis
