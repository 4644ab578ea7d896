#include "test/reference/shrinker.h"

#include <utility>
#include <vector>

#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"

namespace loopguard::reference {
namespace {

class Shrinker {
 public:
  Shrinker(Module module, const std::function<bool(const Module&)>& fails)
      : best_(std::move(module)), fails_(fails) {}

  Module Run() {
    for (bool progress = true; progress;) {
      progress = false;
      // Outer instructions go first, and take what is in them along.
      for (const InstId inst : Candidates()) progress |= IsLive(inst) && Simplify(inst);
    }
    return std::move(best_);
  }

 private:
  std::vector<InstId> Candidates() const {
    std::vector<InstId> found;
    const auto add_block = [&](BlockId block) {
      for (InstId inst = best_[block].last; inst; inst = best_[inst].prev) {
        if (!Has(best_.op(inst), kTerminator)) found.push_back(inst);
      }
    };
    for (uint32_t at = best_.function_bound() - 1; at > 0; --at)
      add_block(best_[FunctionId(at)].body);
    for (size_t at = 0; at < found.size(); ++at) {  // It grows.
      if (!Has(best_.op(found[at]), kControl)) continue;
      for (const BlockId block : best_.blocks(found[at])) add_block(block);
    }
    return found;
  }

  bool IsLive(InstId inst) const {
    for (; inst; inst = best_.Parent(inst)) {
      if (!best_[inst].block) return false;
    }
    return true;
  }

  // Removes `inst` from a copy, after `prepare` has said what replaces its values.
  template <typename Prepare>
  bool Try(InstId inst, const Prepare& prepare) {
    Module trial = best_;
    IdMap<ValueId, ValueId> replacements(trial.inst_bound());
    const BlockId body = trial[trial[trial[inst].block].function].body;
    prepare(trial, replacements);
    trial.Remove(inst);
    ReplaceUses(trial, body, replacements);
    if (!Validate(trial).ok() || !fails_(trial)) return false;
    best_ = std::move(trial);
    return true;
  }

  bool Simplify(InstId inst) {
    const bool is_control = Has(best_.op(inst), kControl);
    const Values defined = is_control ? best_.results(inst) : Values(&inst, 1);
    const std::vector<ValueId> values(defined.begin(), defined.end());
    for (const uint64_t bits : {0, 1}) {
      const auto constants = [&](Module& trial, IdMap<ValueId, ValueId>& replacements) {
        for (const ValueId value : values) {
          const TypeId type = trial.type_of(value);
          if (!trial.types().layout(type).constructible) continue;
          const bool counts = type == kBool || trial.types()[type].kind == TypeKind::kInt;
          replacements[value] = counts ? trial.Int(type, bits) : trial.Zero(type);
        }
      };
      if (Try(inst, constants)) return true;
    }
    if (is_control) {
      for (const BlockId block : best_.blocks(inst)) {
        if (Try(inst,
                [&](Module& trial, auto& replacements) { Unwrap(trial, block, replacements); }))
          return true;
      }
      return false;
    }
    for (size_t at = 0; at < best_.operands(inst).size(); ++at) {
      const ValueId operand = best_.operands(inst)[at];
      if (best_.type_of(operand) != best_.type_of(inst)) continue;
      if (Try(inst, [&](Module&, auto& replacements) { replacements[inst] = operand; }))
        return true;
    }
    return false;
  }

  // Moves a block's instructions before its control instruction.
  static void Unwrap(Module& module, BlockId block, IdMap<ValueId, ValueId>& replacements) {
    const InstId control = module[block].parent;
    const Values yielded = module.operands(module[block].last);
    const Values results = module.results(control);
    for (size_t at = 0; at < results.size() && at < yielded.size(); ++at)
      replacements[results[at]] = yielded[at];
    for (const InstId inst : InstsOf(module, block)) {
      if (Has(module.op(inst), kTerminator)) break;
      module.Remove(inst);
      module.Insert(module[control].block, control, inst);
    }
  }

  Module best_;
  const std::function<bool(const Module&)>& fails_;
};

}  // namespace

Module Shrink(Module module, const std::function<bool(const Module&)>& fails) {
  return Shrinker(std::move(module), fails).Run();
}

}  // namespace loopguard::reference
