#include "src/writer/wgsl/hidden_builtins.h"

#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "src/support/status_macros.h"
#include "src/transform/runner.h"

namespace loopguard::wgsl_writer {
namespace {

bool HasOtherForm(const Module& module, InstId call) {
  const Op op = module.op(call);
  if (op != Op::kMin && op != Op::kMax && op != Op::kSelect && op != Op::kBitcast) return false;
  const auto is_integer = [](TypeId type) { return type == kI32 || type == kU32; };
  return is_integer(module.type_of(call)) && is_integer(module.type_of(module.operands(call)[0]));
}

void UseOtherForm(Module& module, InstId call, bool has_clamp) {
  const Op op = module.op(call);
  const TypeId type = module.type_of(call);
  const ValueId first = module.operands(call)[0];
  if (op == Op::kBitcast) return module.Replace(call, Op::kConvert, {&first, 1});
  const ValueId second = module.operands(call)[1];
  if (op != Op::kSelect && has_clamp) {
    // The analysis takes this for what it replaces, so the output's loop has a proof.
    const uint32_t lowest = type == kI32 ? 0x80000000 : 0;
    const ValueId parts[] = {first, op == Op::kMax ? second : module.Int(type, lowest),
                             op == Op::kMin ? second : module.Int(type, ~lowest)};
    return module.Replace(call, Op::kClamp, parts);
  }
  // `first ^ (first ^ second) * T(takes_second)` neither branches nor overflows.
  Builder b(module);
  b.Before(call);
  const ValueId difference = b.Xor(first, second);
  const ValueId takes_second = op == Op::kSelect ? module.operands(call)[2]
                               : op == Op::kMax  ? b.Less(first, second)
                                                 : b.Less(second, first);
  const ValueId parts[] = {first, b.Mul(difference, b.Convert(type, takes_second))};
  module.Replace(call, Op::kXor, parts);
}

}  // namespace

std::bitset<kOpCount> HiddenBuiltins(const Module& module) {
  std::bitset<kOpCount> hidden;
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

absl::StatusOr<std::unique_ptr<Module>> ReplaceHiddenBuiltins(const Module& module,
                                                              const PassOptions& options) {
  const std::bitset<kOpCount> hidden = HiddenBuiltins(module);
  if (hidden.none()) return nullptr;
  std::vector<InstId> calls;
  for (const FunctionId function : module.functions()) {
    ForEachInst(module, module[function].body, [&](InstId inst) {
      if (hidden[static_cast<size_t>(module.op(inst))] && HasOtherForm(module, inst)) {
        calls.push_back(inst);
      }
    });
  }
  if (calls.empty()) return nullptr;
  auto copy = std::make_unique<Module>(module);
  const bool has_clamp = !hidden[static_cast<size_t>(Op::kClamp)];
  const auto replace = [&](Module& changed) {
    for (const InstId call : calls) UseOtherForm(changed, call, has_clamp);
    return absl::OkStatus();
  };
  const PassSpec pass = {.name = "replace-hidden-builtins", .run = replace};
  LOOPGUARD_RETURN_IF_ERROR(RunPassesOnValid(*copy, {&pass, 1}, options));
  return copy;
}

}  // namespace loopguard::wgsl_writer
