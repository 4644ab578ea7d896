// Narrows a term's range by the comparisons that a context has of it.
#include <bit>
#include <utility>

#include "src/analysis/facts/facts.h"
#include "src/analysis/ranges/hazards.h"

namespace loopguard::analysis {
namespace {

// A counter says little of its bound, and each loop around this one would have its say. So the
// counter's range is not asked for.
bool IsCountedTo(const Term& bound, const Term& counter) {
  return counter.kind == Term::Kind::kPhi && counter.position > bound.position;
}

// What is less than anything is not the highest number, and what is greater not the lowest.
void ExcludeEnd(Range& range, bool is_signed, bool is_less) {
  const uint32_t width = range.width();
  const uint64_t end = Wrap(width, is_less ? Highest(width, is_signed) : Lowest(width, is_signed));
  if (range.Contains(end)) range = range.Without(end);
}

}  // namespace

// What needs no other term's range goes straight into `range`.
void Facts::FindMentions(TermId id, ContextId context, Range& range, Mentions& mentions) {
  contexts_.AnyFactOn(id, id, context, [&](Fact fact) {
    if (fact.edge != 0) return false;
    if (fact.term == id) range = range.Without(fact.holds ? 0 : 1);
    const Term& test = terms_[fact.term];
    if (test.kind != Term::Kind::kOperation || !IsComparison(test.op)) return false;
    for (const auto& [side, other] :
         {std::pair{test.a(), test.b()}, std::pair{test.b(), test.a()}}) {
      if (side != id && terms_[side].a() != id) continue;
      if (side == id && fact.holds && test.op == Op::kLess)
        ExcludeEnd(range, test.is_signed, id == test.a());
      if (side == id && IsCountedTo(terms_[id], terms_[other])) continue;
      Mention::Turn turn = terms_.constant(other) ? Mention::kWithConstant : Mention::kWithTerm;
      if (side != id || (test.op == Op::kEqual && !fact.holds)) turn = Mention::kLast;
      mentions.push_back({fact, side, other, turn});
    }
    return false;
  });
}

// The part of `side`, the range of one side of a comparison, that agrees with the fact.
Range Facts::Satisfying(const Range& side, const Mention& mention, ContextId context) {
  const Term& test = terms_[mention.fact.term];
  const bool holds = mention.fact.holds;
  const bool is_counted_to = IsCountedTo(terms_[mention.side], terms_[mention.other]);
  const Range other = is_counted_to ? Range(side.width()) : RangeOf(mention.other, context);
  if (other.empty()) return other;
  if (test.op == Op::kEqual) {
    if (holds) return side.Meet(other);
    return other.constant() ? side.Without(*other.constant()) : side;
  }
  const int margin = holds ? 1 : 0;
  const bool is_signed = test.is_signed;
  const bool is_below = (mention.side == test.a()) == holds;
  return side.Clamp(is_signed, is_below ? side.low(is_signed) : other.low(is_signed) + margin,
                    is_below ? other.high(is_signed) - margin : side.high(is_signed));
}

// A comparison of `id + c`, of its low bits, of a wider copy or of a narrower one that it fits says
// something of `id` too.
Range Facts::Narrow(TermId id, const Range& range, const Mention& mention, ContextId context) {
  if (mention.side == id) return Satisfying(range, mention, context);
  const Term& side = terms_[mention.side];
  const uint32_t width = range.width();
  if (side.hazards == kTooWide) {
    const bool fits = HazardsWith(kTooWide, side.op, side.is_signed, range, range) == 0;
    return fits ? Satisfying(range, mention, context) : range;
  }
  const std::optional<uint64_t> constant = side.b() ? terms_.constant(side.b()) : 0;
  if (side.kind != Term::Kind::kOperation || !constant) return range;
  const bool masks = side.op == Op::kAnd ||
                     (side.op == Op::kMod && !side.is_signed && std::has_single_bit(*constant));
  const bool widens = side.op == Op::kConvert && side.width > width;
  if (!masks && !widens && side.op != Op::kAdd) return range;

  const Range operand = Range::Constant(width, *constant);
  const Range allowed =
      Satisfying(Transfer(terms_.OperationOf(side), range, operand), mention, context);
  if (allowed.empty()) return Range::Empty(width);
  if (widens)
    return range.Clamp(side.is_signed, allowed.low(side.is_signed), allowed.high(side.is_signed));
  if (!masks) return range.Meet(Transfer({Op::kSub, false, width, width}, allowed, operand));
  const uint64_t mask = side.op == Op::kAnd ? *constant : *constant - 1;
  return range.Meet(Range::Bits(width, allowed.zeros() & mask, allowed.ones() & mask));
}

}  // namespace loopguard::analysis
