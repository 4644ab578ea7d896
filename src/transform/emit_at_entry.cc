// Puts an expression of the analysis before a loop's first trip, and moves there what it needs.
#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "src/ir/core/own_instructions.h"

namespace loopguard {
namespace {

using FewValues = absl::InlinedVector<ValueId, 16>;

class EntryEmitter {
 public:
  EntryEmitter(Module& module, const LoopView& loop) : module_(module), b_(module) {
    ForEachOwnInst(module, loop, [&](InstId inst) {
      if (!module[inst].prev) own_blocks_.push_back(module[inst].block);
    });
    std::sort(own_blocks_.begin(), own_blocks_.end());
    b_.Before(module[loop.initializer()].last);
  }

  ValueId Emit(const EntryExpression::Node& node, Values earlier) {
    if (node.op == Op::kConstant) return module_.Int(node.type, node.bits);
    if (node.op != Op::kLet && node.op != Op::kLoad) {
      FewValues operands;
      for (const uint32_t operand : node.operands) operands.push_back(earlier[operand]);
      return b_.Emit(node.op, node.type, operands);
    }
    const ValueId value = node.op == Op::kLet ? Hoist(node.value) : LoadAgain(node.value);
    return node.lane ? b_.Part(value, {b_.U32(*node.lane)}) : value;
  }

 private:
  bool IsInside(ValueId value) const {
    return !Has(module_.op(value), kDetached) &&
           std::binary_search(own_blocks_.begin(), own_blocks_.end(), module_[value].block);
  }

  // Moves a value out of the loop, after its operands.
  ValueId Hoist(ValueId value) {
    FewValues pending = {value};
    while (!pending.empty()) {
      const ValueId top = pending.back();
      const size_t waiting = pending.size();
      const bool is_inside = IsInside(top);
      if (is_inside) {
        for (const ValueId operand : module_.operands(top)) {
          if (IsInside(operand)) pending.push_back(operand);
        }
      }
      if (pending.size() > waiting) continue;
      pending.pop_back();
      if (!is_inside) continue;
      module_.Remove(top);
      b_.Insert(top);
    }
    return value;
  }

  ValueId LoadAgain(InstId inst) {
    const MemoryView load(module_, inst);
    const ValueId pointer = Hoist(load.pointer());
    return load.lane() ? b_.LoadLane(pointer, load.lane()) : b_.Load(pointer);
  }

  Module& module_;
  Builder b_;
  absl::InlinedVector<BlockId, 16> own_blocks_;
};

}  // namespace

ValueId EmitAtEntry(Module& module, const LoopView& loop, const EntryExpression& expression) {
  LOOPGUARD_CHECK(!expression.nodes.empty());
  EntryEmitter emitter(module, loop);
  FewValues values;
  for (const EntryExpression::Node& node : expression.nodes)
    values.push_back(emitter.Emit(node, values));
  return values.back();
}

}  // namespace loopguard
