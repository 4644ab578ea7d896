// Names, decorations and instruction sets: what is said about ids before they are defined.
#include <algorithm>
#include <string_view>
#include <vector>

#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/state.h"
#include "src/spirv/opcodes.h"

namespace loopguard::spirv {
namespace {

InstructionSet SetNamed(std::string_view name) {
  if (name == "GLSL.std.450") return InstructionSet::kGlsl;
  if (name.starts_with("NonSemantic.Shader.DebugInfo.")) return InstructionSet::kShaderDebugInfo;
  if (name == "OpenCL.DebugInfo.100" || name == "DebugInfo") return InstructionSet::kOtherDebugInfo;
  if (name.starts_with("NonSemantic.") || name.starts_with("SPV_AMD_")) {
    return InstructionSet::kIdsOnly;
  }
  return InstructionSet::kUnknown;
}

uint16_t MarkOf(uint32_t decoration) {
  switch (decoration) {
    case SpvDecorationRelaxedPrecision: return kRelaxed;
    case SpvDecorationVolatile: return kVolatile;
    case SpvDecorationNonWritable: return kNonWritable;
    case SpvDecorationBufferBlock: return kBufferBlock;
    case SpvDecorationLinkageAttributes: return kLinked;
    default: return kDecorated;
  }
}

// Null after an error.
IdInfo* Target(ReaderState& state, Instruction inst, uint32_t id) {
  if (state.binary.SlotOf(id) != 0) return &state[id];
  state.Fail(inst, "{} refers to %{}, which is never defined: the module is truncated or malformed",
             OpcodeName(inst.opcode()), id);
  return nullptr;
}

Interface& InterfaceOf(ReaderState& state, uint32_t id) {
  IdInfo& info = state[id];
  if (info.interface == 0) {
    info.interface = static_cast<uint32_t>(state.interfaces.size());
    state.interfaces.push_back({.id = id});
  }
  return state.interfaces[info.interface];
}

// Null if there is no such member, which is no error: nothing will ask about it.
MemberInfo* TargetMember(ReaderState& state, uint32_t structure, uint32_t index) {
  if (state.binary.OpcodeOf(structure) != SpvOpTypeStruct) return nullptr;
  const uint32_t count = state.binary.At(state.binary[structure].offset).size() - 2;
  if (index >= count) return nullptr;
  uint32_t& first = state[structure].first_member;
  if (first == 0) {
    first = std::max(static_cast<uint32_t>(state.members.size()), 1U);
    state.members.resize(first + count);
  }
  return &state.members[first + index];
}

void MarkMember(ReaderState& state, uint32_t structure, uint32_t index, uint16_t marks) {
  if (MemberInfo* member = TargetMember(state, structure, index)) member->marks |= marks;
}

void Decorate(ReaderState& state, Instruction inst) {
  IdInfo* info = Target(state, inst, inst[1]);
  if (info == nullptr) return;
  info->flags |= FlagOf(inst[2]);
  info->marks |= MarkOf(inst[2]);
  switch (inst[2]) {
    case SpvDecorationBuiltIn: InterfaceOf(state, inst[1]).builtin = inst[3]; break;
    case SpvDecorationSpecId: InterfaceOf(state, inst[1]).spec_id = inst[3]; break;
    case SpvDecorationDescriptorSet: InterfaceOf(state, inst[1]).group = inst[3]; break;
    case SpvDecorationBinding: InterfaceOf(state, inst[1]).binding = inst[3]; break;
    default: break;
  }
}

void ApplyGroup(ReaderState& state, Instruction inst) {
  const IdInfo group = state[inst[1]];
  if (inst.opcode() == SpvOpGroupMemberDecorate) {
    for (uint32_t at = 2; at < inst.size(); at += 2) {
      MarkMember(state, inst[at], inst[at + 1], group.marks);
    }
    return;
  }
  const Interface shared = state.interfaces[group.interface];
  for (const uint32_t id : inst.From(2)) {
    IdInfo* info = Target(state, inst, id);
    if (info == nullptr) return;
    info->flags |= group.flags;
    info->marks |= group.marks;
    for (const auto field :
         {&Interface::builtin, &Interface::spec_id, &Interface::group, &Interface::binding}) {
      if (shared.*field) InterfaceOf(state, id).*field = shared.*field;
    }
  }
}

void ReadAnnotation(ReaderState& state, Instruction inst, std::vector<Instruction>& groups) {
  switch (inst.opcode()) {
    case SpvOpExtInstImport: state[inst[1]].set = SetNamed(DecodeString(inst.From(2))); break;
    case SpvOpName:
      if (IdInfo* info = Target(state, inst, inst[1])) info->name = state.binary.OffsetOf(inst);
      break;
    case SpvOpMemberName:
      if (MemberInfo* member = TargetMember(state, inst[1], inst[2])) {
        member->name = state.binary.OffsetOf(inst);
      }
      break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString: Decorate(state, inst); break;
    case SpvOpMemberDecorate:
      if (const uint16_t mark = MarkOf(inst[3]); mark != kDecorated) {
        MarkMember(state, inst[1], inst[2], mark);
      }
      break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: groups.push_back(inst); break;
    default: break;
  }
}

}  // namespace

void ReadAnnotations(ReaderState& state) {
  // Room enough for most modules.
  state.interfaces.reserve(1 + (state.binary.section(kAnnotations).size() / 8));
  state.interfaces.emplace_back();
  state.members.reserve(state.binary.section(kNames).size() / 4);
  std::vector<Instruction> groups;  // They hand on decorations that may stand after them.
  for (const Section section : {kImports, kNames, kAnnotations}) {
    for (const Instruction inst : Instructions(state.binary.section(section))) {
      ReadAnnotation(state, inst, groups);
    }
  }
  for (const Instruction inst : groups) ApplyGroup(state, inst);
}

}  // namespace loopguard::spirv
