#include "loopguard/ir/walker.h"

namespace loopguard {

void ReplaceUses(Module& module, BlockId top, const IdMap<ValueId, ValueId>& replacements) {
  ForEachInst(module, top, [&](InstId inst) {
    const Values operands = module.operands(inst);
    for (uint32_t index = 0; index < operands.size(); ++index) {
      if (const ValueId value = replacements.Get(operands[index])) {
        module.SetOperand(inst, index, value);
      }
    }
  });
}

}  // namespace loopguard
