#include "src/writer/spirv/fixed_overrides.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/views.h"
#include "src/spirv/declarations.h"

namespace loopguard::spirv {
namespace {

struct Frozen {
  ValueId value;
  uint32_t new_id;
};

// The constant that an override was given, or none.
ValueId FixedValue(const Module& module, OverrideUse use) {
  const ValueId value = UnaryView(module, use.use).operand();
  return module.IsConstant(value) ? value : ValueId();
}

void Redeclare(const Module& module, Instruction old, Frozen frozen, Words& out) {
  if (module.type_of(frozen.value) == kBool) {
    const bool truth = module.bits(frozen.value) != 0;
    Append(out, truth ? SpvOpConstantTrue : SpvOpConstantFalse, {old[1], old[2]});
    Append(out, truth ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, {old[1], frozen.new_id});
    return;
  }
  const Words literal = Literal(module.type_info(frozen.value), EncodeNumber(module, frozen.value));
  Append(out, SpvOpConstant, {old[1], old[2]}, literal);
  Append(out, SpvOpSpecConstant, {old[1], frozen.new_id}, literal);
}

}  // namespace

bool HasFixedOverrides(const Module& module) {
  const std::vector<OverrideUse>& uses = module.spirv()->overrides;
  return std::any_of(uses.begin(), uses.end(),
                     [&](OverrideUse use) { return static_cast<bool>(FixedValue(module, use)); });
}

void FreezeOverrides(const Module& module, SpirvContext& context) {
  absl::flat_hash_map<uint32_t, Frozen> frozen;
  for (const OverrideUse use : context.overrides) {
    if (const ValueId value = FixedValue(module, use)) frozen[use.id] = {value, context.NewId()};
  }
  if (frozen.empty()) return;
  for (const Section section : {kNames, kAnnotations, kGlobals}) {
    const Words old = std::exchange(context.sections[section], {});
    Words& out = context.sections[section];
    for (const Instruction inst : Instructions(old)) {
      const uint32_t opcode = inst.opcode();
      const bool declares = opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant;
      const bool annotates = opcode == SpvOpName || opcode == SpvOpDecorate;
      const auto found = frozen.find(declares ? inst[2] : annotates ? inst[1] : 0);
      if (found == frozen.end()) {
        out.insert(out.end(), inst.words().begin(), inst.words().end());
      } else if (declares) {
        Redeclare(module, inst, found->second, out);
      } else {
        Append(out, opcode, {found->second.new_id}, inst.From(2));
      }
    }
  }
}

}  // namespace loopguard::spirv
