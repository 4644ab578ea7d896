// Finds the edges by which a join can have been reached, from the letter of a context's facts. It
// serves the search for undefined values, and so can use no range.
#include <algorithm>

#include "src/analysis/facts/contexts.h"

namespace loopguard::analysis {

TermId Contexts::StatedInput(TermId merge, ContextId context) {
  const Term& term = terms_[merge];
  TermId chosen;
  Search(context, {}, term.position, MarkOf(term.block), [&](Fact fact) {
    if (fact.edge == 0 || terms_[fact.term].block != term.block) return false;
    chosen = terms_.inputs(merge)[fact.edge - 1].term;
    return true;
  });
  return chosen;
}

// A term that rules out an edge, provided that it is well defined; or none.
TermId Contexts::Clash(ContextId context, Fact edge) {
  const Term& merge = terms_[edge.term];
  // The edge gives a flag of the same join a value that the flag was not found to have.
  const auto sets_flag_otherwise = [&](Fact fact) {
    const Term& term = terms_[fact.term];
    const Term& flag = term.Is(Op::kEqual) && terms_.constant(term.b()) ? terms_[term.a()] : term;
    return fact.edge == 0 && flag.kind == Term::Kind::kMerge && flag.block == merge.block &&
           std::ranges::none_of(WaysToBe(fact), [&](const Alternative& way) {
             return way.choice.edge == edge.edge;
           });
  };
  if (Search(context, {}, merge.position, 0, sets_flag_otherwise)) return terms_.Bool(true);
  // One condition decides two branches.
  TermId clash;
  AnyFact(Assume(context, edge), context, [&](Fact fact) {
    if (fact.edge == 0 && Contains(context, {fact.term, !fact.holds})) clash = fact.term;
    return static_cast<bool>(clash);
  });
  return clash;
}

TermId Contexts::SoleLiveInput(TermId merge, ContextId context) {
  const Alternatives all = AlternativesOf(merge);
  TermId live;
  for (const auto& [input, edge] : all) {
    const TermId clash = Clash(context, edge);
    if (clash && lifter_.IsWellDefined(clash)) continue;
    if (live || all.size() == 1) return {};
    live = input;
  }
  return live;
}

ContextId Contexts::WithSecondOperands(ContextId context, ContextId since) {
  ContextId more = context;
  AnyFact(context, since, [&](Fact fact) {
    if (fact.edge != 0 || terms_[fact.term].kind != Term::Kind::kMerge) return false;
    const Alternatives ways = WaysToBe(fact);
    for (size_t n = 0; ways.size() == 2 && n < 2; ++n) {
      const TermId clash = Contains(context, {ways[n].input, fact.holds})
                               ? Clash(context, ways[n].choice)
                               : TermId();
      if (clash && lifter_.IsWellDefined(clash)) {
        more = Assume(more, ways[1 - n].choice, {ways[1 - n].input, fact.holds});
      }
    }
    return false;
  });
  return more;
}

// If all of `sources` are well defined, so is the term wherever the context holds.
void Contexts::FindSources(TermId id, ContextId context, int& fuel, std::vector<TermId>& sources) {
  const Term& term = terms_[id];
  const bool has_parts = term.kind == Term::Kind::kMerge || term.kind == Term::Kind::kOperation;
  if (!has_parts || --fuel < 0 || !budget_.Spend(kRecord)) return sources.push_back(id);
  if (term.kind == Term::Kind::kOperation) {
    for (const TermId operand : term.operands) {
      if (operand) FindSources(operand, context, fuel, sources);
    }
  } else if (const TermId stated = StatedInput(id, context)) {
    FindSources(stated, context, fuel, sources);
  } else {
    for (const auto& [input, edge] : AlternativesOf(id)) {
      if (const TermId clash = Clash(context, edge)) {
        sources.push_back(clash);
      } else {
        FindSources(input, Assume(context, edge), fuel, sources);
      }
    }
  }
}

}  // namespace loopguard::analysis
