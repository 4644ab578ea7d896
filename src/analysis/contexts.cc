#include "src/analysis/contexts.h"

namespace loopguard::analysis {
namespace {

constexpr uint32_t kMaxFacts = 96;  // Drawn from one fact. It bounds the recursion in Add.

}  // namespace

Contexts::Contexts(const Outline& outline, Terms& terms, Lifter& lifter)
    : outline_(outline),
      terms_(terms),
      lifter_(lifter),
      finite_(outline.loops().size() + 1),
      contexts_(outline.test_bound()) {
  facts_.reserve(64);
}

void Contexts::Fill(ContextId test) {
  const Test& record = outline_[TestId(test.index)];
  const auto first = static_cast<uint32_t>(facts_.size());
  Add({lifter_.Condition(record), record.holds}, first);
  contexts_[test] = {.parent = At(record.parent),
                     .first = first,
                     .end = static_cast<uint32_t>(facts_.size()),
                     .position = PositionOf(test),
                     .is_filled = true};
}

ContextId Contexts::Close(ContextId parent, uint32_t first) {
  return contexts_.Add({.parent = parent,
                        .first = first,
                        .end = static_cast<uint32_t>(facts_.size()),
                        .position = UINT32_MAX,
                        .induction = contexts_[parent].induction,
                        .is_filled = true});
}

ContextId Contexts::Assume(ContextId parent, Fact fact) {
  const auto first = static_cast<uint32_t>(facts_.size());
  Add(fact, first);
  return Close(parent, first);
}

ContextId Contexts::Induce(ContextId parent, LoopId loop, std::optional<Fact> hypothesis) {
  const ContextId context = Assume(parent, hypothesis.value_or(Fact{terms_.Bool(true), true}));
  contexts_[context].induction = context;
  contexts_[context].loop = loop;
  return context;
}

ContextId Contexts::InductionOver(LoopId loop, ContextId context) const {
  const ContextId induction = contexts_[context].induction;
  return contexts_[induction].loop == loop ? induction : ContextId();
}

Fact Contexts::Plain(Fact fact) const {
  const Term& term = terms_[fact.term];
  return fact.edge == 0 && term.Is(Op::kNot) ? Fact{term.a(), !fact.holds} : fact;
}

// Adds a fact, and those that plainly follow from it, to the run that starts at `first`.
void Contexts::Add(Fact fact, uint32_t first) {
  fact = Plain(fact);
  if (facts_.size() - first >= kMaxFacts) return;
  if (fact.edge == 0 && terms_.constant(fact.term) == uint64_t{fact.holds}) return;
  facts_.push_back(fact);
  if (fact.edge != 0) {
    const TestId before = outline_[terms_[fact.term].block].join.before;
    TestId test = terms_.inputs(fact.term)[fact.edge - 1].tests;
    for (uint32_t n = 0; n < kMaxFacts && test != before; ++n, test = outline_[test].parent) {
      Add({lifter_.Condition(outline_[test]), outline_[test].holds}, first);
    }
  } else if (const Alternatives ways = WaysToBe(fact); ways.size() == 1) {
    Add(ways[0].choice, first);
    Add({ways[0].input, fact.holds}, first);
  }
}

bool Contexts::States(ContextId context, Fact fact) {
  fact = Plain(fact);
  if (fact.edge == 0 && terms_.constant(fact.term) == uint64_t{fact.holds}) return true;
  const BlockId join = terms_[fact.term].block;
  return AnyFactOn(fact.term, context, [&](Fact other) {
    if (other.edge != fact.edge) return false;
    if (fact.edge != 0) return terms_[other.term].block == join;
    return other.term == fact.term && other.holds == fact.holds && lifter_.IsSteady(fact.term);
  });
}

Alternatives Contexts::AlternativesOf(TermId id) {
  const Term term = terms_[id];
  if (term.Is(Op::kSelect)) {
    return {{term.a(), {term.operands[2], false}}, {term.b(), {term.operands[2], true}}};
  }
  if (term.width == 1 && (term.Is(Op::kAnd) || term.Is(Op::kOr))) {
    const bool decides = term.op == Op::kOr;
    return {{terms_.Bool(decides), {term.a(), decides}}, {term.b(), {term.a(), !decides}}};
  }
  Alternatives all;
  if (term.kind != Term::Kind::kMerge) return all;
  uint32_t edge = 0;
  for (const MergeInput& input : terms_.inputs(id)) {
    ++edge;
    if (input.by_guard && finite_[outline_.LoopOf(outline_.module()[term.block].parent)]) continue;
    all.push_back({input.term, {id, true, edge}});
  }
  return all;
}

TermId Contexts::Chosen(TermId term, ContextId context) {
  for (const Alternative& alternative : AlternativesOf(term)) {
    if (States(context, alternative.choice)) return alternative.input;
  }
  return {};
}

// The alternatives of a bool, or of a flag compared with a constant, that agree with a fact. Each
// input is the bool as it is in that case.
Alternatives Contexts::WaysToBe(Fact fact) {
  const Term term = terms_[fact.term];
  if (term.Is(Op::kLess)) return {};
  const bool is_flag = term.Is(Op::kEqual) && terms_.constant(term.b());
  Alternatives ways;
  for (Alternative way : AlternativesOf(is_flag ? term.a() : fact.term)) {
    if (is_flag) way.input = terms_.Make(Op::kEqual, way.input, term.b());
    if (terms_.constant(way.input) != uint64_t{!fact.holds}) ways.push_back(way);
  }
  return ways;
}

std::optional<std::vector<ContextId>> Contexts::Split(Fact fact, ContextId context) {
  if (fact.edge != 0) return std::nullopt;
  Alternatives ways = WaysToBe(fact);
  if (ways.size() < 2) return std::nullopt;
  for (const Alternative& way : ways) {
    if (!States(context, way.choice)) continue;
    if (States(context, {way.input, fact.holds})) return std::nullopt;
    return std::vector{Assume(context, {way.input, fact.holds})};
  }
  std::vector<ContextId> cases;
  for (const Alternative& way : ways) {
    const auto first = static_cast<uint32_t>(facts_.size());
    Add({way.input, fact.holds}, first);
    Add(way.choice, first);
    cases.push_back(Close(context, first));
  }
  return cases;
}

}  // namespace loopguard::analysis
