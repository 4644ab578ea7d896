#include "src/analysis/induction/paths.h"

namespace loopguard::analysis {

// The first merge or select of this trip near the top of a term, which the path has not decided.
TermId Paths::OpenChoice(TermId id, ContextId path, int depth) {
  if (!id || query_.IsInvariant(id)) return {};
  id = query_.engine().facts.Resolve(id, path);
  const Term& term = query_.engine().terms[id];
  if (term.kind == Term::Kind::kMerge || term.Is(Op::kSelect)) return id;
  if (depth == 0) return {};
  const TermId first = OpenChoice(term.a(), path, depth - 1);
  return first ? first : OpenChoice(term.b(), path, depth - 1);
}

std::optional<Cases> Paths::SplitByChoice(TermId term, ContextId path) {
  Contexts& contexts = query_.engine().contexts;
  const TermId choice = OpenChoice(term, path);
  if (!choice) return std::nullopt;
  Cases cases;
  for (const Alternative& one : contexts.AlternativesOf(choice)) {
    cases.push_back(contexts.Assume(path, one.choice));
  }
  return cases;
}

std::optional<Cases> Paths::Split(TermId counter, ContextId path) {
  Engine& engine = query_.engine();
  const TermId next = counter ? engine.facts.Resolve(engine.lifter.Next(counter), path) : TermId();
  if (counter && next == counter) return std::nullopt;  // It stays in each case.
  std::optional<Cases> cases = SplitByChoice(next, path);
  if (cases || detail_ == Detail::kCoarse) return cases;
  const auto splits = [&](Fact fact) {
    return (cases = engine.contexts.Split(fact, path)).has_value();
  };
  if (engine.contexts.AnyFact(path, query_.entry(), splits)) return cases;
  for (const TermId other : query_.counters()) {
    if (!engine.terms[other].is_float) cases = SplitByChoice(engine.lifter.Next(other), path);
    if (cases) break;
  }
  return cases;
}

bool Paths::IsImpossible(ContextId path) {
  for (const auto& [other, is_impossible] : examined_) {
    if (other == path) return is_impossible;
  }
  if (detail_ == Detail::kCoarse || examined_.size() == kMaxExamined) return false;
  Facts& facts = query_.engine().facts;
  return examined_.emplace_back(path, facts.IsImpossible(path, query_.entry())).second;
}

bool Paths::DropAdvancing(TermId counter, absl::FunctionRef<Move(ContextId)> move) {
  if (refuted_ && refuted_->counter == counter && move(refuted_->path) == Move::kAny) return false;

  const size_t max_paths = detail_ == Detail::kCoarse ? kMaxCoarsePaths : kMaxFinePaths;
  Cases open = paths_;
  Cases stalled;
  size_t advancing = 0;
  size_t splits = 0;
  // Asking whether a case can happen is dear, so it waits until one has turned out not to.
  bool prunes = false;
  while (!open.empty()) {
    if (!query_.engine().budget.Spend(kRecord)) return false;
    const ContextId path = open.back();
    open.pop_back();
    if (prunes && IsImpossible(path)) continue;
    const bool has_room =
        advancing + stalled.size() + open.size() < max_paths && splits < kMaxSplits;
    if (const std::optional<Cases> cases = has_room ? Split(counter, path) : std::nullopt) {
      open.insert(open.end(), cases->begin(), cases->end());
      ++splits;
      continue;
    }
    switch (move(path)) {
      case Move::kAdvances: ++advancing; break;
      case Move::kMayStall: stalled.push_back(path); break;
      case Move::kAny:
        prunes = IsImpossible(path);
        if (prunes) break;
        refuted_ = {counter, path};
        return false;
    }
  }
  if (advancing == 0 && !stalled.empty()) return false;
  paths_ = std::move(stalled);
  refuted_.reset();
  return advancing != 0;
}

bool Paths::AreImpossible() {
  if (!empty() && !refuted_) DropAdvancing({}, [](ContextId) { return Move::kAny; });
  return empty();
}

}  // namespace loopguard::analysis
