#include "src/analysis/induction.h"

#include "absl/container/flat_hash_set.h"
#include "src/analysis/entry_values.h"
#include "src/analysis/own_instructions.h"
#include "src/analysis/recurrence.h"

namespace loopguard::analysis {

std::vector<InductionVariable> FindInductionVariables(Trip& trip) {
  Engine& engine = trip.engine();
  const Module& module = engine.module;
  if (!trip.loop().back_edge.inst) return {};

  // The counters of the exits come first, then whatever else the loop stores or passes on.
  std::vector<TermId> headers(trip.counters().begin(), trip.counters().end());
  absl::flat_hash_set<TermId> seen(headers.begin(), headers.end());
  const auto consider = [&](TypeId type, const auto& lift) {
    if (!IsScalarOrVector(type) || module.types()[ScalarOf(type)].kind != TypeKind::kInt) return;
    for (uint32_t lane = 0; lane < LanesOf(type) && !engine.budget.exhausted(); ++lane) {
      const TermId term = lift(lane * module.types().layout(ScalarOf(type)).size);
      if (trip.IsHeader(term) && seen.insert(term).second) headers.push_back(term);
    }
  };
  for (const ValueId param : module.params(trip.loop().body)) {
    consider(module.type_of(param),
             [&](uint32_t offset) { return engine.lifter.Of(param, offset); });
  }
  ForEachOwnInst(module, LoopView(module, trip.loop().inst), [&](InstId inst) {
    if (module.op(inst) != Op::kStore && module.op(inst) != Op::kStoreLane) return;
    const MemoryView store(module, inst);
    if (engine.effects.StorageOf(store.pointer()) != Storage::kTracked) return;
    const Place place = Locate(engine.outline, store);
    if (place.precision != Precision::kExact ||
        engine.outline.position(place.root) > trip.loop().begin) {
      return;
    }
    consider(place.type, [&](uint32_t offset) {
      return engine.lifter.AtTop(trip.id(), place.root, place.offset + offset);
    });
  });

  std::vector<std::pair<TermId, TermId>> steps;
  for (const TermId header : headers) {
    engine.facts.Refuel();
    const TermId step = Recurrences(trip).StepOf(header);
    if (step && engine.terms.constant(step) != 0) steps.emplace_back(header, step);
  }
  std::vector<InductionVariable> variables;
  if (steps.empty()) return variables;
  const EntryValues values(trip);
  for (const auto& [header, step] : steps) {
    Counter counter = CounterOf(engine, engine.terms[header]);
    std::optional<EntryExpression> first =
        values.Express(engine.lifter.Entry(header), counter.type);
    std::optional<EntryExpression> by = values.Express(step, counter.type);
    if (first && by) variables.push_back({std::move(counter), std::move(*first), std::move(*by)});
  }
  return variables;
}

}  // namespace loopguard::analysis
