// HLSL has no `subgroup_id` or `num_subgroups`, and Direct3D does not say how invocations fall into
// subgroups. So on entry each subgroup draws a number from a counter in workgroup memory.
#include "absl/container/flat_hash_map.h"
#include "src/transform/callers.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/redeclarer.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

struct SubgroupVariables {
  ValueId counter;
  ValueId id;
  ValueId count;
};

SubgroupVariables DeclareSubgroupVariables(Rewriter& b) {
  Redeclarer redeclarer(b.module());
  const SubgroupVariables variables = {
      redeclarer.Declare(b.Global("subgroups_seen", AddressSpace::kWorkgroup, kU32)),
      redeclarer.Declare(b.Global("subgroup_id", AddressSpace::kPrivate, kU32)),
      redeclarer.Declare(b.Global("num_subgroups", AddressSpace::kPrivate, kU32))};
  redeclarer.Commit();
  return variables;
}

void DrawNumber(Rewriter& b, const SubgroupVariables& variables) {
  const ValueId zero = b.U32(0);
  const ValueId subgroup = b.U32(SpvScopeSubgroup);
  b.Store(variables.counter, zero);
  b.Store(variables.id, zero);
  b.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
  b.If(b.Effect(SpvOpGroupNonUniformElect, kBool, {subgroup}), [&] {
    const WordVector words = {variables.counter, b.U32(SpvScopeWorkgroup), zero, b.U32(1)};
    b.Store(variables.id, b.Effect(SpvOpAtomicIAdd, kU32, words));
  });
  b.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
  const ValueId drawn = b.Load(variables.id);
  b.Store(variables.id, b.Effect(SpvOpGroupNonUniformBroadcastFirst, kU32, {subgroup, drawn}));
  b.Store(variables.count, b.Load(variables.counter));
}

}  // namespace

absl::Status NumberSubgroups(Module& module, Lowering& lowering) {
  absl::flat_hash_map<uint32_t, bool> is_count;  // By the id of each of the two builtins.
  for (const Instruction inst : SectionOf(module, kAnnotations)) {
    if (inst.opcode() == SpvOpDecorate && inst[2] == SpvDecorationBuiltIn &&
        (inst[3] == SpvBuiltInSubgroupId || inst[3] == SpvBuiltInNumSubgroups)) {
      is_count[inst[1]] = inst[3] == SpvBuiltInNumSubgroups;
    }
  }
  if (is_count.empty()) return absl::OkStatus();
  Rewriter b(module, &lowering.growth);
  const SubgroupVariables variables = DeclareSubgroupVariables(b);
  IdMap<FunctionId, uint8_t> asks(module.function_bound());
  b.Rewrite([&](InstId inst) {
    const TypeId type = b.type_of(inst);
    if (b.op(inst) != Op::kLoad || (type != kU32 && type != kI32)) return ValueId();
    const auto builtin = is_count.find(module.origin(MemoryView(module, inst).pointer()));
    if (builtin == is_count.end()) return ValueId();
    asks[module[b.block()].function] = 1;
    return b.As(type, b.Load(builtin->second ? variables.count : variables.id));
  });
  MarkCallers(module, asks);
  for (const FunctionId function : module.functions()) {
    if (module[function].stage != Stage::kCompute || asks[function] == 0) continue;
    b.AtStart(module[function].body);
    DrawNumber(b, variables);
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
