#include "src/ir/core/hidden_builtins.h"

#include "loopguard/ir/walker.h"

namespace loopguard {

std::bitset<kOpCount> HiddenBuiltins(const Module& module) {
  std::bitset<kOpCount> hidden;
  if (module.dialect() != Dialect::kWgsl) return hidden;
  const auto hide = [&](std::string_view name) {
    const Op op = FindOp(name).value_or(Op::kNone);
    if (Has(op, kBuiltin)) hidden.set(static_cast<size_t>(op));
  };
  for (const FunctionId function : module.functions()) {
    if (module[function].stage != Stage::kNone) hide(module[function].name);
  }
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) == Op::kOverride) hide(module.name(inst));
  }
  return hidden;
}

}  // namespace loopguard
