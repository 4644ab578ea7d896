// The public face of the analysis: runs the engine over every loop, and keeps the answers.
#include <algorithm>
#include <utility>

#include "loopguard/analysis.h"
#include "loopguard/ir/walker.h"
#include "src/analysis/results/assumptions.h"
#include "src/analysis/results/induction_variables.h"
#include "src/analysis/results/shares.h"
#include "src/analysis/results/verdict.h"

namespace loopguard {

using analysis::LoopId;

struct LoopAnalysis::State {
  LoopInfo& operator[](LoopId loop) { return loops[loop.index - 1]; }
  const LoopInfo& operator[](LoopId loop) const { return loops[loop.index - 1]; }
  LoopId IdOf(const LoopInfo& info) const { return structure->outline.LoopOf(info.loop.id()); }

  void BuildForest();
  void Describe(analysis::LoopQuery& query);

  const Module& module;
  const uint32_t revision;
  std::optional<analysis::Structure> structure = {};  // None if the module never had a loop.
  std::optional<analysis::Motion> motion = {};        // If values are described.
  std::vector<LoopInfo> loops = {};
};

void LoopAnalysis::State::BuildForest() {
  const analysis::Outline& outline = structure->outline;
  loops.reserve(outline.loops().size());
  for (const LoopId id : outline.loops()) {
    const analysis::LoopOutline& loop = outline[id];
    const uint8_t behaviors = structure->effects.behaviors(id);
    LoopInfo& info =
        loops.emplace_back(LoopInfo{.loop = LoopView(module, loop.inst),
                                    .function = outline.FunctionOf(loop.inst),
                                    .can_repeat = static_cast<bool>(loop.back_edge.inst),
                                    .may_return = (behaviors & analysis::kMayReturn) != 0,
                                    .may_terminate = (behaviors & analysis::kMayTerminate) != 0,
                                    .convergent = (behaviors & analysis::kIsConvergent) != 0,
                                    .safe_to_clone = (behaviors & analysis::kHasUnknownOp) == 0});
    info.exits.reserve(loop.exits.count);
    for (const analysis::Site& exit : outline[loop.exits]) info.exits.push_back(exit.inst);
    if (!loop.parent) continue;
    info.parent = &(*this)[loop.parent];
    info.depth = info.parent->depth + 1;
    (*this)[loop.parent].children.push_back(&info);
  }
}

void LoopAnalysis::State::Describe(analysis::LoopQuery& query) {
  LoopInfo& info = (*this)[query.id()];
  if (const analysis::Test& test = structure->outline[query.SoleTest()];
      test.branch && !test.equals) {
    info.exit_test = {test.branch, test.condition, !test.holds};
  }
  info.induction_variables = FindInductionVariables(query);
}

LoopAnalysis::LoopAnalysis(const Module& module, const AnalysisOptions& options)
    : state_(new State{module, module.loop_revision()}) {
  if (module.loop_revision() == 0) return;
  State& state = *state_;
  analysis::Structure& structure = state.structure.emplace(module, options);
  state.BuildForest();
  const bool describes_values = options.describe && options.describe_values;
  // Describing has shares of its own, so that it changes no verdict.
  analysis::Shares shares(structure.outline, structure.budget);
  DecideLoops(structure, [&](analysis::LoopQuery& query, analysis::Finding& finding) {
    shares.Grant(query.id(), [&] {
      LoopInfo& info = state[query.id()];
      info.verdict = Judge(query, std::move(finding), /*counts_trips=*/options.describe);
      if (info.max_trip_count() == 0) info.can_repeat = false;
      if (describes_values) state.Describe(query);
    });
  });
  if (describes_values) {
    analysis::Motion& motion = state.motion.emplace(structure.outline, structure.effects,
                                                    structure.guarantees, structure.arena);
    structure.budget.Grant(analysis::kWorkPerModule +
                           (analysis::kWorkPerPosition * module.inst_bound()));
    ForEachInst(module, [&](InstId inst) { motion.Consider(inst); });
  }
  if (options.find_assumptions) FindAssumptions(structure, options, state.loops);
}

LoopAnalysis::LoopAnalysis(LoopAnalysis&&) noexcept = default;
LoopAnalysis& LoopAnalysis::operator=(LoopAnalysis&&) noexcept = default;
LoopAnalysis::~LoopAnalysis() = default;

bool LoopAnalysis::stale() const { return state_->revision != state_->module.loop_revision(); }

const LoopAnalysis::State& LoopAnalysis::state() const {
  LOOPGUARD_CHECK(!stale());
  return *state_;
}

const std::vector<LoopInfo>& LoopAnalysis::loops() const& { return state().loops; }

std::vector<LoopInfo> LoopAnalysis::loops() && {
  LOOPGUARD_CHECK(!stale());
  return std::move(state_->loops);
}

std::vector<const LoopInfo*> LoopAnalysis::InnerFirst() const {
  std::vector<const LoopInfo*> order;
  if (loops().empty()) return order;
  for (const LoopId loop : state().structure->outline.inner_first())
    order.push_back(&state()[loop]);
  return order;
}

const LoopInfo& LoopAnalysis::Find(InstId loop) const {
  LOOPGUARD_CHECK(state().module.op(loop) == Op::kLoop && !loops().empty());
  LOOPGUARD_CHECK(state().structure->outline.Knows(loop) &&
                  state().structure->outline.LoopOf(loop));
  return state()[state().structure->outline.LoopOf(loop)];
}

const LoopInfo* LoopAnalysis::InnermostLoop(InstId inst) const {
  if (loops().empty()) return nullptr;
  const Module& module = state().module;
  const analysis::Outline& outline = state().structure->outline;
  BlockId block = module.DefiningBlock(inst);
  // A pass may have added an `if` since, which lies in the same loops as its blocks.
  while (!outline.Knows(block)) block = module[module[block].parent].block;
  return outline[block].loop ? &state()[outline[block].loop] : nullptr;
}

bool LoopAnalysis::IsInside(InstId inst, const LoopInfo& loop) const {
  const LoopInfo* innermost = InnermostLoop(inst);
  if (innermost == nullptr) return false;
  const analysis::Outline& outline = state().structure->outline;
  const analysis::LoopOutline& inner = outline[state().IdOf(*innermost)];
  const analysis::LoopOutline& outer = outline[state().IdOf(loop)];
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

bool LoopAnalysis::IsInvariant(ValueId value, const LoopInfo& loop) const {
  if (!IsInside(value, loop)) return true;
  LOOPGUARD_CHECK(state().motion.has_value());
  return state().structure->outline.Knows(value) &&
         state().motion->IsInvariant(value, state().IdOf(loop));
}

bool LoopAnalysis::CanHoist(InstId inst, const LoopInfo& loop) const {
  LOOPGUARD_CHECK(state().motion.has_value());
  return state().structure->outline.Knows(inst) &&
         state().motion->CanHoist(inst, state().IdOf(loop));
}

std::vector<UnprovenLoop> FindUnprovenLoops(const Module& module, const AnalysisOptions& options) {
  std::vector<UnprovenLoop> unproven;
  if (module.loop_revision() == 0) return unproven;

  analysis::Structure structure(module, options);
  DecideLoops(structure, [&](analysis::LoopQuery& query, analysis::Finding& finding) {
    if (finding.proof) return;
    unproven.push_back({{module, query.loop().inst},
                        finding.IsConditional() ? std::move(finding.check->test) : std::nullopt});
  });
  std::sort(unproven.begin(), unproven.end(), [&](const UnprovenLoop& a, const UnprovenLoop& b) {
    return structure.outline.LoopOf(a.loop.id()) < structure.outline.LoopOf(b.loop.id());
  });
  return unproven;
}

std::optional<uint64_t> LoopInfo::trip_count() const {
  return IsFinite() ? std::get<Finite>(verdict).trips : std::nullopt;
}

std::optional<uint64_t> LoopInfo::max_trip_count() const {
  return IsFinite() ? std::get<Finite>(verdict).max_trips : std::nullopt;
}

std::string_view VerdictName(const Verdict& verdict) {
  if (std::holds_alternative<Finite>(verdict)) return "finite";
  return std::holds_alternative<Conditional>(verdict) ? "conditional" : "unknown";
}

}  // namespace loopguard
