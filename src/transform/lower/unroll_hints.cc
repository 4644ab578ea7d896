// Left to itself, DXC unrolls only the inner loop of a 3x3 filter. `[unroll]` is an error where DXC
// or FXC cannot count the trips, so it goes only on loops that are counted by constants alone.
#include <algorithm>
#include <memory>

#include "loopguard/analysis.h"
#include "loopguard/ir/walker.h"
#include "src/spirv/context.h"
#include "src/transform/lower/passes.h"

namespace loopguard::spirv {
namespace {

constexpr uint64_t kMaxHintedTrips = 4;
constexpr uint64_t kMaxUnrolledSize = 1024;  // In instructions.

class ShortLoopFinder {
 public:
  explicit ShortLoopFinder(const Module& module)
      : module_(module),
        analysis_(module),
        steps_(module.inst_bound()),
        sizes_(module.inst_bound()) {
    ForEachInst(module, [&](InstId inst) { Note(inst); });
  }

  std::vector<InstId> Run() {
    std::vector<InstId> loops;
    for (const LoopInfo* info : analysis_.InnerFirst()) {
      const InstId loop = info->loop.id();
      const uint64_t trips = info->trip_count().value_or(0);
      const bool is_short = trips > 0 && trips <= kMaxHintedTrips && info->exit_test &&
                            trips * sizes_[loop] <= kMaxUnrolledSize &&
                            IsEvident(info->exit_test->condition, info->loop, kMaxEvidentDepth);
      if (is_short) loops.push_back(loop);
      if (info->parent == nullptr) continue;
      sizes_[info->parent->loop.id()] += is_short ? trips * sizes_[loop] : kMaxUnrolledSize;
    }
    return loops;
  }

 private:
  static constexpr int kMaxEvidentDepth = 5;

  void Note(InstId inst) {
    const Op op = module_.op(inst);
    if (const LoopInfo* info = analysis_.InnermostLoop(inst)) {
      sizes_[info->loop.id()] += op == Op::kCall ? kMaxUnrolledSize : 1;
    }
    for (const ValueId var : module_.operands(inst)) {
      if (module_.op(var) != Op::kVar || op == Op::kLoad) continue;
      steps_[var] = op == Op::kStore && !steps_[var] ? inst : var;
    }
  }

  // Whether `value` is made of constants, and of counters of `loop` that are.
  bool IsEvident(ValueId value, const LoopView& loop, int depth, ValueId counter = {}) const {
    if (module_.IsConstant(value)) return true;
    if (depth == 0) return false;
    if (module_.op(value) == Op::kLoad) {
      const ValueId var = MemoryView(module_, value).pointer();
      return var == counter || IsEvidentCounter(var, loop, depth - 1);
    }
    const Op op = module_.op(value);
    const Values operands = module_.operands(value);
    const bool folds =
        op == Op::kLet || op == Op::kConvert || (Has(op, kConst) && !Has(op, kBuiltin));
    return folds && operands.size() <= 2 &&
           std::all_of(operands.begin(), operands.end(), [&](ValueId operand) {
             return IsEvident(operand, loop, depth - 1, counter);
           });
  }

  bool IsEvidentCounter(ValueId var, const LoopView& loop, int depth) const {
    if (module_.op(var) != Op::kVar || module_[var].block != loop.initializer() ||
        module_[steps_[var]].block != loop.continuing()) {
      return false;
    }
    const ValueId start = VarView(module_, var).initializer();
    return (!start || IsEvident(start, loop, depth)) &&
           IsEvident(MemoryView(module_, steps_[var]).stored(), loop, depth, var);
  }

  const Module& module_;
  LoopAnalysis analysis_;
  // For a variable, its one store; or the variable itself, if anything else may change it.
  IdMap<ValueId, InstId> steps_;
  IdMap<InstId, uint64_t> sizes_;  // Of one trip of a loop, with the loops in it unrolled.
};

}  // namespace

absl::Status FindShortLoops(Module& module, Lowering& lowering) {
  lowering.short_loops = ShortLoopFinder(module).Run();
  return absl::OkStatus();
}

absl::Status HintUnrolling(Module& module, Lowering& lowering) {
  if (lowering.short_loops.empty()) return absl::OkStatus();
  auto context = std::make_shared<SpirvContext>(*module.spirv());
  for (const InstId loop : lowering.short_loops) {
    module.SetOrigin(loop, context->NewId());
    context->controls[module.origin(loop)] = {SpvLoopControlUnrollMask};
  }
  module.set_spirv(std::move(context));
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
