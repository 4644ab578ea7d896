#include "src/analysis/results/induction_variables.h"

#include "absl/container/flat_hash_set.h"
#include "src/analysis/induction/entry_values.h"
#include "src/analysis/induction/recurrence.h"
#include "src/ir/core/own_instructions.h"

namespace loopguard::analysis {

std::vector<InductionVariable> FindInductionVariables(LoopQuery& query) {
  Engine& engine = query.engine();
  const Module& module = engine.module;
  if (!query.loop().back_edge.inst) return {};

  // The counters of the exits come first, then whatever else the loop stores or gives its next
  // trip.
  std::vector<TermId> phis(query.counters().begin(), query.counters().end());
  absl::flat_hash_set<TermId> seen(phis.begin(), phis.end());
  const auto consider = [&](TypeId type, const auto& lift) {
    if (!IsScalarOrVector(type) || module.types()[ScalarOf(type)].kind != TypeKind::kInt) return;
    for (uint32_t lane = 0; lane < LanesOf(type) && !engine.budget.exhausted(); ++lane) {
      const TermId term = lift(lane * module.types().layout(ScalarOf(type)).size);
      if (query.IsPhi(term) && seen.insert(term).second) phis.push_back(term);
    }
  };
  for (const ValueId param : module.params(query.loop().body)) {
    consider(module.type_of(param),
             [&](uint32_t offset) { return engine.lifter.Of(param, offset); });
  }
  ForEachOwnInst(module, LoopView(module, query.loop().inst), [&](InstId inst) {
    if (module.op(inst) != Op::kStore && module.op(inst) != Op::kStoreLane) return;
    const MemoryView store(module, inst);
    if (engine.effects.StorageOf(store.pointer()) != Storage::kTracked) return;
    const Place place = Locate(engine.outline, store);
    if (place.precision != Precision::kExact ||
        engine.outline.position(place.root) > query.loop().begin) {
      return;
    }
    consider(place.type, [&](uint32_t offset) {
      return engine.lifter.AtTop(query.id(), place.root, place.offset + offset);
    });
  });

  std::vector<std::pair<TermId, TermId>> steps;
  for (const TermId phi : phis) {
    const TermId step = Recurrences(query).StepOf(phi);
    if (step && engine.terms.constant(step) != 0) steps.emplace_back(phi, step);
  }
  std::vector<InductionVariable> variables;
  if (steps.empty()) return variables;
  const EntryValues values(query);
  for (const auto& [phi, step] : steps) {
    Counter counter = CounterOf(engine, engine.terms[phi]);
    std::optional<EntryExpression> first = values.Express(engine.lifter.Entry(phi), counter.type);
    std::optional<EntryExpression> by = values.Express(step, counter.type);
    if (first && by) variables.push_back({std::move(counter), std::move(*first), std::move(*by)});
  }
  return variables;
}

}  // namespace loopguard::analysis
