// The one walk over nested blocks. It follows the IR's own links, so it needs no stack.
#pragma once

#include "loopguard/ir/module.h"

namespace loopguard {

// Derive from this, and hide the methods that you need.
struct Visitor {
  void EnterBlock(BlockId /*block*/) {}
  // Returns the first instruction from `inst` on, in its block, that is to be visited, or none. It
  // may pass over any but a control instruction, in a loop that is tighter than the walk's.
  static InstId Skip(InstId inst) { return inst; }
  // Called for a control instruction before its blocks are entered.
  void Visit(InstId /*inst*/) {}
  void LeaveBlock(BlockId /*block*/) {}
  void LeaveControl(InstId /*control*/) {}
};

// Visits `top` and all that is nested in it, in program order. `Visit` may remove its instruction,
// unless that is a control instruction, and may insert others, which are then not visited if they
// stand next to it. `LeaveControl` may do the same with its control instruction.
template <typename AnyVisitor>
void Walk(const Module& module, BlockId top, AnyVisitor& visitor) {
  BlockId block = top;
  visitor.EnterBlock(block);
  InstId inst = module[block].first;
  while (true) {
    while ((inst = visitor.Skip(inst))) {
      const InstId next = module[inst].next;
      const bool descend = Has(module.op(inst), kControl);
      visitor.Visit(inst);
      if (descend) {
        block = module.blocks(inst)[0];
        visitor.EnterBlock(block);
      }
      inst = descend ? module[block].first : next;
    }
    visitor.LeaveBlock(block);
    if (block == top) return;
    const InstId control = module[block].parent;
    const IdRange<BlockId> siblings = module.blocks(control);
    if (block != siblings[siblings.size() - 1]) {
      block = BlockId(block.index + 1);
      visitor.EnterBlock(block);
      inst = module[block].first;
    } else {
      block = module[control].block;
      inst = module[control].next;
      visitor.LeaveControl(control);
    }
  }
}

// Calls `visit` on each instruction in and under `top`, as `Walk` would.
template <typename Callback>
void ForEachInst(const Module& module, BlockId top, const Callback& visit) {
  struct Adapter : Visitor {
    void Visit(InstId inst) { callback(inst); }
    const Callback& callback;
  } adapter{{}, visit};
  Walk(module, top, adapter);
}

// The same for the root block and then every function.
template <typename Callback>
void ForEachInst(const Module& module, const Callback& visit) {
  ForEachInst(module, Module::root(), visit);
  for (const FunctionId function : module.functions()) {
    ForEachInst(module, module[function].body, visit);
  }
}

// The instructions of one block, for a range-based `for`. The current one may be removed.
class InstsOf {
 public:
  struct Iterator {
    InstId operator*() const { return inst; }
    void operator++() { *this = {module, next, (*module)[next].next}; }
    bool operator==(const Iterator& other) const { return inst == other.inst; }
    const Module* module;
    InstId inst;
    InstId next;
  };

  InstsOf(const Module& module, BlockId block) : module_(&module), first_(module[block].first) {}
  Iterator begin() const { return {module_, first_, (*module_)[first_].next}; }
  Iterator end() const { return {module_, {}, {}}; }

 private:
  const Module* module_;
  InstId first_;
};

// In and under `top`, replaces each operand for which `replacements` holds a value.
void ReplaceUses(Module& module, BlockId top, const IdMap<ValueId, ValueId>& replacements);

}  // namespace loopguard
