// The public face of the analysis: runs the engine over every loop, and keeps the answers.
#include <algorithm>
#include <utility>

#include "loopguard/analysis.h"
#include "loopguard/ir/walker.h"
#include "src/analysis/induction.h"
#include "src/analysis/verdict.h"

namespace loopguard {

using analysis::LoopId;

struct LoopAnalysis::State {
  LoopInfo& operator[](LoopId loop) { return loops[loop.index - 1]; }
  const LoopInfo& operator[](LoopId loop) const { return loops[loop.index - 1]; }
  LoopId IdOf(const LoopInfo& info) const { return structure->outline.LoopOf(info.loop.id()); }

  void BuildForest();
  void Describe(analysis::Trip& trip);
  std::vector<bool> Reprove(const AnalysisOptions& options) const;
  void FindAssumptions();

  const Module& module;
  const uint32_t revision;
  std::optional<analysis::Structure> structure = {};  // None if the module never had a loop.
  std::optional<analysis::Motion> motion = {};        // With `describe`.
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

void LoopAnalysis::State::Describe(analysis::Trip& trip) {
  LoopInfo& info = (*this)[trip.id()];
  if (const analysis::Test& test = structure->outline[trip.SoleTest()];
      test.branch && !test.equals) {
    info.exit_test = {test.branch, test.condition, !test.holds};
  }
  info.induction_variables = FindInductionVariables(trip);
}

std::vector<bool> LoopAnalysis::State::Reprove(const AnalysisOptions& options) const {
  std::vector<bool> kept(loops.size());
  analysis::Structure other(module, options);
  DecideLoops(
      other,
      [&](analysis::Trip& trip, analysis::Finding& finding) {
        kept[trip.id().index - 1] =
            finding.proof || (finding.IsConditional() && !(*this)[trip.id()].IsFinite());
      },
      [&](LoopId loop) { return !std::holds_alternative<Unknown>((*this)[loop].verdict); });
  return kept;
}

// An assumption is needed if the verdict changes without it. One that is not needed stays dropped
// while the other is tried, so that the verdict holds on just those that are listed.
void LoopAnalysis::State::FindAssumptions() {
  // For each choice of the two, whether each loop keeps its verdict or gets a better one.
  std::vector<bool> trials[2][2];
  const auto holds = [&](size_t loop, bool signed_wrap, bool call_sites) -> bool {
    if (signed_wrap == structure->options.signed_wrap &&
        call_sites != structure->options.open_module)
      return true;
    std::vector<bool>& kept = trials[signed_wrap][call_sites];
    if (kept.empty()) kept = Reprove({signed_wrap, !call_sites});
    return kept[loop];
  };
  for (size_t loop = 0; loop < loops.size(); ++loop) {
    if (std::holds_alternative<Unknown>(loops[loop].verdict) || holds(loop, false, false)) continue;
    Assumptions& needs = loops[loop].assumptions;
    needs.call_sites =
        !structure->options.open_module && !holds(loop, structure->options.signed_wrap, false);
    needs.signed_wrap = structure->options.signed_wrap && !holds(loop, false, needs.call_sites);
  }
}

LoopAnalysis::LoopAnalysis(const Module& module, const AnalysisOptions& options)
    : state_(new State{module, module.loop_revision()}) {
  if (module.loop_revision() == 0) return;
  State& state = *state_;
  analysis::Structure& structure = state.structure.emplace(module, options);
  state.BuildForest();
  // Describing has shares of its own, so that it changes no verdict.
  analysis::Shares shares(structure.outline, structure.budget);
  DecideLoops(structure, [&](analysis::Trip& trip, analysis::Finding& finding) {
    shares.Grant(trip.id(), [&] {
      LoopInfo& info = state[trip.id()];
      info.verdict = Judge(trip, std::move(finding));
      if (info.max_trip_count() == 0) info.can_repeat = false;
      if (options.describe) state.Describe(trip);
    });
  });
  if (options.describe) {
    analysis::Motion& motion =
        state.motion.emplace(structure.outline, structure.effects, structure.arena);
    structure.budget.Grant(analysis::kWorkPerModule +
                           (analysis::kWorkPerPosition * module.inst_bound()));
    ForEachInst(module, [&](InstId inst) { motion.Consider(inst); });
  }
  if (options.find_assumptions) state.FindAssumptions();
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
  DecideLoops(structure, [&](analysis::Trip& trip, analysis::Finding& finding) {
    if (finding.proof) return;
    unproven.push_back({{module, trip.loop().inst},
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
