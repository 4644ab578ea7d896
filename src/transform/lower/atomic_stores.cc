// HLSL stores by exchanging, and SPIRV-Cross does not always declare the variable for the old
// value.
#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {

absl::Status ExchangeAtomicStores(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    if (!Has(b.op(inst), kForeign)) return ValueId();
    const CarriedView store(module, inst);
    const ValueVector operands = b.operands(inst);
    if (store.opcode() != SpvOpAtomicStore || operands.size() != 4) return ValueId();
    return b.Effect(SpvOpAtomicExchange, b.type_of(operands.back()),
                    {operands.begin(), operands.end()});
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
