// The writer copies a function that no pass has changed, and SPIRV-Cross misprints some of the
// shapes that other compilers make: it drops a `continue` that a selection branches straight to. So
// each function is written from its IR. An `undef` goes, since SPIRV-Cross prints a return of one
// as nothing, and so does debug information, which would count as uses.
#include "src/spirv/carried.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {

absl::Status RewriteFunctions(Module& module, Lowering& /*lowering*/) {
  for (const FunctionId function : module.functions()) {
    ++module.edit(function).revision;
    ForEachInst(module, module[function].body, [&](InstId inst) {
      if (Has(module.op(inst), kForeign) && CarriedView(module, inst).Is(kDebug)) {
        return module.Remove(inst);
      }
      for (uint32_t at = 0; at < module.operands(inst).size(); ++at) {
        const ValueId value = module.operands(inst)[at];
        const TypeId type = module.type_of(value);
        if (module.op(value) == Op::kUndef && module.types().layout(type).constructible) {
          module.SetOperand(inst, at, module.Zero(type));
        }
      }
    });
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
