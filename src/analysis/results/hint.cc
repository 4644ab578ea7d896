#include "src/analysis/results/hint.h"

#include <algorithm>
#include <utility>
#include <vector>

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
    // With `!=`, a step of either sign may be meant, as in drawing a line.
    if (!is_ordered_ && is_signed_ && range.low(true) < 0) return false;
    // Room below an unsigned bound would be taken from the small numbers that real work has.
    if (!rises_ && !is_signed_ && largest > Room()) return false;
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

// The ways in which a merge or a `select` gets its value. Any other term has none.
std::vector<TermId> WaysOf(const Terms& terms, TermId id) {
  if (terms[id].Is(Op::kSelect)) return {terms[id].a(), terms[id].b()};
  std::vector<TermId> ways;
  if (terms[id].kind != Term::Kind::kMerge) return ways;
  for (const MergeInput& input : terms.inputs(id)) ways.push_back(input.term);
  return ways;
}

// A binary search that would end if `(low + high) / 2` could not wrap.
struct Search {
  // Whether `end` is the midpoint plus `addend`.
  bool IsAt(TermId end, int64_t addend) const {
    const Terms& terms = engine.terms;
    const TermId id = addend == 0 ? end : terms.WithoutAddend(end, addend);
    const Term& half = terms[id];
    if (!(half.Is(Op::kDiv) && terms.constant(half.b()) == 2) &&
        !(half.Is(Op::kShiftRight) && terms.constant(half.b()) == 1)) {
      return false;
    }
    const Term& sum = terms[half.a()];
    return sum.Is(Op::kAdd) &&
           ((sum.a() == low && sum.b() == high) || (sum.a() == high && sum.b() == low));
  }

  // Whether each way to these values of the two ends moves one of them, and leaves the other.
  bool Narrows(TermId next_low, TermId next_high, int depth = kMaxMidpointDepth) const {
    if (!next_low || !next_high || !engine.budget.Spend(kLook)) return false;
    if (next_low == low && IsAt(next_high, high_addend)) return true;
    if (next_high == high && IsAt(next_low, low_addend)) return true;
    std::vector<TermId> lows = WaysOf(engine.terms, next_low);
    std::vector<TermId> highs = WaysOf(engine.terms, next_high);
    if (depth == 0 || (lows.empty() && highs.empty())) return false;
    const Term& a = engine.terms[next_low];
    const Term& b = engine.terms[next_high];
    if (lows.size() != highs.size() || a.block != b.block || a.operands[2] != b.operands[2]) {
      // They part at different places. The later one is taken first.
      const bool splits_low = highs.empty() || (!lows.empty() && a.position > b.position);
      splits_low ? highs.assign(lows.size(), next_high) : lows.assign(highs.size(), next_low);
    }
    return std::equal(lows.begin(), lows.end(), highs.begin(),
                      [&](TermId one, TermId other) { return Narrows(one, other, depth - 1); });
  }

  Engine& engine;
  TermId low;
  TermId high;
  // A moved end is the midpoint plus this.
  int64_t low_addend;
  int64_t high_addend;
};

// The search that goes on while `low < high`, `low <= high` or `high - low > 1`.
Search SearchOf(Engine& engine, Fact fact) {
  const Term& test = engine.terms[fact.term];
  if (!fact.holds) return {engine, test.b(), test.a(), 1, -1};
  const Term& gap = engine.terms[test.b()];
  if (engine.terms.constant(test.a()) == 1 && gap.Is(Op::kSub)) {
    return {engine, gap.b(), gap.a(), 0, 0};
  }
  return {engine, test.a(), test.b(), 1, 0};
}

std::optional<Unknown> MendMidpoint(LoopQuery& query, Fact fact) {
  Engine& engine = query.engine();
  const Term& test = engine.terms[fact.term];
  if (test.op != Op::kLess) return std::nullopt;
  const Search search = SearchOf(engine, fact);
  const auto [low, high] = std::pair(search.low, search.high);
  if (!query.IsPhi(low) || !query.IsPhi(high)) return std::nullopt;
  const TermId next_low = engine.lifter.Next(low);
  if (!search.Narrows(next_low, engine.lifter.Next(high))) return std::nullopt;
  const uint32_t width = engine.terms[low].width;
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
