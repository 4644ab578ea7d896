// The instructions that the IR only carries, and how much each is feared.
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"
#include "src/reader/spirv/defined.h"
#include "src/reader/spirv/lifter.h"
#include "src/spirv/carried.h"

namespace loopguard::spirv {
namespace {

// Whether the opcode only works on addresses, and touches no memory.
bool IsAddressArithmetic(uint32_t opcode) {
  switch (opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpArrayLength:
    case SpvOpCopyObject:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return true;
    default: return false;
  }
}

// These may end the invocation, although they do not end their block.
bool MayTerminate(uint32_t opcode) {
  return opcode == SpvOpReportIntersectionKHR || opcode == SpvOpIgnoreIntersectionNV ||
         opcode == SpvOpTerminateRayNV;
}

}  // namespace

Op Lifter::EffectOf(Instruction inst, const OpcodeInfo& info) const {
  const uint32_t opcode = inst.opcode();
  if (info.category == Category::kUnclassified || opcode == SpvOpFunctionCall ||
      MayTerminate(opcode)) {
    return Op::kSpirvUnknown;
  }
  const bool computes = opcode == SpvOpExtInst ? state_[inst[3]].set == InstructionSet::kGlsl
                                               : info.category == Category::kPure;
  return computes || IsAddressArithmetic(opcode) ? Op::kSpirvPure : Op::kSpirvEffect;
}

void Lifter::BindCarried(Instruction inst, InstId carried) {
  if (!state_.ok() || !state_.binary.HasResult(inst)) return;
  state_[inst[2]].marks |= kUntraced;
  state_.Bind(inst, carried);
  if (module_.type_of(carried) == kVoid) state_[inst[2]].value = {};
}

void Lifter::Carry(Instruction inst, Op op) {
  const OpcodeInfo& info = *FindOpcode(inst.opcode());
  const bool extended = inst.opcode() == SpvOpExtInst;
  if (info.has_result != info.has_type) {
    return state_.Fail(inst, "{} is out of place", info.name);
  }
  if (!FindIds(inst, info, id_indices_) ||
      (extended && state_[inst[3]].set == InstructionSet::kUnknown)) {
    return CarryVerbatim(inst, op == Op::kTerminate ? op : Op::kSpirvUnknown);
  }
  const TypeId type = info.has_type != 0 ? ResultType(inst) : kVoid;
  Carried carried(inst.opcode(), info.has_type != 0 && type == kVoid ? uint32_t{kVoidResult} : 0);
  // With a pointer it may reach memory, and a cooperative matrix is spread over invocations.
  const auto is_plain = [&](TypeId some) {
    const TypeKind kind = module_.types()[some].kind;
    return kind != TypeKind::kPointer && kind != TypeKind::kOpaque;
  };
  bool plain = is_plain(type);
  size_t next_id = 0;
  for (uint32_t at = info.first_argument(); at < inst.size(); ++at) {
    const uint32_t word = inst[at];
    const bool is_id = next_id < id_indices_.size() && id_indices_[next_id] == at;
    next_id += is_id ? 1 : 0;
    const Definition& definition = state_.binary[word];
    if (is_id && state_.binary.OpcodeOf(word) == SpvOpFunction) {
      if (const FunctionId callee = state_[word].function) module_.edit(callee).exported = true;
      if (op != Op::kTerminate) op = Op::kSpirvUnknown;
    }
    if (!is_id || (definition.offset != 0 && definition.owner == 0 && !state_[word].value)) {
      carried.Word(word);
      continue;
    }
    const ValueId value = Use(inst, word);
    plain &= is_plain(module_.type_of(value));
    carried.Value(value);
  }
  if (op == Op::kSpirvPure && !plain && !IsAddressArithmetic(inst.opcode())) op = Op::kSpirvEffect;
  const InstId emitted = carried.Emit(builder_, op, type);
  if (op != Op::kSpirvUnknown && IsDefined(inst, emitted)) module_.SetFlags(emitted, kDefined);
  BindCarried(inst, emitted);
}

bool Lifter::IsDefined(Instruction inst, InstId carried) const {
  const Values operands = module_.operands(carried);
  if (KeepsMemoryDefined(inst.opcode())) {
    // We do not see what is stored through an opaque pointer.
    return !operands.empty() && module_.type_info(operands[0]).kind == TypeKind::kPointer;
  }
  if (module_.type_of(carried) == kVoid) return false;
  if (inst.opcode() != SpvOpExtInst) return KeepsValuesDefined(inst.opcode(), inst.From(3));
  return state_[inst[3]].set == InstructionSet::kGlsl && GlslKeepsValuesDefined(inst[4]);
}

// Any word that is the id of a value at hand counts as an operand.
void Lifter::CarryVerbatim(Instruction inst, Op op) {
  const bool has_result = state_.binary.HasResult(inst);
  const TypeId type = has_result ? ResultType(inst) : kVoid;
  Carried carried(inst.opcode(),
                  kVerbatim | (has_result && type == kVoid ? uint32_t{kVoidResult} : 0));
  for (const uint32_t word : inst.From(has_result ? 3 : 1)) {
    const IdInfo& info = state_[word];
    const uint32_t owner = state_.binary[word].owner;
    if (info.function) module_.edit(info.function).exported = true;
    if (owner == 0 ? module_.op(info.value) == Op::kVar : owner == state_.owner && info.value) {
      carried.Value(Use(inst, word), word);
    } else {
      carried.Word(word);
    }
  }
  BindCarried(inst, carried.Emit(builder_, op, type));
}

void Lifter::ReadTerminate(Instruction inst) {
  if (FindOpcode(inst.opcode()) != nullptr) return Carry(inst, Op::kTerminate);
  for (const uint32_t word : inst.From(1)) {
    if (state_.binary.OpcodeOf(word) == SpvOpLabel && state_.binary[word].owner == state_.owner) {
      return state_.Fail(inst, "{} is unknown, and may branch to %{}", OpcodeName(inst.opcode()),
                         word);
    }
  }
  if (state_.binary.HasResult(inst)) return state_.Fail(inst, "this block has no terminator");
  CarryVerbatim(inst, Op::kTerminate);
}

void Lifter::ReadLine(Instruction inst) {
  if (inst.opcode() == SpvOpNoLine) state_.SetLine(0, {});
  if (inst.opcode() == SpvOpLine) {
    if (state_.binary.OpcodeOf(inst[1]) != SpvOpString) {
      return state_.Fail(inst, "OpLine names %{}, which is not an OpString", inst[1]);
    }
    state_.SetLine(inst[1], {inst[2], inst[3]});
  }
  if (inst.opcode() == SpvOpExtInst && state_[inst[3]].set == InstructionSet::kShaderDebugInfo &&
      inst[4] == NonSemanticShaderDebugInfo100DebugLine) {
    const auto number = [&](uint32_t id) {
      const ValueId value = state_[id].value;
      const bool known = module_.IsConstant(value) && module_.type_of(value) == kU32;
      return known ? static_cast<uint32_t>(module_.bits(value)) : 0;
    };
    state_.SetLine(0, {number(inst[6]), number(inst[8])});
  }
}

void Lifter::CarryDebugInfo(Instruction inst) {
  if (ResultType(inst) != kVoid) return state_.Fail(inst, "debug information yields a value");
  ReadLine(inst);
  Carried carried(SpvOpExtInst, kVoidResult | kDebug);
  carried.Word(inst[3]).Word(inst[4]);
  for (const uint32_t id : inst.From(5)) {
    const ValueId value = state_[id].value;
    const bool is_local = state_.binary[id].owner == state_.owner && value;
    const bool is_plain = module_.type_info(value).kind != TypeKind::kPointer &&
                          state_.binary.OpcodeOf(id) != SpvOpFunctionParameter;
    if (is_local && is_plain) {
      carried.Value(value);
    } else {
      carried.Word(id);
    }
  }
  BindCarried(inst, carried.Emit(builder_, Op::kSpirvPure, kVoid));
}

}  // namespace loopguard::spirv
