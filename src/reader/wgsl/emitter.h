#pragma once

#include <cstdint>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/module.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

// Appends instructions to a block. Unreachable code has no block: it is checked like any other,
// but makes nothing, and every id that it gets is none.
class Emitter {
 public:
  explicit Emitter(Module& module) : module_(module) {}

  BlockId block() const { return block_; }
  bool reachable() const { return static_cast<bool>(block_); }
  void MoveTo(BlockId block) { block_ = block; }

  LOOPGUARD_INLINE InstId Emit(Op op, TypeId type, ValueList operands = {}, uint32_t aux = 0) {
    return block_ ? module_.AppendInst(block_, op, type, operands.span(), aux) : InstId();
  }

  InstId Control(Op op, ValueList operands, uint32_t blocks) {
    if (!block_) return {};
    const InstId control =
        module_.NewControl(op, operands.span(), blocks, module_[block_].function);
    module_.Insert(block_, {}, control);
    return control;
  }

  BlockId BlockOf(InstId control, uint32_t index) const {
    return control ? module_.blocks(control)[index] : BlockId();
  }
  void Enter(InstId control, uint32_t index) { block_ = BlockOf(control, index); }
  // Goes on after `control`.
  void Leave(InstId control) { block_ = module_[control].block; }

  // What follows a terminator is unreachable.
  void Terminate(Op op, InstId target = {}, ValueList operands = {}) {
    Emit(op, kVoid, operands, target.index);
    block_ = {};
  }

 private:
  Module& module_;
  BlockId block_ = Module::root();
};

}  // namespace loopguard::wgsl
