// Names, decorations and instruction sets: what is said about ids before they are defined.
#include <string>

#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/state.h"
#include "src/spirv/opcodes.h"

namespace loopguard::spirv {
namespace {

InstructionSet SetNamed(const std::string& name) {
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

void Decorate(IdInfo& info, Instruction inst) {
  info.flags |= FlagOf(inst[2]);
  info.marks |= MarkOf(inst[2]);
  switch (inst[2]) {
    case SpvDecorationBuiltIn: info.builtin = inst[3]; break;
    case SpvDecorationSpecId: info.spec_id = inst[3]; break;
    case SpvDecorationDescriptorSet: info.group = inst[3]; break;
    case SpvDecorationBinding: info.binding = inst[3]; break;
    default: break;
  }
}

void ApplyGroup(ReaderState& state, Instruction inst) {
  const IdInfo group = state[inst[1]];
  if (inst.opcode() == SpvOpGroupMemberDecorate) {
    for (uint32_t at = 2; at < inst.size(); at += 2) {
      state.members[{inst[at], inst[at + 1]}].marks |= group.marks;
    }
    return;
  }
  for (const uint32_t id : inst.From(2)) {
    IdInfo* info = Target(state, inst, id);
    if (info == nullptr) return;
    info->flags |= group.flags;
    info->marks |= group.marks;
    for (const auto field :
         {&IdInfo::builtin, &IdInfo::spec_id, &IdInfo::group, &IdInfo::binding}) {
      if (group.*field) info->*field = group.*field;
    }
  }
}

void ReadAnnotation(ReaderState& state, Instruction inst) {
  switch (inst.opcode()) {
    case SpvOpExtInstImport: state[inst[1]].set = SetNamed(DecodeString(inst.From(2))); break;
    case SpvOpName:
      if (IdInfo* info = Target(state, inst, inst[1])) info->name = state.binary.OffsetOf(inst);
      break;
    case SpvOpMemberName:
      state.members[{inst[1], inst[2]}].name = state.binary.OffsetOf(inst);
      break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
      if (IdInfo* info = Target(state, inst, inst[1])) Decorate(*info, inst);
      break;
    case SpvOpMemberDecorate:
      if (const uint16_t mark = MarkOf(inst[3]); mark != kDecorated) {
        state.members[{inst[1], inst[2]}].marks |= mark;
      }
      break;
    default: break;
  }
}

}  // namespace

void ReadAnnotations(ReaderState& state) {
  for (const Section section : {kImports, kNames, kAnnotations}) {
    for (const Instruction inst : Instructions(state.binary.section(section))) {
      ReadAnnotation(state, inst);
    }
  }
  for (const Instruction inst : Instructions(state.binary.section(kAnnotations))) {
    if (inst.opcode() == SpvOpGroupDecorate || inst.opcode() == SpvOpGroupMemberDecorate) {
      ApplyGroup(state, inst);
    }
  }
}

}  // namespace loopguard::spirv
