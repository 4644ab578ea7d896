// Work that gives the same value on every trip needs doing only once. Each instruction leaves as
// many loops as the analysis says it safely can.
#include <algorithm>

#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "src/ir/core/alias_break.h"
#include "src/transform/editor.h"

namespace loopguard::transform {
namespace {

struct Hoist {
  InstId inst;
  InstId before;
};

class HoistPlanner : public Visitor {
 public:
  HoistPlanner(const Module& module, const PassOptions& options)
      : module_(module),
        options_(options),
        analysis_(module, Describing(options.analysis)),
        levels_(module.inst_bound()),
        homes_(module.inst_bound()) {}

  const std::vector<Hoist>& hoists() const { return hoists_; }

  void EnterBlock(BlockId block) {
    const std::optional<LoopView> loop = As<LoopView>(module_, module_[block].parent);
    if (loop && block == loop->body()) {
      open_.push_back({&analysis_.Find(loop->id()), MayWrite(loop->initializer()), hoists_.size()});
    }
    for (const ValueId param : module_.params(block)) levels_[param] = open_.size();
  }

  void LeaveControl(InstId control) {
    if (module_.op(control) == Op::kLoop) {
      if (open_.back().earlier_hoists == hoists_.size()) {
        Decline(module_, control, "hoist-invariants",
                "nothing in it is both invariant and safe to run early", options_);
      }
      open_.pop_back();
    }
    for (const ValueId result : module_.results(control)) {
      levels_[result] = open_.size();
      homes_[result] = module_[control].block;
    }
  }

  void Visit(InstId inst) {
    levels_[inst] = open_.size();
    homes_[inst] = module_[inst].block;
    if (open_.empty() || MustStay(inst)) return;
    uint32_t least = 0;
    for (const ValueId operand : module_.operands(inst)) least = std::max(least, levels_[operand]);
    // What can leave a loop can leave those inside it.
    const auto outermost = std::partition_point(
        open_.begin() + least, open_.end(),
        [&](const OpenLoop& loop) { return !analysis_.CanHoist(inst, *loop.info); });
    if (outermost == open_.end()) return;
    levels_[inst] = outermost - open_.begin();
    hoists_.push_back({inst, PlaceFor(inst, *outermost)});
    homes_[inst] = module_[hoists_.back().before].block;
  }

 private:
  struct OpenLoop {
    const LoopInfo* info;
    bool initializer_writes;
    size_t earlier_hoists;
  };

  static AnalysisOptions Describing(AnalysisOptions options) {
    options.describe = true;
    return options;
  }

  bool MayWrite(BlockId block) const {
    for (const InstId inst : InstsOf(module_, block)) {
      if (Has(module_.op(inst), kWrites | kControl)) return true;
    }
    return false;
  }

  bool MustStay(InstId inst) const {
    const Op op = module_.op(inst);
    // SPIR-V wants a sampled image, which is opaque to us, made in the block that uses it.
    return !Has(op, kPure | kReads) || IsAliasBreak(module_, inst) ||
           (Has(op, kForeign) && !module_.types().layout(module_.type_of(inst)).constructible);
  }

  // Before the loop if possible, since a `for` has room for only one statement of its own.
  InstId PlaceFor(InstId inst, const OpenLoop& open) const {
    const BlockId initializer = open.info->loop.initializer();
    bool follows = open.initializer_writes && Has(module_.op(inst), kReads);
    for (const ValueId operand : module_.operands(inst)) follows |= homes_[operand] == initializer;
    return follows ? module_[initializer].last : open.info->loop.id();
  }

  const Module& module_;
  const PassOptions& options_;
  const LoopAnalysis analysis_;
  std::vector<OpenLoop> open_;
  // For each value once it has moved: how many loops repeat it, and its block.
  IdMap<ValueId, uint32_t> levels_;
  IdMap<ValueId, BlockId> homes_;
  std::vector<Hoist> hoists_;
};

}  // namespace
}  // namespace loopguard::transform

namespace loopguard {

void HoistInvariants(Module& module, const PassOptions& options) {
  transform::HoistPlanner planner(module, options);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, planner);
  for (const auto [inst, before] : planner.hoists()) {
    module.Remove(inst);
    module.Insert(module[before].block, before, inst);
  }
}

}  // namespace loopguard
