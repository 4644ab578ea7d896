// Prints what the rules saw of each loop. CONTRIBUTING.md reads one such dump line by line.
#include <fmt/format.h>

#include <bit>
#include <iterator>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "loopguard/analysis.h"
#include "src/analysis/results/decide.h"
#include "src/analysis/results/shares.h"
#include "src/ir/types/symbols.h"
#include "src/support/escape.h"

namespace loopguard::analysis {
namespace {

std::string SpellNumber(Wide number) {
  return number < 0 ? fmt::format("-{}", absl::Int128Low64(-number))
                    : fmt::format("{}", absl::Int128Low64(number));
}

// Each of the three views that says something, as in "unsigned 0..12, low bits 00".
std::string SpellRange(const Range& range) {
  if (range.empty()) return "no value";
  if (range.width() == 1 && range.constant()) return range.Contains(1) ? "true" : "false";
  std::vector<std::string> views;
  for (const bool is_signed : {false, true}) {
    const Wide low = range.low(is_signed);
    const Wide high = range.high(is_signed);
    const bool is_full = high - low == AllOnes(range.width());
    if (is_full || (is_signed && low >= 0)) continue;
    views.push_back(fmt::format("{} {}..{}", is_signed ? "signed" : "unsigned", SpellNumber(low),
                                SpellNumber(high)));
  }
  if (const uint32_t known = range.known_low_bits(); known != 0 && !range.constant()) {
    views.push_back(fmt::format("low bits {:0{}b}", range.ones() & AllOnes(known), known));
  }
  return views.empty() ? "any value" : absl::StrJoin(views, ", ");
}

class LoopDumper {
 public:
  explicit LoopDumper(LoopQuery& query)
      : query_(query), engine_(query.engine()), terms_(engine_.terms) {}

  std::string Dump(const Finding& finding) {
    const SourcePosition at = engine_.module.position(query_.loop().inst);
    const Function& function = engine_.module[engine_.outline.FunctionOf(query_.loop().inst)];
    Line("loop at {}:{} in {}", at.line, at.column, Label(function.name));
    if (query_.loop().back_edge.inst) DumpQuestions();
    DumpFinding(finding);
    Line("  terms, with their ranges at the back edge:");
    // Defining a term may name more.
    for (size_t n = 0; n < named_.size() && engine_.budget.Spend(kStep); ++n) DumpTerm(named_[n]);
    if (engine_.budget.exhausted()) Line("  (the dump ran out of budget)");
    return std::move(text_);
  }

 private:
  template <typename... Parts>
  void Line(fmt::format_string<Parts...> format, Parts&&... parts) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Parts>(parts)...);
    text_ += '\n';
  }

  static std::string Label(std::string_view name) { return EscapeForTerminal(name.substr(0, 64)); }

  void DumpQuestions() {
    Line("  facts on entry: {}", FactsOf(query_.entry(), {}));
    Line("  facts at the back edge: {}", FactsOf(query_.back(), query_.entry()));
    if (query_.endless() != query_.back()) {
      Line("  facts of an endless run: {}", FactsOf(query_.endless(), query_.back()));
    }
    Line("  counters: {}", Names(query_.counters()));
    for (const Fact fact : query_.comparisons()) {
      const std::optional<EndTest> end = query_.EndTestOf(fact);
      if (!end) continue;
      const std::string comparison = Name(fact.term);
      Line("  end test of {}: {}", comparison, Name(end->ends));
    }
  }

  void DumpFinding(const Finding& finding) {
    if (finding.proof) {
      const RuleRow& row = RowOf(*finding.proof->rule);
      std::vector<TermId> counters;
      for (const Proof::Entry& entry : finding.proof->counters) counters.push_back(entry.phi);
      Line("  proof: {}, of {}: {}", row.name, Names(counters), row.reason);
    } else if (finding.IsConditional()) {
      Line("  proof: none, but it ends exactly if {}{}", Name(finding.check->end.ends),
           finding.check->stays.size() > 1 ? ", or if another of its tests is bound to fail" : "");
    } else {
      Line("  proof: none{}", finding.is_cut_short ? ", within its budget" : "");
    }
  }

  void DumpTerm(TermId id) {
    const Term& term = terms_[id];
    const std::string name = Name(id);
    std::string notes = query_.IsInvariant(id) ? "fixed, " : "";
    if (!engine_.lifter.IsWellDefined(id)) notes += "may be undefined, ";
    if (!term.is_float) {
      notes += SpellRange(engine_.facts.RangeOf(id, query_.back()));
    } else if (const std::optional<FloatRange> range =
                   engine_.facts.FloatRangeOf(id, query_.back())) {
      notes += fmt::format("{}..{}", range->low, range->high);
    } else {
      notes += "any float";
    }
    Line("    {} = {}  [{}]", name, Definition(id), notes);
  }

  std::string Definition(TermId id) {
    const Term& term = terms_[id];
    switch (term.kind) {
      case Term::Kind::kConstant: return Name(id);
      case Term::Kind::kOperation: return Operation(term);
      case Term::Kind::kPartial:
        if (term.hazards == kTooWide) return Name(term.a()) + ", where that fits 16 bits";
        return Operation(term) + ", where that is defined";
      case Term::Kind::kFloat: return Operation(term) + ", of floats";
      case Term::Kind::kMerge: {
        std::vector<TermId> inputs;
        for (const Alternative& one : engine_.contexts.AlternativesOf(id))
          inputs.push_back(one.input);
        return "one of " + Names(inputs);
      }
      case Term::Kind::kPhi: {
        const std::string entry = Name(engine_.lifter.Entry(id));
        return fmt::format("phi {}: first {}, then {}", Part(term), entry,
                           Name(engine_.lifter.Next(id)));
      }
      case Term::Kind::kValue: return "value " + Part(term);
      case Term::Kind::kMemory: return "content of " + Part(term);
      case Term::Kind::kLength: return "length of " + Part(term);
      case Term::Kind::kInitial: return Part(term) + " on entry to its function";
      case Term::Kind::kClobbered: return Part(term) + ", lost track of";
      case Term::Kind::kUndefined: break;
    }
    return "undefined";
  }

  std::string Operation(const Term& term) {
    std::vector<std::string> operands;
    for (const TermId operand : term.operands) {
      if (operand) operands.push_back(Name(operand));
    }
    const std::string_view sign = term.is_signed ? ", signed" : "";
    if (SymbolOf(term.op).empty()) {
      return fmt::format("{}({}){}", Spelling(term.op), absl::StrJoin(operands, ", "), sign);
    }
    return fmt::format("{} {} {}{}", operands[0], SymbolOf(term.op), operands[1], sign);
  }

  // The value that a leaf is a part of, and its byte offset if that is not 0.
  std::string Part(const Term& leaf) const {
    const Module& module = engine_.module;
    std::string name = Label(module.name(leaf.value));
    if (name.empty()) {
      name = fmt::format("({} on line {})", Spelling(module.op(leaf.value)),
                         module.position(leaf.value).line);
    }
    return leaf.offset == 0 ? name : fmt::format("{} at byte {}", name, leaf.offset);
  }

  std::string FactsOf(ContextId context, ContextId until) {
    std::vector<std::string> facts;
    engine_.contexts.AnyFact(context, until, [&](Fact fact) {
      facts.push_back(fact.edge != 0 ? fmt::format("{} by edge {}", Name(fact.term), fact.edge)
                                     : (fact.holds ? "" : "not ") + Name(fact.term));
      return false;
    });
    return facts.empty() ? "none" : absl::StrJoin(facts, ", ");
  }

  std::string Names(std::span<const TermId> ids) {
    std::vector<std::string> names;
    for (const TermId id : ids) names.push_back(Name(id));
    return names.empty() ? "none" : absl::StrJoin(names, ", ");
  }

  // A constant is spelled out. Any other term gets the loop's next number, and a line of its own.
  std::string Name(TermId id) {
    const Term& term = terms_[id];
    if (term.kind == Term::Kind::kConstant) {
      if (term.is_float) return fmt::format("{}", std::bit_cast<double>(term.bits));
      if (term.width == 1) return term.bits != 0 ? "true" : "false";
      return term.bits > UINT16_MAX ? fmt::format("{:#x}", term.bits) : std::to_string(term.bits);
    }
    const auto [entry, is_new] = numbers_.try_emplace(id, named_.size() + 1);
    if (is_new) named_.push_back(id);
    return fmt::format("t{}", entry->second);
  }

  LoopQuery& query_;
  Engine& engine_;
  const Terms& terms_;
  std::string text_;
  std::vector<TermId> named_;
  absl::flat_hash_map<TermId, size_t> numbers_;
};

}  // namespace
}  // namespace loopguard::analysis

namespace loopguard {

std::string DumpProofs(const Module& module, const AnalysisOptions& options) {
  analysis::Structure structure(module, options);
  analysis::Shares shares(structure.outline, structure.budget);
  std::vector<std::string> dumps(structure.outline.loops().size());
  DecideLoops(structure, [&](analysis::LoopQuery& query, analysis::Finding& finding) {
    shares.Grant(query.id(),
                 [&] { dumps[query.id().index - 1] = analysis::LoopDumper(query).Dump(finding); });
  });
  return absl::StrJoin(dumps, "");
}

}  // namespace loopguard
