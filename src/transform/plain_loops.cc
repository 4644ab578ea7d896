#include "src/transform/plain_loops.h"

#include "loopguard/ir/walker.h"

namespace loopguard::transform {
namespace {

bool IsOverrideExpression(const Module& module, ValueId value) {
  return module.DefiningBlock(value) == Module::root() ||
         (module[value].flags & kOverrideExpression) != 0;
}

// Tint looks once the overrides have their values, and most keep their defaults.
bool IsOne(const Module& module, ValueId value) {
  if (module.op(value) == Op::kOverride && !module.operands(value).empty()) {
    value = module.operands(value)[0];
  }
  return module.IsConstant(value) && module.bits(value) == 1;
}

}  // namespace

BlockId BareExitOf(const Module& module, const IfView& branch) {
  for (const BlockId arm : branch.blocks()) {
    const InstId first = module[arm].first;
    if (module.op(first) == Op::kExitLoop && module.operands(first).empty()) return arm;
  }
  return {};
}

PlainLoops::PlainLoops(const Module& module) : module_(module), uses_(module.inst_bound()) {
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) == Op::kLoad) return;
    for (const ValueId operand : module.operands(inst)) {
      // Tint makes nothing of `_ = &i`.
      if (module.op(inst) != Op::kPhony || module.op(operand) != Op::kVar) ++uses_[operand];
    }
  });
}

bool PlainLoops::Contains(const LoopView& loop) const {
  // The writer turns parameters into variables, whose stores would join the step.
  if (!module_.params(loop.body()).empty() || !module_.params(loop.continuing()).empty()) {
    return false;
  }
  const std::optional<VarView> index =
      As<VarView>(module_, module_[module_[loop.initializer()].last].prev);
  return index && module_.types()[index->stored_type()].kind == TypeKind::kInt &&
         uses_[index->id()] == 1 && StepsByOne(loop, index->id()) && TestsFirst(loop, index->id());
}

// Whether the writer puts `value` where it is used, and not in a `let`.
bool PlainLoops::IsNested(ValueId value) const {
  return uses_[value] == 1 && module_.name(value).empty();
}

ValueId PlainLoops::WithoutBitcasts(ValueId value) const {
  while (module_.op(value) == Op::kBitcast) value = UnaryView(module_, value).operand();
  return value;
}

bool PlainLoops::IsLoadOf(ValueId index, ValueId value) const {
  const std::optional<MemoryView> load = As<MemoryView>(module_, WithoutBitcasts(value));
  return load && load->pointer() == index;
}

// Tint wants the comparison to go both ways: `i < 0u` and `i <= 0xffffffffu` will not do.
bool PlainLoops::IsLimit(ValueId limit, bool may_be_lowest) const {
  const Type& type = module_.type_info(limit);
  if (type.kind != TypeKind::kInt) return false;
  if (!module_.IsConstant(limit)) return IsOverrideExpression(module_, limit);
  const uint64_t mask = UINT64_MAX >> (64 - type.bits);
  const uint64_t lowest = type.is_signed ? (mask / 2) + 1 : 0;
  return module_.bits(limit) != (may_be_lowest ? lowest ^ mask : lowest);
}

bool PlainLoops::StepsByOne(const LoopView& loop, ValueId index) const {
  const Block& step = module_[loop.continuing()];
  const std::optional<MemoryView> store = As<MemoryView>(module_, module_[step.last].prev);
  if (module_.op(step.last) != Op::kNextIteration || !store || store->op() != Op::kStore ||
      store->pointer() != index) {
    return false;
  }
  for (InstId inst = step.first; inst != store->id(); inst = module_[inst].next) {
    if (!IsNested(inst)) return false;
  }
  const std::optional<BinaryView> sum = As<BinaryView>(module_, WithoutBitcasts(store->stored()));
  if (!sum || (sum->op() != Op::kAdd && sum->op() != Op::kSub)) return false;
  const auto is_step = [&](ValueId old, ValueId by) {
    return IsLoadOf(index, old) && module_[old].block == loop.continuing() && IsOne(module_, by);
  };
  return is_step(sum->lhs(), sum->rhs()) ||
         (sum->op() == Op::kAdd && is_step(sum->rhs(), sum->lhs()));
}

bool PlainLoops::TestsFirst(const LoopView& loop, ValueId index) const {
  InstId inst = module_[loop.body()].first;
  while (IsOverrideExpression(module_, inst) ||
         (IsNested(inst) && (module_.op(inst) == Op::kLoad || module_.op(inst) == Op::kBitcast ||
                             IsComparison(module_.op(inst))))) {
    inst = module_[inst].next;
  }
  const std::optional<IfView> branch = As<IfView>(module_, inst);
  if (!branch || !BareExitOf(module_, *branch)) return false;
  const Op op = module_.op(branch->condition());
  if (!IsComparison(op) || op == Op::kEqual || op == Op::kNotEqual) return false;
  const BinaryView test(module_, branch->condition());
  // Whether the test, or its opposite, reads `lhs <= rhs`.
  const bool parts_above = op == Op::kLessEqual || op == Op::kGreater;
  return module_[test.id()].block == loop.body() &&
         ((IsLoadOf(index, test.lhs()) && IsLimit(test.rhs(), parts_above)) ||
          (IsLoadOf(index, test.rhs()) && IsLimit(test.lhs(), !parts_above)));
}

}  // namespace loopguard::transform
