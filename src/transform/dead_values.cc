#include "src/transform/dead_values.h"

#include <algorithm>
#include <vector>

#include "loopguard/ir/walker.h"
#include "src/ir/core/jumps.h"

namespace loopguard::transform {
namespace {

class Sweeper {
 public:
  Sweeper(Module& module, uint32_t first_id)
      : module_(module),
        first_id_(first_id),
        live_(module.inst_bound()),
        last_need_(module.inst_bound()) {}

  void Run() {
    ForEachInst(module_, [&](InstId inst) { NoteNeeds(inst); });
    while (!pending_.empty()) {
      const ValueId value = pending_.back();
      pending_.pop_back();
      for (uint32_t at = last_need_[value]; at != 0; at = needs_[at].previous)
        Keep(needs_[at].value);
    }
    // Jumps first, while their operands still line up with the receivers.
    ForEachInst(module_, [&](InstId inst) {
      if (Has(module_.op(inst), kJump)) SweepJump(inst);
    });
    ForEachInst(module_, [&](InstId inst) {
      if (Has(module_.op(inst), kControl)) SweepControl(inst);
      if (IsDead(inst)) module_.Remove(inst);
    });
  }

 private:
  // A value that is live if the owner of the list is.
  struct Need {
    ValueId value;
    uint32_t previous;
  };

  bool IsRemovable(ValueId value) const {
    const Op op = module_.op(value);
    return value.index >= first_id_ && !Has(op, kForeign) &&
           (Has(op, kPure | kDetached) || op == Op::kLoad || op == Op::kLoadLane);
  }
  bool IsDead(ValueId value) const { return IsRemovable(value) && !live_[value]; }

  void Keep(ValueId value) {
    if (!live_[value]) pending_.push_back(value);
    live_[value] = 1;
  }

  void NoteNeeds(InstId inst) {
    const Values operands = module_.operands(inst);
    for (size_t at = 0; at < operands.size(); ++at) {
      const ValueId user = Has(module_.op(inst), kJump) ? ReceiverOf(module_, inst, at) : inst;
      if (!IsRemovable(user)) {
        Keep(operands[at]);
        continue;
      }
      if (module_.DefiningBlock(operands[at]) == Module::root()) Keep(user);
      needs_.push_back({operands[at], last_need_[user]});
      last_need_[user] = needs_.size() - 1;
    }
  }

  // Puts in kept_ each of `values` whose `owner` is not dead, and says whether any was dropped.
  template <typename Owner>
  bool Filter(Values values, const Owner& owner) {
    kept_.clear();
    for (size_t at = 0; at < values.size(); ++at) {
      if (!IsDead(owner(at))) kept_.push_back(values[at]);
    }
    return kept_.size() != values.size();
  }
  bool Filter(Values values) {
    return Filter(values, [&](size_t at) { return values[at]; });
  }

  void SweepJump(InstId jump) {
    if (Filter(module_.operands(jump), [&](size_t at) { return ReceiverOf(module_, jump, at); })) {
      module_.SetOperands(jump, kept_);
    }
  }

  void SweepControl(InstId control) {
    if (Filter(module_.results(control))) module_.SetResults(control, kept_);
    for (const BlockId block : module_.blocks(control)) {
      if (Filter(module_.params(block))) module_.SetParams(block, kept_);
    }
  }

  Module& module_;
  uint32_t first_id_;
  IdMap<ValueId, uint8_t> live_;
  IdMap<ValueId, uint32_t> last_need_;
  std::vector<Need> needs_ = {{}};
  std::vector<ValueId> pending_;
  std::vector<ValueId> kept_;
};

}  // namespace

void RemoveDeadValues(Module& module, uint32_t first_id) { Sweeper(module, first_id).Run(); }

}  // namespace loopguard::transform
