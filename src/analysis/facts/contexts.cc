#include "src/analysis/facts/contexts.h"

namespace loopguard::analysis {

Contexts::Contexts(const Outline& outline, const Table<LoopId, bool>& finite, Terms& terms,
                   Lifter& lifter, Arena& arena, Budget& budget)
    : outline_(outline),
      terms_(terms),
      lifter_(lifter),
      budget_(budget),
      finite_(finite),
      contexts_(arena),
      context_bound_(outline.test_bound()),
      facts_(arena, 0, 64),
      assumed_(arena, 16),
      chosen_(arena, 16) {
  lifter.SetSourceFinder([this](TermId term, TestId tests, std::vector<TermId>& sources) {
    int fuel = kMaxTermsFollowed;
    FindSources(term, At(tests), fuel, sources);
  });
}

// The context of the facts added since `first`.
Contexts::Context Contexts::Gather(ContextId parent, uint32_t first) const {
  Marks mentioned = 0;
  for (uint32_t at = first; at < facts_.size(); ++at) {
    const Term& term = terms_[facts_[at].term];
    mentioned |= facts_[at].edge != 0 ? MarkOf(term.block) : MarkOf(facts_[at].term);
    if (!IsComparison(term.op)) continue;
    for (const TermId side : {term.a(), term.b()}) {
      mentioned |= MarkOfSide(side) | MarkOfSide(terms_[side].a());
    }
  }
  return {.mentioned = mentioned,
          .parent = parent,
          .first = first,
          .end = facts_.size(),
          .position = UINT32_MAX,
          .induction = contexts_.Get(parent).induction};
}

ContextId Contexts::Keep(const Context& context) {
  const ContextId id(context_bound_++);
  contexts_[id] = context;
  return id;
}

// False if the budget cut it short, which leaves the test for the next loop to fill.
bool Contexts::Fill(ContextId test) {
  const Test& record = outline_[TestId(test.index)];
  const uint32_t first = facts_.size();
  Add({lifter_.Condition(record), record.holds}, first);
  if (budget_.exhausted()) return false;
  contexts_[test] = Gather(At(record.parent), first);
  contexts_[test].position = PositionOf(test);
  return true;
}

ContextId Contexts::Assume(ContextId parent, Fact fact, Fact more) {
  if (!budget_.Spend(kRecord)) return parent;
  return assumed_.Intern({parent, fact, more}, [&] {
    const uint32_t first = facts_.size();
    Add(fact, first);
    if (more.term) Add(more, first);
    return Keep(Gather(parent, first));
  });
}

ContextId Contexts::AssumeWithin(ContextId parent, TermId term, bool is_signed, Wide low,
                                 Wide high) {
  const uint32_t width = terms_[term].width;
  if (low > Lowest(width, is_signed)) {
    parent = Assume(
        parent, {terms_.Less(term, terms_.Constant(width, Wrap(width, low)), is_signed), false});
  }
  if (high == Highest(width, is_signed)) return parent;
  return Assume(parent,
                {terms_.Less(terms_.Constant(width, Wrap(width, high)), term, is_signed), false});
}

bool Contexts::MayBeGuarded(FunctionId function) {
  if (!budget_.Spend(kLook * outline_.loops().size())) return true;
  for (const LoopId loop : outline_.loops()) {
    if (!finite_[loop] && outline_.FunctionOf(outline_[loop].inst) == function) return true;
  }
  return false;
}

ContextId Contexts::Induce(ContextId parent, LoopId loop, std::optional<Fact> hypothesis) {
  const uint32_t first = facts_.size();
  if (hypothesis) Add(*hypothesis, first);
  Context context = Gather(parent, first);
  context.induction = ContextId(context_bound_);
  context.loop = loop;
  return Keep(context);
}

ContextId Contexts::InductionOver(LoopId loop, ContextId context) const {
  const ContextId induction = contexts_.Get(context).induction;
  return contexts_.Get(induction).loop == loop ? induction : ContextId();
}

Fact Contexts::Plain(Fact fact) const {
  const Term& term = terms_[fact.term];
  return fact.edge == 0 && term.Is(Op::kNot) ? Fact{term.a(), !fact.holds} : fact;
}

// Adds a fact, and those that plainly follow from it, to the run that starts at `first`.
void Contexts::Add(Fact fact, uint32_t first) {
  fact = Plain(fact);
  if (facts_.size() - first >= kMaxFacts || !budget_.Spend(kRecord)) return;
  if (fact.edge == 0 && terms_.constant(fact.term) == uint64_t{fact.holds}) return;
  facts_.push_back(fact);
  if (fact.edge != 0) {
    const TestId before = outline_[terms_[fact.term].block].join.before;
    TestId test = terms_.inputs(fact.term)[fact.edge - 1].tests;
    for (uint32_t n = 0; n < kMaxFacts && test != before; ++n, test = outline_[test].parent) {
      if (budget_.exhausted()) break;
      Add({lifter_.Condition(outline_[test]), outline_[test].holds}, first);
    }
    return;
  }
  if (terms_[fact.term].Is(Op::kLess)) return;
  const Alternatives ways = WaysToBe(fact);
  if (ways.size() == 1) {
    Add(ways[0].choice, first);
    Add({ways[0].input, fact.holds}, first);
  }
  // glslang spells `a && b` as `if a { b } else { a }`, which is true only if `a` is, on either
  // way.
  if (ways.size() != 2 || terms_[fact.term].kind != Term::Kind::kMerge) return;
  for (const size_t n : {0, 1}) {
    const TestId test = terms_.inputs(fact.term)[ways[n].choice.edge - 1].tests;
    if (test && outline_[test].holds == fact.holds && !outline_[test].equals &&
        lifter_.Peek(outline_[test].condition, 0) == ways[1 - n].input) {
      return Add({ways[1 - n].input, fact.holds}, first);
    }
  }
}

bool Contexts::States(ContextId context, Fact fact) {
  fact = Plain(fact);
  if (fact.edge == 0 && terms_.constant(fact.term) == uint64_t{fact.holds}) return true;
  return Contains(context, fact) && (fact.edge != 0 || lifter_.IsWellDefined(fact.term));
}

// Of an undefined term, that tells of one use only.
bool Contexts::Contains(ContextId context, Fact fact) {
  const BlockId join = terms_[fact.term].block;
  const Marks wanted = fact.edge != 0 ? MarkOf(join) : MarkOf(fact.term);
  return Search(context, {}, terms_[fact.term].position, wanted, [&](Fact other) {
    if (other.edge != fact.edge) return false;
    if (fact.edge != 0) return terms_[other.term].block == join;
    return other.term == fact.term && other.holds == fact.holds;
  });
}

Alternatives Contexts::AlternativesOf(TermId id) {
  const Term& term = terms_[id];
  if (!Chooses(term)) return {};
  if (term.Is(Op::kSelect)) {
    return {{term.a(), {term.operands[2], false}}, {term.b(), {term.operands[2], true}}};
  }
  if (term.kind != Term::Kind::kMerge) {
    const bool decides = term.op == Op::kOr;
    return {{terms_.Bool(decides), {term.a(), decides}}, {term.b(), {term.a(), !decides}}};
  }
  budget_.Spend(kLook * std::ssize(terms_.inputs(id)));
  Alternatives all;
  uint32_t edge = 0;
  for (const MergeInput& input : terms_.inputs(id)) {
    ++edge;
    if (input.is_dead) continue;
    if (input.by_guard && finite_[outline_.LoopOf(outline_.module()[term.block].parent)]) continue;
    all.push_back({input.term, {id, true, edge}});
  }
  return all;
}

TermId Contexts::Chosen(TermId id, ContextId context) {
  if (!budget_.Spend(2 * kLook)) return {};
  return chosen_.Intern({id.index, context.index}, [&] { return FindChosen(id, context); });
}

TermId Contexts::FindChosen(TermId id, ContextId context) {
  if (terms_[id].kind == Term::Kind::kMerge) {
    const TermId stated = StatedInput(id, context);
    // Where all its inputs are defined, a merge is taken apart by whoever needs its cases.
    return stated || lifter_.IsWellDefined(id) ? stated : SoleLiveInput(id, context);
  }
  for (const Alternative& alternative : AlternativesOf(id)) {
    if (States(context, alternative.choice)) return alternative.input;
  }
  return {};
}

// The alternatives of a bool, or of a flag compared with a constant, that agree with a fact. Each
// input is the bool as it is in that case.
Alternatives Contexts::WaysToBe(Fact fact) {
  const Term& term = terms_[fact.term];
  const bool is_flag = term.Is(Op::kEqual) && terms_.constant(term.b());
  Alternatives ways;
  for (Alternative way : AlternativesOf(is_flag ? term.a() : fact.term)) {
    if (is_flag) way.input = terms_.Make(Op::kEqual, way.input, term.b());
    if (terms_.constant(way.input) != uint64_t{!fact.holds}) ways.push_back(way);
  }
  return ways;
}

// `1 < max(w, h)` and `(w | h) != 0` say of one of the two what they say of the whole.
std::optional<Cases> Contexts::SplitByOperand(Fact fact, ContextId context) {
  const Term& test = terms_[fact.term];
  for (const bool is_left : {true, false}) {
    const Term& whole = terms_[is_left ? test.a() : test.b()];
    const bool is_either = test.Is(Op::kLess)
                               ? whole.Is(is_left == fact.holds ? Op::kMin : Op::kMax) &&
                                     whole.is_signed == test.is_signed
                               : test.Is(Op::kEqual) && !fact.holds && whole.Is(Op::kOr) &&
                                     terms_.constant(test.b()) == 0;
    if (!is_either || terms_.constant(whole.b()) || !lifter_.IsWellDefined(fact.term)) continue;
    const auto of = [&](TermId part) {
      return Fact{terms_.Remake(test, {is_left ? part : test.a(), is_left ? test.b() : part, {}}),
                  fact.holds};
    };
    const Fact first = of(whole.a());
    const Fact second = of(whole.b());
    if (States(context, first) || States(context, second)) continue;
    return Cases{Assume(context, first), Assume(context, second, {first.term, !first.holds})};
  }
  return std::nullopt;
}

std::optional<Cases> Contexts::Split(Fact fact, ContextId context) {
  if (fact.edge != 0) return std::nullopt;
  if (std::optional<Cases> cases = SplitByOperand(fact, context)) return cases;
  if (terms_[fact.term].Is(Op::kLess)) return std::nullopt;
  const Alternatives ways = WaysToBe(fact);
  if (ways.size() < 2) return std::nullopt;
  for (const Alternative& way : ways) {
    if (!States(context, way.choice)) continue;
    if (States(context, {way.input, fact.holds})) return std::nullopt;
    return Cases{Assume(context, {way.input, fact.holds})};
  }
  Cases cases;
  for (const Alternative& way : ways) {
    cases.push_back(Assume(context, {way.input, fact.holds}, way.choice));
  }
  return cases;
}

}  // namespace loopguard::analysis
