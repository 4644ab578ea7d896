#include "src/analysis/results/hint.h"

#include <algorithm>
#include <utility>

#include "src/analysis/induction/entry_values.h"
#include "src/analysis/induction/recurrence.h"
#include "src/ir/core/own_instructions.h"

namespace loopguard::analysis {
namespace {

using Part = Hint::Clamp::Part;

// A step that may be any number is clamped to this share of them, and the bound gets the rest.
constexpr uint32_t kStepShareBits = 8;
constexpr int kMaxMidpointDepth = 5;

// Clamps what keeps one counter from failing one comparison, until every trip moves it towards the
// bound and none can wrap. That is what the rule `monotone` asks.
class Clamper {
 public:
  Clamper(LoopQuery& query, Fact fact, bool value_is_left)
      : query_(query),
        engine_(query.engine()),
        terms_(engine_.terms),
        test_(terms_[fact.term]),
        value_(value_is_left ? test_.a() : test_.b()),
        bound_(value_is_left ? test_.b() : test_.a()),
        width_(terms_[value_].width),
        is_ordered_(test_.op == Op::kLess),
        is_signed_(is_ordered_ ? test_.is_signed : terms_[value_].is_signed),
        is_strict_(!is_ordered_ || fact.holds),
        rises_(value_is_left == fact.holds) {}

  std::optional<Unknown> Run() {
    const std::optional<Stride> stride = Recurrences(query_).StrideOf(value_);
    const bool is_phi = query_.IsPhi(value_);
    const auto step = stride && stride->counter ? terms_.constant(stride->step) : std::nullopt;
    if (!is_phi && !(step && is_ordered_ && query_.IsInvariant(bound_))) return std::nullopt;
    if (!(step ? Adds(ValueOf(width_, true, *step)) : Moves())) return std::nullopt;
    if (!is_ordered_) hint_.test = rises_ ? Op::kLess : Op::kGreater;
    if (hint_.empty()) return std::nullopt;
    if (obstacle_ == Obstacle::kMayWrap && is_ordered_ && !query_.IsInvariant(bound_)) {
      obstacle_ = Obstacle::kBoundMoves;
    }
    const Counter counter = CounterOf(engine_, terms_[is_phi ? value_ : stride->counter]);
    return Unknown{obstacle_, {}, counter, std::move(hint_)};
  }

 private:
  // Whether the test ends the loop in that direction. `!=` does in either.
  bool Heads(bool up) {
    if (!is_ordered_) rises_ = up;
    return rises_ == up;
  }

  bool Adds(Wide step) {
    if (step == 0 || !Heads(step > 0)) return false;
    LeaveRoom(rises_ ? step : -step);
    return true;
  }

  bool Moves() {
    TermId id = engine_.facts.Resolve(engine_.lifter.Next(value_), query_.back());
    if (terms_[id].hazards == kTooWide) return false;
    if (terms_[id].kind == Term::Kind::kPartial) id = terms_.WhereDefined(terms_[id]);
    const Term& next = terms_[id];
    const bool is_swapped = next.Is(Op::kAdd) && next.b() == value_;
    if (next.kind != Term::Kind::kOperation || (next.a() != value_ && !is_swapped)) return false;
    const TermId by = is_swapped ? next.a() : next.b();
    switch (next.op) {
      case Op::kAdd: return by == value_ ? Multiplies(2) : AddsAny(by, /*is_added=*/true);
      case Op::kSub: return AddsAny(by, /*is_added=*/false);
      case Op::kMul:
      case Op::kShiftLeft: {
        const std::optional<uint64_t> bits = terms_.constant(by);
        return bits &&
               Multiplies(ValueOf(width_, true, *Evaluate(terms_.OperationOf(next), 1, *bits)));
      }
      case Op::kDiv: return Shrinks(by, is_signed_, 2, Highest(width_, is_signed_));
      case Op::kShiftRight: return Shrinks(by, false, 1, width_ - 1);
      default: return false;
    }
  }

  bool AddsAny(TermId step, bool is_added) {
    // `i += step` that has to fall needs a negative step.
    const bool is_negative = !Heads(is_added);
    if (is_negative && !is_signed_) return false;
    const Range range = RangeOf(step);
    const Wide largest = is_negative ? -range.low(true) : range.high(is_signed_);
    if (largest < 1) return false;
    const Wide share = Wide(1) << (width_ - kStepShareBits);
    const Wide most = std::min(largest, std::max(Room(), share));
    Keep(Part::kStep, step, is_signed_, is_negative ? -most : 1, is_negative ? -1 : most);
    if (is_negative ? range.high(true) >= 0 : range.low(is_signed_) <= 0) {
      obstacle_ = Obstacle::kStepMayStall;
    }
    LeaveRoom(most);
    return true;
  }

  bool Multiplies(Wide factor) {
    if (factor < 2 || !Heads(true)) return false;
    const Wide top = Highest(width_, is_signed_);
    Keep(Part::kStart, engine_.lifter.Entry(value_), is_signed_, 1, top);
    if (!hint_.empty()) obstacle_ = Obstacle::kNoProgress;
    Keep(Part::kBound, bound_, is_signed_, Lowest(width_, is_signed_), (top / factor) + Slack());
    return true;
  }

  // Dividing and shifting move a number down only while it is positive.
  bool Shrinks(TermId by, bool is_signed, Wide least, Wide most) {
    if (!Heads(false)) return false;
    Keep(Part::kStep, by, is_signed, least, most);
    obstacle_ = hint_.empty() ? Obstacle::kNoProgress : Obstacle::kStepMayStall;
    Keep(Part::kBound, bound_, is_signed_, 1 - Slack(), Highest(width_, is_signed_));
    return true;
  }

  // How far short of the bound the last value that meets the test is.
  Wide Slack() const { return is_strict_ ? 1 : 0; }

  // The largest step that cannot wrap, with the bound as it is.
  Wide Room() {
    const Range bound = RangeOf(bound_);
    return Slack() + (rises_ ? Highest(width_, is_signed_) - bound.high(is_signed_)
                             : bound.low(is_signed_) - Lowest(width_, is_signed_));
  }

  void LeaveRoom(Wide step) {
    const Wide margin = step - Slack();
    Keep(Part::kBound, bound_, is_signed_, Lowest(width_, is_signed_) + (rises_ ? 0 : margin),
         Highest(width_, is_signed_) - (rises_ ? margin : 0));
  }

  Range RangeOf(TermId term) {
    return engine_.facts.RangeOf(term, query_.IsInvariant(term) ? query_.entry() : query_.back());
  }

  // Asks for those of the two limits that the term may pass.
  void Keep(Part part, TermId term, bool is_signed, Wide least, Wide most) {
    const Range range = RangeOf(term);
    const uint32_t width = terms_[term].width;
    Hint::Clamp clamp = {part, IntType(width, is_signed)};
    if (range.low(is_signed) < least) clamp.least = Wrap(width, least);
    if (range.high(is_signed) > most) clamp.most = Wrap(width, most);
    if (!clamp.least && !clamp.most) return;
    if (part != Part::kStart && !range.constant()) clamp.value = OperandFor(term, part);
    hint_.clamps.push_back(clamp);
  }

  // What the author wrote for the term, beside the counter in the comparison or in the step.
  ValueId OperandFor(TermId term, Part part) const {
    const Module& module = engine_.module;
    ValueId found;
    ForEachOwnInst(module, LoopView(module, query_.loop().inst), [&](InstId inst) {
      const Values operands = module.operands(inst);
      if (found || operands.size() != 2 || !IsScalar(module.type_of(inst))) return;
      if ((module.type_of(inst) == kBool) != (part == Part::kBound)) return;
      for (const size_t side : {0, 1}) {
        if (engine_.lifter.Peek(operands[side], 0) == term &&
            engine_.lifter.Peek(operands[1 - side], 0) == value_) {
          found = operands[side];
        }
      }
    });
    return found;
  }

  LoopQuery& query_;
  Engine& engine_;
  Terms& terms_;
  const Term& test_;
  const TermId value_;
  const TermId bound_;
  const uint32_t width_;
  const bool is_ordered_;  // Otherwise the loop goes on while the two differ.
  const bool is_signed_;
  const bool is_strict_;
  bool rises_;
  Obstacle obstacle_ = Obstacle::kMayWrap;
  Hint hint_;
};

// The `(a + b) / 2` of two counters that a term is computed from, or null.
const Term* FindMidpoint(LoopQuery& query, TermId id, int depth = kMaxMidpointDepth) {
  Engine& engine = query.engine();
  if (!id || depth == 0 || query.IsInvariant(id) || !engine.budget.Spend(kLook)) return nullptr;
  const Term& term = engine.terms[id];
  if ((term.Is(Op::kDiv) && engine.terms.constant(term.b()) == 2) ||
      (term.Is(Op::kShiftRight) && engine.terms.constant(term.b()) == 1)) {
    const Term& sum = engine.terms[term.a()];
    return sum.Is(Op::kAdd) && query.IsPhi(sum.a()) && query.IsPhi(sum.b()) ? &term : nullptr;
  }
  const Term* found = FindMidpoint(query, term.a(), depth - 1);
  if (found == nullptr && term.Is(Op::kSelect)) found = FindMidpoint(query, term.b(), depth - 1);
  if (term.kind != Term::Kind::kMerge) return found;
  for (const MergeInput& input : engine.terms.inputs(id)) {
    if (found == nullptr) found = FindMidpoint(query, input.term, depth - 1);
  }
  return found;
}

// For a binary search, which goes on while `low < high` or `low <= high`.
std::optional<Unknown> MendMidpoint(LoopQuery& query, Fact fact) {
  Engine& engine = query.engine();
  const Term& test = engine.terms[fact.term];
  if (test.op != Op::kLess || !query.IsPhi(test.a()) || !query.IsPhi(test.b())) return std::nullopt;
  const TermId low = fact.holds ? test.a() : test.b();
  const TermId high = fact.holds ? test.b() : test.a();
  const Term* const midpoint = FindMidpoint(query, engine.lifter.Next(low));
  if (midpoint == nullptr) return std::nullopt;
  const uint32_t width = midpoint->width;
  const Range start = engine.facts.RangeOf(engine.lifter.Entry(low), query.entry());
  const Range end = engine.facts.RangeOf(engine.lifter.Entry(high), query.entry());
  const Range both = start.Join(end);
  if (NeverWraps({Op::kAdd, test.is_signed, width, width}, both, both)) return std::nullopt;

  Hint hint = {.test = fact.holds ? Op::kNone : Op::kLess,
               .upper_end = CounterOf(engine, engine.terms[high])};
  if (start.low(test.is_signed) < 0) {  // Or the difference may wrap, as the sum did.
    hint.clamps.push_back({Part::kStart, IntType(width, true), /*least=*/0});
  }
  return Unknown{Obstacle::kMidpointWraps, {}, CounterOf(engine, engine.terms[low]), hint};
}

}  // namespace

std::optional<Unknown> FindHint(LoopQuery& query) {
  Engine& engine = query.engine();
  for (const Fact fact : query.comparisons()) {
    const Term& test = engine.terms[fact.term];
    const bool can_fail = test.Is(Op::kLess) || (test.Is(Op::kEqual) && !fact.holds);
    if (!can_fail || engine.terms[test.a()].width <= kStepShareBits ||
        !engine.lifter.IsWellDefined(fact.term)) {
      continue;
    }
    if (std::optional<Unknown> mended = MendMidpoint(query, fact)) return mended;
    for (const bool is_left : {true, false}) {
      if (std::optional<Unknown> clamped = Clamper(query, fact, is_left).Run()) return clamped;
    }
  }
  return std::nullopt;
}

}  // namespace loopguard::analysis
