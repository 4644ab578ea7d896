#include "src/reader/spirv/binary.h"

#include <algorithm>
#include <cstring>

#include "src/reader/spirv/grammar.h"
#include "src/support/source_error.h"

namespace loopguard::spirv {
namespace {

Section SectionOf(uint32_t opcode) {
  switch (opcode) {
    case SpvOpCapability: return kCapabilities;
    case SpvOpExtension: return kExtensions;
    case SpvOpExtInstImport: return kImports;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV: return kMemoryModel;
    case SpvOpEntryPoint: return kEntryPoints;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return kExecutionModes;
    case SpvOpString:
    case SpvOpSourceExtension:
    case SpvOpSource:
    case SpvOpSourceContinued: return kSources;
    case SpvOpName:
    case SpvOpMemberName: return kNames;
    case SpvOpModuleProcessed: return kProcesses;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: return kAnnotations;
    case SpvOpFunction: return kSectionCount;
    default: return kGlobals;
  }
}

bool IsTerminator(uint32_t opcode) {
  switch (opcode) {
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT: return true;
    default: return false;
  }
}

bool MayStandOutsideFunctions(const OpcodeInfo& info) {
  return (info.category != Category::kPure && info.category != Category::kEffect) ||
         info.opcode == SpvOpVariable || info.opcode == SpvOpUndef || info.opcode == SpvOpNop ||
         SectionOf(info.opcode) != kGlobals;
}

}  // namespace

Binary::Binary(const Source& source)
    : source_(source), status_(CheckSize(source)), definitions_(1) {
  if (ok()) ReadHeader(source.text);
  if (ok()) DefineIds();
  if (ok()) FindSections();
  if (ok()) FindFunctions();
}

void Binary::FailAt(uint32_t offset, std::string_view message) {
  if (ok()) status_ = FileError(source_, fmt::format("word {}: {}", offset, message));
}

uint32_t Binary::OpcodeOf(uint32_t id) const {
  const uint32_t offset = (*this)[id].offset;
  return offset == 0 ? uint32_t{SpvOpNop} : At(offset).opcode();
}

uint32_t Binary::ResultOf(Instruction inst) const {
  for (const uint32_t id : {inst[2], inst[1]}) {
    if ((*this)[id].offset == OffsetOf(inst)) return id;
  }
  return 0;
}

void Binary::ReadHeader(std::string_view bytes) {
  const auto count = static_cast<uint32_t>(bytes.size() / 4);
  words_.resize(count);
  if (count != 0) std::memcpy(words_.data(), bytes.data(), size_t{count} * 4);
  byte_swapped_ = count != 0 && words_[0] == SwapBytes(SpvMagicNumber);
  if (byte_swapped_) std::transform(words_.begin(), words_.end(), words_.begin(), SwapBytes);
  if (bytes.empty()) return FailAt(0, "the file is empty");
  if (count == 0 || words_[0] != SpvMagicNumber) {
    return FailAt(0, "not a SPIR-V binary: it lacks the magic number");
  }
  if (bytes.size() % 4 != 0) return FailAt(count, "truncated: the file ends inside this word");
  if (count < kHeaderWords) return FailAt(count, "truncated: the file ends inside the header");
  if ((words_[1] & 0xffff00ff) != Version(1, 0)) {
    return FailAt(1, fmt::format("{:#010x} is not a version of SPIR-V 1", words_[1]));
  }
  if (words_[3] > kMaxIdBound) {
    FailAt(3, fmt::format("the id bound {} is past SPIR-V's limit of {}", words_[3], kMaxIdBound));
  }
}

void Binary::Define(Instruction inst, uint32_t id, Definition definition) {
  if (id == 0 || id >= words_[3]) {
    return Fail(inst, "the result id {} is not between 0 and the id bound {}", id, words_[3]);
  }
  if (SlotOf(id) != 0) {
    return Fail(inst, "%{} is defined again, after word {}", id, (*this)[id].offset);
  }
  if (id >= slots_.size()) slots_.resize(std::min(words_[3], (2 * id) + 1024));
  slots_[id] = static_cast<uint32_t>(definitions_.size());
  definition.offset = OffsetOf(inst);
  definitions_.push_back(definition);
}

void Binary::DefineIds() {
  std::vector<std::pair<Instruction, bool>> unknown;
  bool in_code = false;
  definitions_.reserve(std::min<size_t>(words_[3], words_.size() / 2));
  for (uint32_t offset = kHeaderWords; offset < words_.size() && ok();) {
    const Instruction inst = At(offset);
    const OpcodeInfo* info = FindOpcode(inst.opcode());
    const uint32_t least = info != nullptr ? info->least_words : 1;
    if (inst.size() < least) {
      return Fail(inst, "{} has {} words, and needs at least {}", OpcodeName(inst.opcode()),
                  inst.size(), least);
    }
    if (inst.size() > words_.size() - offset) {
      return Fail(inst, "truncated: {} has {} words, and the file ends after {}",
                  OpcodeName(inst.opcode()), inst.size(), words_.size() - offset);
    }
    in_code |= inst.opcode() == SpvOpFunction;
    if (info == nullptr) {
      unknown.emplace_back(inst, in_code);
    } else if (info->has_result != 0) {
      Define(inst, inst[1 + info->has_type],
             {.has_type = info->has_type != 0, .is_type = info->category == Category::kType});
    }
    offset += inst.size();
  }
  for (const auto& [inst, is_code] : unknown) GuessResult(inst, is_code);
}

// A result is an id that nothing else defines, in the place where results stand.
void Binary::GuessResult(Instruction inst, bool in_code) {
  const auto fresh = [&](uint32_t id) { return id != 0 && id < words_[3] && SlotOf(id) == 0; };
  const Definition& first = (*this)[inst[1]];
  if (first.is_type && first.offset < OffsetOf(inst) && fresh(inst[2])) {
    Define(inst, inst[2], {.has_type = true});
  } else if (!in_code && fresh(inst[1])) {
    Define(inst, inst[1], {.is_type = true});
  }
}

void Binary::FindSections() {
  const auto end = static_cast<uint32_t>(words_.size());
  starts_.fill(end);
  starts_[kCapabilities] = kHeaderWords;
  uint32_t current = kCapabilities;
  for (const Instruction inst : Instructions(words().subspan(kHeaderWords))) {
    const OpcodeInfo* info = FindOpcode(inst.opcode());
    if (info == nullptr || info->opcode == SpvOpNop) continue;
    const Section section = SectionOf(inst.opcode());
    if (section < current || !MayStandOutsideFunctions(*info)) {
      return Fail(inst, "{} is out of place", info->name);
    }
    while (current < section) starts_[++current] = OffsetOf(inst);
    if (current == kSectionCount) break;
  }
  if (section(kMemoryModel).empty()) {
    FailAt(starts_[kMemoryModel], "truncated or malformed: there is no OpMemoryModel");
  }
}

void Binary::FindFunctions() {
  for (uint32_t offset = code_offset(); offset < words_.size() && ok();) {
    const Instruction inst = At(offset);
    const uint32_t opcode = inst.opcode();
    if (opcode == SpvOpFunction) {
      offset = OutlineFunction(offset);
    } else if (IsLine(opcode) || opcode == SpvOpExtInst || FindOpcode(opcode) == nullptr) {
      offset += inst.size();
    } else {
      Fail(inst, "{} stands between functions", OpcodeName(opcode));
    }
  }
}

uint32_t Binary::OutlineFunction(uint32_t begin) {
  definitions_[SlotOf(At(begin)[2])].index = static_cast<uint32_t>(functions_.size());
  FunctionOutline& function = functions_.emplace_back(FunctionOutline{.begin = begin});
  uint32_t previous = begin;
  for (const Instruction inst : Instructions(words().subspan(begin + At(begin).size()))) {
    if (IsLine(inst.opcode())) continue;
    OutlineInstruction(inst, previous, function);
    previous = OffsetOf(inst);
    if (inst.opcode() == SpvOpFunctionEnd || !ok()) return function.end = previous + inst.size();
    if (const uint32_t id = ResultOf(inst)) {
      Definition& definition = definitions_[SlotOf(id)];
      definition.owner = static_cast<uint32_t>(functions_.size());
      definition.index = static_cast<uint32_t>(function.blocks.size() - 1);
      function.local_ids.push_back(id);
    }
  }
  const auto end = static_cast<uint32_t>(words_.size());
  FailAt(end, fmt::format("truncated: the function at word {} has no OpFunctionEnd", begin));
  return end;
}

void Binary::OutlineInstruction(Instruction inst, uint32_t previous, FunctionOutline& function) {
  const uint32_t opcode = inst.opcode();
  const bool in_block = !function.blocks.empty() && function.blocks.back().terminator == 0;
  if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) {
    if (in_block && FindOpcode(At(previous).opcode()) != nullptr) {
      return Fail(inst, "the block before this {} has no terminator", OpcodeName(opcode));
    }
    if (in_block) function.blocks.back().terminator = previous;
    if (opcode == SpvOpLabel) function.blocks.push_back({.label = OffsetOf(inst)});
    return;
  }
  if (opcode == SpvOpFunctionParameter && function.blocks.empty()) return;
  if (!in_block) return Fail(inst, "{} stands outside any block", OpcodeName(opcode));
  BasicBlock& block = function.blocks.back();
  if (IsTerminator(opcode)) {
    block.terminator = OffsetOf(inst);
  } else if (block.merge != 0) {
    Fail(inst, "{} stands between a merge instruction and its branch", OpcodeName(opcode));
  } else if (opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge) {
    block.merge = OffsetOf(inst);
  }
}

}  // namespace loopguard::spirv
