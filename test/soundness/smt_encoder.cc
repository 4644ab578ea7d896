#include "test/soundness/smt_encoder.h"

#include <fmt/format.h>

#include "src/analysis/induction/recurrence.h"

namespace loopguard::soundness {
namespace {

using analysis::Range;
using analysis::Term;
using fmt::format;

std::string Resize(const std::string& value, uint32_t from, uint32_t to, bool is_signed) {
  if (to <= from) return format("((_ extract {} 0) {})", to - 1, value);
  return format("((_ {}_extend {}) {})", is_signed ? "sign" : "zero", to - from, value);
}

std::string Bit(const std::string& value, uint32_t at) {
  return format("((_ extract {0} {0}) {1})", at, value);
}

// The builtins that count or find bits, one bit at a time.
std::string Scan(Op op, const std::string& a, uint32_t width, bool is_signed) {
  const bool finds = op == Op::kFirstLeadingBit || op == Op::kFirstTrailingBit;
  const bool from_top = op == Op::kFirstLeadingBit || op == Op::kCountLeadingZeros;
  const std::string skipped = op == Op::kFirstLeadingBit && is_signed ? Bit(a, width - 1) : "#b0";
  std::string result = BitVector(finds ? UINT64_MAX : (op == Op::kCountOneBits ? 0 : width), width);
  for (uint32_t step = 0; step < width; ++step) {
    const uint32_t at = from_top ? step : width - 1 - step;
    const uint32_t answer = op == Op::kCountLeadingZeros ? width - 1 - at : at;
    result = op == Op::kCountOneBits
                 ? format("(bvadd {} {})", result, Resize(Bit(a, at), 1, width, false))
                 : format("(ite (= {} {}) {} {})", Bit(a, at), skipped, result,
                          BitVector(answer, width));
  }
  return result;
}

std::string Operation(const Term& term, const std::array<std::string, 3>& in,
                      const std::array<uint32_t, 3>& widths) {
  const auto& [a, b, c] = in;
  const char sign = term.is_signed ? 's' : 'u';
  const std::string zero = BitVector(0, widths[0]);
  const auto plain = [&](std::string_view name) {
    return format("({} {} {})", name, in[0], in[1]);
  };
  const auto shift = [&](std::string_view name) {
    return format("({} {} (bvand {} {}))", name, in[0], Resize(in[1], widths[1], widths[0], false),
                  BitVector(widths[0] - 1, widths[0]));
  };
  const std::string less = format("(bv{}lt {} {})", sign, a, b);
  switch (term.op) {
    case Op::kAdd: return plain("bvadd");
    case Op::kSub: return plain("bvsub");
    case Op::kMul: return plain("bvmul");
    case Op::kAnd: return plain("bvand");
    case Op::kOr: return plain("bvor");
    case Op::kXor: return plain("bvxor");
    case Op::kDiv: return format("(ite (= {1} {2}) {0} (bv{3}div {0} {1}))", a, b, zero, sign);
    case Op::kMod: return format("(ite (= {1} {2}) {2} (bv{3}rem {0} {1}))", a, b, zero, sign);
    case Op::kShiftLeft: return shift("bvshl");
    case Op::kShiftRight: return shift(term.is_signed ? "bvashr" : "bvlshr");
    case Op::kMin: return format("(ite {} {} {})", less, a, b);
    case Op::kMax: return format("(ite {} {} {})", less, b, a);
    case Op::kEqual: return plain("bvcomp");
    case Op::kLess: return format("(ite {} #b1 #b0)", less);
    case Op::kNot: return format("(bvnot {})", a);
    case Op::kAbs: return format("(ite (bv{0}lt {1} {2}) (bvneg {1}) {1})", sign, a, zero);
    case Op::kConvert: return Resize(a, widths[0], term.width, term.is_signed);
    case Op::kSelect: return format("(ite (= {} #b1) {} {})", c, b, a);
    case Op::kCountOneBits:
    case Op::kCountLeadingZeros:
    case Op::kCountTrailingZeros:
    case Op::kFirstLeadingBit:
    case Op::kFirstTrailingBit: return Scan(term.op, a, term.width, term.is_signed);
    default: return format("(unknown-operation-{})", Spelling(term.op));
  }
}

std::string InRange(const Range& range, const std::string& value) {
  if (range.empty()) return "false";
  if (range.IsFull()) return "true";
  const auto number = [&](analysis::Wide wide) {
    return BitVector(absl::Int128Low64(wide), range.width());
  };
  return format(
      "(and (bvule {1} {0}) (bvule {0} {2}) (bvsle {3} {0}) (bvsle {0} {4}) (= (bvand {0} {5}) "
      "{6}))",
      value, number(range.low(false)), number(range.high(false)), number(range.low(true)),
      number(range.high(true)), number(range.zeros() | range.ones()), number(range.ones()));
}

}  // namespace

std::string BitVector(uint64_t bits, uint32_t width) {
  return format("(_ bv{} {})", bits & analysis::AllOnes(width), width);
}

std::string Combine(std::string_view op, const std::vector<std::string>& formulas) {
  std::string text = format("({} {}", op, op == "and" ? "true" : "false");
  for (const std::string& formula : formulas) text += " " + formula;
  return text + ")";
}

SmtEncoder::SmtEncoder(analysis::LoopQuery& query, std::set<TermId>& phis)
    : query_(query), engine_(query.engine()), phis_(phis) {}

SmtEncoder::Frame SmtEncoder::NewFrame(std::optional<Frame> previous) {
  previous_.push_back(previous);
  return previous_.size() - 1;
}

std::string SmtEncoder::Declare(const std::string& name, uint32_t width) {
  if (known_.insert(name).second)
    text_ += format("(declare-const {} (_ BitVec {}))\n", name, width);
  return name;
}

std::string SmtEncoder::Define(TermId id, Frame frame) {
  if (query_.IsInvariant(id) || shared_.contains(id)) frame = kEntry;
  std::string suffix = format("{}_{}", id.index, frame);
  if (!known_.insert(suffix).second) return suffix;
  const Definition definition = Meaning(id, frame);
  text_ += format("(define-fun t{0} () (_ BitVec {1}) {2})\n(define-fun c{0} () Bool {3})\n",
                  suffix, engine_.terms[id].width, definition.value, definition.computed);
  return suffix;
}

SmtEncoder::Definition SmtEncoder::Meaning(TermId id, Frame frame) {
  const Term term = engine_.terms[id];
  if (const auto bits = engine_.terms.constant(id)) return {BitVector(*bits, term.width), "true"};
  if (term.kind == Term::Kind::kMerge) return Merge(id, frame);
  if (term.kind == Term::Kind::kOperation) {
    std::array<std::string, 3> in;
    std::array<uint32_t, 3> widths = {};
    std::vector<std::string> computed;
    for (size_t at = 0; at < in.size() && term.operands[at]; ++at) {
      in[at] = Value(term.operands[at], frame);
      widths[at] = engine_.terms[term.operands[at]].width;
      computed.push_back(Computed(term.operands[at], frame));
    }
    return {Operation(term, in, widths), Combine("and", computed)};
  }
  if (const std::optional<Frame> previous = previous_[frame]; previous && query_.IsPhi(id)) {
    const TermId source = previous == kEntry ? engine_.lifter.Entry(id) : engine_.lifter.Next(id);
    return {Value(source, *previous), Computed(source, *previous)};
  }
  const std::string any = Declare(format("x{}_{}", id.index, frame), term.width);
  if (term.is_float) return {any, "true"};
  if (term.kind == Term::Kind::kPhi) {
    const bool is_inner = term.position > query_.loop().begin;
    return {any,
            Combine("and", {Claims(id, any, frame), is_inner ? Outcome(id, any, frame) : "true"})};
  }
  // Ranges that come from call sites, builtins and floats are taken on trust here.
  return {any, InRange(engine_.facts.RangeOf(id, {}), any)};
}

// The trip came to the merge by this edge, and so passed the edge's tests.
std::string SmtEncoder::Edge(TermId merge, uint32_t edge, Frame frame) {
  const BlockId join = engine_.terms[merge].block;
  if (query_.IsInvariant(merge)) frame = kEntry;
  return format("(= {} {})", Declare(format("e{}_{}", join.index, frame), 8), BitVector(edge, 8));
}

SmtEncoder::Definition SmtEncoder::Merge(TermId id, Frame frame) {
  std::string value = BitVector(0, engine_.terms[id].width);
  std::vector<std::string> ways;
  for (const auto& [input, choice] : engine_.contexts.AlternativesOf(id)) {
    const std::string taken = Edge(id, choice.edge, frame);
    value = format("(ite {} {} {})", taken, Value(input, frame), value);
    std::vector<std::string> way = {taken, Computed(input, frame)};
    const analysis::TestId before = engine_.outline[engine_.terms[id].block].join.before;
    for (analysis::TestId test = engine_.terms.inputs(id)[choice.edge - 1].tests; test != before;
         test = engine_.outline[test].parent) {
      way.push_back(Holds(query_.FactOf(test), frame));
    }
    ways.push_back(Combine("and", way));
  }
  return {value, Combine("or", ways)};
}

std::string SmtEncoder::Holds(analysis::Fact fact, Frame frame) {
  const std::string computed = Computed(fact.term, frame);
  if (fact.edge != 0) return Combine("and", {computed, Edge(fact.term, fact.edge, frame)});
  return format("(and {} (= {} #b{:d}))", computed, Value(fact.term, frame), fact.holds);
}

std::string SmtEncoder::AllHold(analysis::ContextId context, Frame frame) {
  std::vector<std::string> all;
  engine_.contexts.AnyFact(context, {}, [&](analysis::Fact fact) {
    all.push_back(Holds(fact, frame));
    return false;
  });
  return Combine("and", all);
}

std::string SmtEncoder::Claims(TermId phi, const std::string& value, Frame frame) {
  phis_.insert(phi);
  analysis::Facts& facts = engine_.facts;
  const TermId entry = engine_.lifter.Entry(phi);
  const TermId next = engine_.lifter.Next(phi);
  const analysis::LoopOutline& loop =
      engine_.outline[engine_.outline[engine_.terms[phi].block].loop];
  const analysis::ContextId back = analysis::Contexts::At(loop.back_edge.tests);
  std::vector<std::string> claims = {InRange(facts.RangeOf(phi, {}), value),
                                     Computed(entry, frame)};
  for (const bool is_signed : {false, true}) {
    const char sign = is_signed ? 's' : 'u';
    if (facts.Ordered(phi, next, {is_signed}, back))
      claims.push_back(format("(bv{}ge {} {})", sign, value, Value(entry, frame)));
    if (facts.Ordered(next, phi, {is_signed}, back))
      claims.push_back(format("(bv{}le {} {})", sign, value, Value(entry, frame)));
  }
  return Combine("and", claims);
}

// Where an inner loop has left its phi. This is taken on trust.
std::string SmtEncoder::Outcome(TermId phi, const std::string& value, Frame frame) {
  const BlockId body = engine_.terms[phi].block;
  const std::string start = Value(engine_.lifter.Entry(phi), frame);
  const std::string on_first_trip =
      format("(= {} #b1)", Declare(format("f{}_{}", body.index, frame), 1));
  std::vector<std::string> claims = {format("(=> {} (= {} {}))", on_first_trip, value, start)};
  const TermId next = engine_.lifter.Next(phi);
  const analysis::ContextId back =
      analysis::Contexts::At(engine_.outline[engine_.outline[body].loop].back_edge.tests);
  for (const bool is_signed : {false, true}) {
    if (engine_.facts.Ordered(phi, next, {is_signed, true}, back) ||
        engine_.facts.Ordered(next, phi, {is_signed, true}, back)) {
      claims.push_back(format("(or {} (distinct {} {}))", on_first_trip, value, start));
    }
  }
  if (const TermId added = analysis::Recurrences(query_).AddedByInnerLoop(phi))
    claims.push_back(format("(= {} (bvadd {} {}))", value, start, Value(added, frame)));
  return Combine("and", claims);
}

std::string SmtEncoder::Script(const std::vector<std::string>& formulas) const {
  return format("{}(assert {})\n", text_, Combine("and", formulas));
}

}  // namespace loopguard::soundness
