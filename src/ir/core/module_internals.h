// What the validator and the printer ask of a module's tables before they trust them.
#pragma once

#include "loopguard/ir/module.h"

namespace loopguard {

struct ModuleInternals {
  using Control = Module::Control;

  static Values pool(const Module& module) { return module.pool_; }
  static std::span<const Control> controls(const Module& module) { return module.controls_; }

  static bool HasList(const Module& module, PoolList list) {
    return uint64_t{list.offset} + list.count <= module.pool_.size();
  }
  static bool HasOperands(const Module& module, const Inst& inst) {
    return inst.inline_count <= Inst::kInlineOperands ||
           HasList(module, {inst.slots[0].index, inst.slots[1].index});
  }
  static bool HasControl(const Module& module, uint32_t aux) {
    if (aux >= module.controls_.size()) return false;
    const Control& control = module.controls_[aux];
    return control.block_count != 0 && HasList(module, control.results) &&
           uint64_t{control.first_block.index} + control.block_count <= module.block_bound();
  }
  static bool HasAttributes(const Module& module, uint32_t aux) {
    return aux < module.attributes_.size();
  }
  static bool HasWords(const Module& module, uint32_t aux) {
    return aux < module.words_.size() && module.words_[aux] < module.words_.size() - aux;
  }

  // For tests, which break a module in ways that its own methods cannot.
  static Inst& Edit(Module& module, InstId inst) { return module.insts_[inst]; }
  static Block& Edit(Module& module, BlockId block) { return module.blocks_[block]; }
  static Control& EditControl(Module& module, uint32_t aux) { return module.controls_[aux]; }
  static std::span<ValueId> EditPool(Module& module) { return module.pool_; }
};

}  // namespace loopguard
