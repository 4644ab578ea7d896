// The ranges of builtin values, such as `local_invocation_index`.
#include "src/analysis/facts/facts.h"

namespace loopguard::analysis {
namespace {

// The constant size of a workgroup in one dimension, or 0.
uint64_t GroupSize(const Module& module, const Function& function, uint32_t dimension) {
  const ValueId size = function.workgroup_size[dimension];
  return size && module.IsConstant(size) && module.bits(size) <= UINT16_MAX ? module.bits(size) : 0;
}

// What the specifications promise of a builtin value in one entry point.
Range BuiltinRange(const Module& module, const Guarantees& guarantees, const Function& entry,
                   BuiltinValue builtin, uint32_t lane) {
  const uint64_t invocations =
      GroupSize(module, entry, 0) * GroupSize(module, entry, 1) * GroupSize(module, entry, 2);
  const auto below = [](uint64_t size) {
    return size == 0 ? Range(32) : Range::Wrapped(32, 0, size - 1);
  };
  switch (builtin) {
    case BuiltinValue::kLocalInvocationId: return below(GroupSize(module, entry, lane % 3));
    case BuiltinValue::kLocalInvocationIndex: return below(invocations);
    case BuiltinValue::kSubgroupInvocationId: return below(guarantees.largest_subgroup);
    case BuiltinValue::kSubgroupSize:
      return Range::Wrapped(32, guarantees.smallest_subgroup, guarantees.largest_subgroup);
    case BuiltinValue::kNumWorkgroups:
      return guarantees.group_counts_are_positive ? Range(32).Without(0) : Range(32);
    case BuiltinValue::kNumSubgroups: return Range(32).Without(0);
    default: return Range(32);
  }
}

}  // namespace

Range Facts::OfBuiltin(const Term& term) const {
  const Module& module = outline_.module();
  const Op op = module.op(term.value);
  const bool is_param = term.kind == Term::Kind::kValue && op == Op::kParam;
  const bool is_input =
      term.kind == Term::Kind::kMemory && module.type_info(term.value).space == AddressSpace::kIn;
  // An input's precision is allowed for where it is loaded.
  if (term.width != 32 || !(is_param ? !IsWeakened(module, term.value) : is_input))
    return Range(term.width);

  BuiltinValue builtin = module.attributes(term.value).builtin;
  uint32_t offset = term.offset;
  if (module.type_info(term.value).kind == TypeKind::kStruct) {
    const PartAt member(module.types(), module.type_of(term.value), offset);
    builtin = module.types()
                  .structure(module.type_of(term.value))
                  .members[member.index]
                  .attributes.builtin;
    offset = member.offset;
  }
  if (builtin == BuiltinValue::kNone) return Range(32);
  // A parameter is its own entry point's. A module-scope input is any entry point's.
  const uint32_t owner = outline_.FunctionOf(term.value).index;
  Range all = Range::Empty(32);
  for (const FunctionId id :
       is_param ? IdRange<FunctionId>(owner, owner + 1) : module.functions()) {
    const Function& function = module[id];
    if (function.exported || !budget_.Spend(kLook)) return Range(32);
    if (function.stage != Stage::kNone)
      all = all.Join(BuiltinRange(module, guarantees_, function, builtin, offset / 4));
  }
  return all.empty() ? Range(32) : all;
}

}  // namespace loopguard::analysis
