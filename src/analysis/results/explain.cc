// Puts a verdict into words, in the shader's own names.
#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "loopguard/analysis.h"
#include "loopguard/ir/views.h"
#include "src/analysis/rules/rules.h"
#include "src/ir/types/symbols.h"
#include "src/support/labels.h"

namespace loopguard {
namespace {

constexpr int kMaxQuotedDepth = 4;
constexpr size_t kMaxQuotedNodes = 24;
// Of one sentence. Its expressions may share their operands, and so be exponential as text.
constexpr int kMaxQuotedParts = 96;
constexpr int kMaxQuotedInputs = 8;

// Some source text, and whether it needs parentheses to be an operand.
struct Quote {
  std::string Operand() const { return is_compound ? "(" + text + ")" : text; }

  std::string text;
  bool is_compound = false;
};

Quote Called(std::string_view name, const std::vector<Quote>& operands) {
  std::string list;
  for (const Quote& operand : operands) (list += list.empty() ? "" : ", ") += operand.text;
  return {fmt::format("{}({})", name, list)};
}

Quote Applied(Op op, const std::vector<Quote>& operands) {
  if (op == Op::kBitcast || op == Op::kLet) return operands[0];
  if (op == Op::kNegate) return {"-" + operands[0].Operand()};
  if (op == Op::kNot) return {"!" + operands[0].Operand()};
  if (op == Op::kComplement) return {"~" + operands[0].Operand()};
  if (!SymbolOf(op).empty()) {
    return {fmt::format("{} {} {}", operands[0].Operand(), SymbolOf(op), operands[1].Operand()),
            true};
  }
  return Called(Spelling(op), operands);
}

class Quoter {
 public:
  explicit Quoter(const Module& module) : module_(module), types_(module.types()) {}

  std::string Of(const Counter& counter) const {
    std::string text = Abridged(module_.name(counter.variable));
    if (text.empty()) return "the counter";
    TypeId type = Content(counter.variable);
    for (const uint32_t index : counter.path) text += Step(type, index);
    return text;
  }

  std::string Of(ValueId value) const { return Of(value, kMaxQuotedDepth).text; }

  std::string Number(TypeId type, uint64_t bits) const {
    const int spare = 64 - types_[type].bits;
    return types_[type].is_signed ? std::to_string(static_cast<int64_t>(bits << spare) >> spare)
                                  : std::to_string(bits);
  }

  // The opposite of a test.
  std::string Failure(const EntryExpression& test) const {
    return Failure(test, static_cast<uint32_t>(test.nodes.size() - 1));
  }
  std::string Failure(const EntryExpression& test, uint32_t node) const {
    const EntryExpression::Node& top = test.nodes[node];
    const auto sides = [&](std::string_view symbol, int first) {
      return fmt::format("{} {} {}", Of(test, top.operands[first]).Operand(), symbol,
                         Of(test, top.operands[1 - first]).Operand());
    };
    // The author's value first, then what it is held against.
    const int first = top.operands.size() == 2 && !IsPlain(test, top.operands[0]) &&
                      IsPlain(test, top.operands[1]);
    switch (top.op) {
      case Op::kLess: return sides(first ? "<=" : ">=", first);
      case Op::kGreaterEqual: return sides(first ? ">" : "<", first);
      case Op::kLessEqual: return sides(first ? "<" : ">", first);
      case Op::kGreater: return sides(first ? ">=" : "<=", first);
      case Op::kEqual: return sides("!=", first);
      case Op::kNotEqual: return sides("==", first);
      case Op::kNot: return Of(test, top.operands[0]).Operand();
      case Op::kOr: {
        const std::string left = Failure(test, top.operands[0]);
        return left + " and " + Failure(test, top.operands[1]);
      }
      default: return "!" + Of(test, node).Operand();
    }
  }

  // The values in a test that the author could bound.
  std::string Inputs(const EntryExpression& test) const {
    std::string all;
    int count = 0;
    for (const Op leaf : {Op::kLet, Op::kLoad}) {
      for (uint32_t n = 0; n < test.nodes.size(); ++n) {
        if (test.nodes[n].op != leaf) continue;
        if (++count > kMaxQuotedInputs) return all + " and others";
        (all += all.empty() ? "" : " and ") += Of(test, n).text;
      }
      if (!all.empty()) break;
    }
    return all;
  }

 private:
  static bool IsPlain(const EntryExpression& expression, uint32_t node) {
    return expression.nodes[node].op == Op::kLet;
  }

  TypeId Content(ValueId value) const {
    const Type& type = module_.type_info(value);
    return type.kind == TypeKind::kPointer ? type.element : module_.type_of(value);
  }

  // Spells one step into `type`, and takes it.
  std::string Step(TypeId& type, uint32_t index) const {
    const TypeId whole = type;
    type = IsUnknown(types_[whole].kind) ? types_[whole].element : types_.Part(whole, index);
    if (types_[whole].kind == TypeKind::kStruct)
      return "." + Abridged(types_.structure(whole).members[index].name);
    return IsVector(whole) && index < 4 ? std::string{'.', "xyzw"[index]}
                                        : fmt::format("[{}]", index);
  }

  Quote Of(const EntryExpression& expression, uint32_t index) const {
    const EntryExpression::Node& node = expression.nodes[index];
    if (node.op == Op::kConstant) return {Number(node.type, node.bits)};
    if (node.value) {
      const Quote whole = Of(node.value, kMaxQuotedDepth);
      TypeId type = module_.type_of(node.value);
      return node.lane ? Quote{whole.Operand() + Step(type, *node.lane)} : whole;
    }
    if (--parts_left_ < 0) return {"..."};
    std::vector<Quote> operands;
    operands.reserve(node.operands.size());
    for (const uint32_t operand : node.operands) operands.push_back(Of(expression, operand));
    return Applied(node.op, operands);
  }

  Quote Of(ValueId value, int depth) const {
    if (!module_.name(value).empty()) return {Abridged(module_.name(value))};
    const Op op = module_.op(value);
    const Values operands = module_.operands(value);
    if (op == Op::kConstant && IsScalar(module_.type_of(value))) {
      return {module_.type_info(value).kind == TypeKind::kFloat
                  ? fmt::format("{}", module_.float_value(value))
                  : std::to_string(module_.int_value(value))};
    }
    if (depth == 0 || operands.empty() || operands.size() > 4 || op == Op::kConstant ||
        --parts_left_ < 0)
      return {"..."};
    if (op == Op::kCall)
      return {Abridged(module_[CallView(module_, value).callee()].name) + "(...)"};
    if (op == Op::kLoad && IsNamedPointer(operands[0])) return {"*" + Of(operands[0])};
    if (op == Op::kAccess || op == Op::kLoad || op == Op::kLoadLane) {
      std::string text = Of(operands[0], depth - 1).Operand();
      TypeId type = Content(operands[0]);
      for (const ValueId index : operands.subspan(1)) {
        const bool known = module_.IsConstant(index);
        const std::string step = Step(type, known ? static_cast<uint32_t>(module_.bits(index)) : 0);
        text += known ? step : "[" + Of(index, depth - 1).text + "]";
      }
      return {text};
    }
    std::vector<Quote> quoted;
    quoted.reserve(operands.size());
    for (const ValueId operand : operands) quoted.push_back(Of(operand, depth - 1));
    return OfOperation(value, std::move(quoted));
  }

  // Whether the author has to write `*p` for what it points to.
  bool IsNamedPointer(ValueId value) const {
    return is_wgsl_ && module_.op(value) != Op::kVar && !module_.name(value).empty();
  }

  // A hint's words are meant to be pasted, so they keep the type that the operation has.
  Quote OfOperation(InstId inst, std::vector<Quote> quoted) const {
    const Op op = module_.op(inst);
    const TypeId type = module_.type_of(inst);
    const ValueId first = module_.operands(inst)[0];
    std::string& text = quoted[0].text;
    if (op == Op::kSwizzle) {
      text = quoted[0].Operand() + '.';
      const Lanes lanes = SwizzleView(module_, inst).lanes();
      for (uint32_t at = 0; at < LanesOf(type); ++at) text += "xyzw"[lanes[at]];
      return {text};
    }
    if (is_wgsl_ && op == Op::kBitcast) {
      return {fmt::format("bitcast<{}>({})", types_.Name(type), text)};
    }
    if (is_wgsl_ && module_.type_info(first).kind == TypeKind::kPointer && !IsNamedPointer(first)) {
      text.insert(0, "&");
    }
    // No other operand may tell these that a number is unsigned.
    const bool sets_type = op == Op::kShiftLeft || op == Op::kShiftRight || op == Op::kSelect;
    if (sets_type && type == kU32 && module_.IsConstant(first) && module_.name(first).empty()) {
      text += 'u';
    }
    if (op != Op::kConvert && op != Op::kConstruct) return Applied(op, quoted);
    return Called(types_.Name(type), quoted);
  }

  const Module& module_;
  const Types& types_;
  const bool is_wgsl_ = module_.dialect() == Dialect::kWgsl;
  mutable int parts_left_ = kMaxQuotedParts;
};

std::string Why(const Quoter& quoter, const Ranking& ranking) {
  const std::vector<Ranking::Entry>& counters = ranking.counters;
  const auto name = [&](size_t n) {
    return quoter.Of(n < counters.size() ? counters[n].counter : Counter());
  };
  const auto moves = [&](size_t n) {
    return n < counters.size() && counters[n].rises ? "rises" : "falls";
  };
  std::vector<std::string> each;
  each.reserve(counters.size());
  for (size_t n = 0; n < counters.size(); ++n) {
    each.push_back(counters[n].may_wrap
                       ? absl::StrCat("the distance from ", name(n), " to its bound falls")
                       : absl::StrCat(name(n), " ", moves(n)));
  }
  return absl::StrReplaceAll(std::string(analysis::RowOf(ranking.rule).sentence),
                             {{"{counter}", name(0)},
                              {"{second}", name(1)},
                              {"{moves}", moves(0)},
                              {"{trip}", ranking.skips_first_trip ? "trip but the first" : "trip"},
                              {"{each_moves}", absl::StrJoin(each, " or ")}});
}

// Such as "use min(n, 100) as the bound".
std::string Advice(const Quoter& quoter, const Hint::Clamp& clamp, const std::string& counter) {
  constexpr std::string_view kParts[] = {"start", "step", "bound"};
  const std::string_view part = kParts[static_cast<size_t>(clamp.part)];
  const std::string first = quoter.Number(clamp.type, clamp.least ? *clamp.least : *clamp.most);
  const std::string second =
      clamp.least && clamp.most ? quoter.Number(clamp.type, *clamp.most) : "";
  if (clamp.value) {
    const std::string value = quoter.Of(clamp.value);
    if (!second.empty()) {
      return fmt::format("use clamp({}, {}, {}) as the {}", value, first, second, part);
    }
    return fmt::format("use {}({}, {}) as the {}", clamp.least ? "max" : "min", value, first, part);
  }
  return fmt::format("make the {} of {} at {} {}{}", part, counter, clamp.least ? "least" : "most",
                     first, second.empty() ? "" : " and at most " + second);
}

std::string Advice(const Quoter& quoter, const Hint& hint, const std::string& counter) {
  if (hint.empty()) return "count the trips in a new u32 and leave at a limit, such as 65536";
  std::vector<std::string> changes;
  if (hint.upper_end.variable) {
    const std::string upper = quoter.Of(hint.upper_end);
    changes.push_back(fmt::format("write {0} + ({1} - {0}) / 2", counter, upper));
    if (hint.test != Op::kNone) {
      changes.push_back(
          fmt::format("go on while {0} < {1}, with {1} just past the range", counter, upper));
    }
  } else if (hint.test != Op::kNone) {
    changes.push_back(fmt::format("go on while {} {} the bound", counter, SymbolOf(hint.test)));
  }
  for (const Hint::Clamp& clamp : hint.clamps) changes.push_back(Advice(quoter, clamp, counter));
  return absl::StrJoin(changes, ", and ");
}

std::string Why(const Quoter& quoter, const Conditional& conditional) {
  const auto& [ranking, test, hint, max_repeats] = conditional;
  if (test.constant()) {
    return fmt::format("ends if {} is evaluated only once; put it in a let before the loop",
                       quoter.Inputs(test));
  }
  const std::string counter =
      quoter.Of(ranking.counters.empty() ? Counter() : ranking.counters[0].counter);
  const std::string advice = Advice(quoter, hint, counter);  // It has first call on the quotes.
  const std::string when = test.nodes.size() > kMaxQuotedNodes
                               ? "for some values of " + quoter.Inputs(test)
                               : "when " + quoter.Failure(test);
  return fmt::format("never ends {}; {}", when, advice);
}

// `at` is " on line 3", or empty.
std::string Cause(const Quoter& quoter, const Unknown& unknown, const std::string& at) {
  const std::string name = quoter.Of(unknown.counter);
  switch (unknown.obstacle) {
    case Obstacle::kNoExit: return "nothing leaves the loop";
    case Obstacle::kNoCounter: return fmt::format("the exit{} depends on no counter", at);
    case Obstacle::kSharedMemory:
      return fmt::format("the exit depends on memory, read{}, that other invocations may write",
                         at);
    case Obstacle::kCounterWritten:
      return fmt::format("the call or store{} may change {}", at, name);
    case Obstacle::kTestSkipped: return fmt::format("a trip can go round the exit{}", at);
    case Obstacle::kNoProgress:
      return fmt::format("{} may stay, go back or wrap without failing the test{}", name, at);
    case Obstacle::kFloatMayStall:
      return fmt::format("rounding or a NaN may keep {} from its bound{}", name, at);
    case Obstacle::kBoundMoves:
      return fmt::format("{} may wrap past its bound{}, which may change between trips", name, at);
    case Obstacle::kSecondExit:
      return fmt::format(
          "{} may wrap past its bound, and a second way out{} rules out an entry check", name, at);
    case Obstacle::kNeverEnds:
      return fmt::format("{} never comes to a value that fails the test{}", name, at);
    case Obstacle::kUndefined: return "the exit may depend on an undefined value";
    case Obstacle::kMayWrap: return fmt::format("{} may wrap past its bound{}", name, at);
    case Obstacle::kStepMayStall:
      return fmt::format("the step may leave {} where it is, or move it away from its bound{}",
                         name, at);
    case Obstacle::kMidpointWraps:
      return fmt::format("{} + {} may wrap, which puts the midpoint outside the range", name,
                         quoter.Of(unknown.hint.upper_end));
    case Obstacle::kRelaxedPrecision:
      return "the exit depends on a value of relaxed precision, which may have only 16 bits";
    case Obstacle::kBudget: break;
  }
  return "the loop is too intricate to follow";
}

std::string Why(const Quoter& quoter, const Unknown& unknown, const std::string& line) {
  std::string advice = Advice(quoter, unknown.hint, quoter.Of(unknown.counter));
  if (unknown.obstacle == Obstacle::kUndefined) advice = "initialize it";
  if (unknown.obstacle == Obstacle::kRelaxedPrecision) advice = "make it highp";
  return fmt::format("{}; {}", Cause(quoter, unknown, line.empty() ? "" : " on " + line), advice);
}

}  // namespace

std::string_view RuleName(Rule rule) { return analysis::RowOf(rule).name; }

std::string Explain(const Module& module, const LoopInfo& loop,
                    const std::function<std::string(uint32_t)>& name_line) {
  const Quoter quoter(module);
  if (const auto* finite = std::get_if<Finite>(&loop.verdict)) return Why(quoter, finite->ranking);
  if (const auto* conditional = std::get_if<Conditional>(&loop.verdict))
    return Why(quoter, *conditional);
  const auto& unknown = std::get<Unknown>(loop.verdict);
  const uint32_t line = module.position(unknown.culprit).line;
  if (line == 0) return Why(quoter, unknown, "");
  return Why(quoter, unknown, name_line ? name_line(line) : fmt::format("line {}", line));
}

}  // namespace loopguard
