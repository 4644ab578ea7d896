#include "src/analysis/induction/pieces.h"

#include <algorithm>

namespace loopguard::analysis {
namespace {

// Whether a term is computed from the counter and fixed values alone. It notes any division.
bool IsFunctionOf(LoopQuery& query, TermId id, TermId counter, ContextId path, bool& divides,
                  int depth = kMaxScalingDepth) {
  Engine& engine = query.engine();
  if (!id || query.IsInvariant(id)) return true;
  id = engine.facts.Resolve(id, path);
  if (id == counter) return true;
  if (depth == 0 || !engine.budget.Spend(kLook)) return false;
  const auto follows = [&](TermId part) {
    return IsFunctionOf(query, part, counter, path, divides, depth - 1);
  };
  if (query.IsPhi(id)) {
    return engine.contexts.AnyFactOn(id, id, path, [&](Fact fact) {
      const Term& test = engine.terms[fact.term];
      return fact.holds && test.Is(Op::kEqual) && (test.a() == id || test.b() == id) &&
             follows(test.a() == id ? test.b() : test.a());
    });
  }
  const Term& term = engine.terms[id];
  if (term.kind != Term::Kind::kOperation && term.kind != Term::Kind::kPartial) {
    return query.IsInvariant(id);
  }
  divides |= term.op == Op::kDiv || term.op == Op::kShiftRight;
  return std::ranges::all_of(term.operands, follows);
}

}  // namespace

Move MoveByPieces(LoopQuery& query, TermId counter, bool rises, bool is_signed, ContextId path) {
  Engine& engine = query.engine();
  const TermId next = engine.lifter.Next(counter);
  bool divides = false;
  if (!IsFunctionOf(query, next, counter, path, divides) || !divides) return Move::kAny;

  const Range all = engine.facts.RangeOf(counter, path);
  Move move = Move::kAdvances;
  Wide first = all.low(is_signed);
  Wide size = 1;
  for (uint32_t tries = 0; first <= all.high(is_signed); ++tries) {
    if (tries == kMaxPiecesPerBit * all.width() || engine.budget.exhausted()) return Move::kAny;
    const Wide last = std::min(first + size - 1, all.high(is_signed));
    const ContextId piece = engine.contexts.AssumeWithin(path, counter, is_signed, first, last);
    const Range after = engine.facts.RangeOf(next, piece);
    const Wide gain = rises ? after.low(is_signed) - last : first - after.high(is_signed);
    if (gain <= 0 && !after.empty()) {
      if (first != last) {
        size = (last - first + 1) / 2;
        continue;
      }
      if (!engine.facts.IsImpossible(piece, query.entry())) {
        if (gain < 0) return Move::kAny;
        move = Move::kMayStall;
      }
    }
    first = last + 1;
    size += (size + 1) / 2;
  }
  return move;
}

}  // namespace loopguard::analysis
