#include "src/reader/spirv/binary.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/support/source_error.h"

namespace loopguard::spirv {
namespace {

// A guess at the low side, for sizing a table.
constexpr size_t kWordsPerBlock = 32;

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

bool ShapesBlocks(uint32_t opcode) {
  return IsTerminator(opcode) || opcode == SpvOpLabel || opcode == SpvOpLoopMerge ||
         opcode == SpvOpSelectionMerge || opcode == SpvOpFunctionEnd;
}

bool MayBeGlobal(const OpcodeInfo& info) {
  return (info.category != Category::kPure && info.category != Category::kEffect) ||
         info.opcode == SpvOpVariable || info.opcode == SpvOpUndef;
}

}  // namespace

Binary::Binary(const Source& source) : source_(source), status_(CheckSize(source)) {
  if (ok()) ReadHeader(source.text);
  // An instruction with a result has two words or more.
  const size_t ids = ok() ? std::min<size_t>(words_[3], words_.size() / 2) : 0;
  slots_.resize(ids);
  definitions_.reserve(ids + 1);
  definitions_.emplace_back();
  if (ok()) ReadSections();
  if (ok()) ReadFunctions();
  if (!ok()) return;
  for (const Definition place : unknown_) GuessResult(place);
}

void Binary::FailAt(uint32_t offset, std::string_view message) {
  if (ok()) status_ = FileError(source_, fmt::format("word {}: {}", offset, message));
}

uint32_t Binary::OpcodeOf(uint32_t id) const {
  const uint32_t offset = (*this)[id].offset;
  return offset == 0 ? uint32_t{SpvOpNop} : At(offset).opcode();
}

const Definition& Binary::DefinedBy(Instruction inst) const {
  if (const Definition& value = (*this)[inst[2]]; value.offset == OffsetOf(inst)) return value;
  const Definition& other = (*this)[inst[1]];
  return other.offset == OffsetOf(inst) ? other : InSlot(0);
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

// --- Sizes and results.

[[gnu::always_inline]] inline void Binary::Define(uint32_t id, Definition definition) {
  slots_[id] = static_cast<uint32_t>(definitions_.size());
  definitions_.push_back(definition);
}

[[gnu::always_inline]] inline bool Binary::Admit(const OpcodeInfo* info, Definition place) {
  const Instruction inst = At(place.offset);
  const uint32_t least = info != nullptr ? info->least_words : 1;
  if (inst.size() < least || inst.size() > words_.size() - place.offset) [[unlikely]] {
    FailSize(inst, least);
    return false;
  }
  if (info == nullptr) [[unlikely]] {
    unknown_.push_back(Definition(place));
  } else if (info->has_result != 0) {
    const uint32_t id = inst.words()[1 + info->has_type];
    if ((id == 0 || id >= slots_.size() || slots_[id] != 0) && !MakeRoomFor(inst, id)) return false;
    Define(id, {place.offset, place.owner, place.index, info->has_type != 0,
                info->category == Category::kType});
  }
  return true;
}

[[gnu::cold]] void Binary::FailSize(Instruction inst, uint32_t least) {
  if (inst.size() < least) {
    return Fail(inst, "{} has {} words, and needs at least {}", OpcodeName(inst.opcode()),
                inst.size(), least);
  }
  Fail(inst, "truncated: {} has {} words, and the file ends after {}", OpcodeName(inst.opcode()),
       inst.size(), words_.size() - OffsetOf(inst));
}

[[gnu::cold]] bool Binary::MakeRoomFor(Instruction inst, uint32_t id) {
  if (id == 0 || id >= words_[3]) {
    Fail(inst, "the result id {} is not between 0 and the id bound {}", id, words_[3]);
  } else if (SlotOf(id) != 0) {
    Fail(inst, "%{} is defined again, after word {}", id, (*this)[id].offset);
  } else if (id >= slots_.size()) {
    slots_.resize(std::min(words_[3], 2 * id));
  }
  return ok();
}

// A result is an id that nothing else defines, in the place where results stand.
void Binary::GuessResult(Definition place) {
  const Instruction inst = At(place.offset);
  const auto fresh = [&](uint32_t id) { return id != 0 && id < words_[3] && SlotOf(id) == 0; };
  const Definition& first = (*this)[inst[1]];
  place.has_type = first.is_type && first.offset < place.offset && fresh(inst[2]);
  place.is_type = !place.has_type && place.offset < code_offset() && fresh(inst[1]);
  if (!place.has_type && !place.is_type) return;
  const uint32_t id = inst[place.has_type ? 2 : 1];
  MakeRoomFor(inst, id);
  Define(id, place);
  first_global_ = std::min(first_global_, place.offset);
  if (place.owner != 0) functions_[place.owner - 1].local_ids.push_back(id);
}

// --- Layout.

[[gnu::cold]] bool Binary::FailLayout(uint32_t offset, uint32_t rest, std::string_view message) {
  while (rest < words_.size() && Admit(FindOpcode(At(rest).opcode()), {.offset = rest})) {
    rest += At(rest).size();
  }
  FailAt(offset, message);
  return false;
}

[[gnu::cold]] bool Binary::FailLayout(Instruction inst, fmt::format_string<std::string> format) {
  return FailLayout(OffsetOf(inst), OffsetOf(inst), fmt::format(format, OpcodeName(inst.opcode())));
}

void Binary::ReadSections() {
  const auto end = static_cast<uint32_t>(words_.size());
  starts_.fill(end);
  starts_[kCapabilities] = kHeaderWords;
  uint32_t current = kCapabilities;
  for (uint32_t offset = kHeaderWords; offset < end; offset += At(offset).size()) {
    const OpcodeInfo* info = FindOpcode(At(offset).opcode());
    if (info != nullptr && info->opcode != SpvOpNop) {
      const Section section = SectionOf(info->opcode);
      if (section < current || (section == kGlobals && !MayBeGlobal(*info))) {
        FailLayout(At(offset), "{} is out of place");
        return;
      }
      while (current < section) starts_[++current] = offset;
      if (current == kSectionCount) break;
    }
    if (!Admit(info, {.offset = offset})) return;
  }
  first_global_ = starts_[kGlobals];
  if (section(kMemoryModel).empty()) {
    FailLayout(starts_[kMemoryModel], code_offset(),
               "truncated or malformed: there is no OpMemoryModel");
  }
}

void Binary::ReadFunctions() {
  blocks_.reserve((words_.size() - code_offset()) / kWordsPerBlock);
  for (uint32_t offset = code_offset(); offset < words_.size() && ok();) {
    const Instruction inst = At(offset);
    const uint32_t opcode = inst.opcode();
    const OpcodeInfo* info = FindOpcode(opcode);
    if (info != nullptr && opcode != SpvOpFunction && opcode != SpvOpExtInst && !IsLine(opcode)) {
      FailLayout(inst, "{} stands between functions");
    } else if (Admit(info, {.offset = offset})) {
      offset = opcode == SpvOpFunction ? ReadFunction(offset) : offset + inst.size();
    }
  }
}

// Returns the offset that follows the function.
uint32_t Binary::ReadFunction(uint32_t begin) {
  FunctionOutline& function = functions_.emplace_back(
      FunctionOutline{.begin = begin, .first_block = static_cast<uint32_t>(blocks_.size())});
  const auto owner = static_cast<uint32_t>(functions_.size());
  const auto end = static_cast<uint32_t>(words_.size());
  const size_t first_slot = definitions_.size();
  uint32_t previous = begin;
  bool in_body = false;  // Of a block, before its merge instruction or its terminator.
  for (uint32_t offset = begin + At(begin).size(); offset < end; offset += At(offset).size()) {
    const uint32_t opcode = At(offset).opcode();
    if (!IsLine(opcode)) {
      if (!in_body || ShapesBlocks(opcode)) {
        if (!Outline(At(offset), previous, function)) return end;
        in_body = opcode == SpvOpLabel;
      }
      previous = offset;
    }
    if (!Admit(FindOpcode(opcode), {offset, owner, function.block_count - 1})) return end;
    if (opcode != SpvOpFunctionEnd) continue;
    function.local_ids.resize(definitions_.size() - first_slot);
    std::transform(definitions_.begin() + static_cast<ptrdiff_t>(first_slot), definitions_.end(),
                   function.local_ids.begin(), [&](const Definition& local) {
                     return words_[local.offset + (local.has_type ? 2 : 1)];
                   });
    return function.end = offset + At(offset).size();
  }
  FailAt(end, fmt::format("truncated: the function at word {} has no OpFunctionEnd", begin));
  return end;
}

bool Binary::IsNonSemantic(Instruction inst) const {
  const uint32_t offset = OffsetOf(inst);
  if (inst.opcode() != SpvOpExtInst || inst.size() < 5 || inst.size() > words_.size() - offset ||
      OpcodeOf(inst[3]) != SpvOpExtInstImport) {
    return false;
  }
  const std::string_view set = DecodeString(At((*this)[inst[3]].offset).From(2));
  return set.starts_with("NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100";
}

// For any instruction of a function but a line or one in the body of a block.
bool Binary::Outline(Instruction inst, uint32_t previous, FunctionOutline& function) {
  const uint32_t opcode = inst.opcode();
  const bool in_block = function.block_count != 0 && blocks_.back().terminator == 0;
  if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) {
    if (in_block && FindOpcode(At(previous).opcode()) != nullptr) {
      return FailLayout(inst, "the block before this {} has no terminator");
    }
    if (in_block) blocks_.back().terminator = previous;
    if (opcode == SpvOpFunctionEnd) return true;
    blocks_.push_back({.label = OffsetOf(inst)});
    ++function.block_count;
    return true;
  }
  if (opcode == SpvOpFunctionParameter && function.block_count == 0) return true;
  if (!in_block) return IsNonSemantic(inst) || FailLayout(inst, "{} stands outside any block");
  BasicBlock& block = blocks_.back();
  if (!IsTerminator(opcode) && block.merge != 0) {
    return FailLayout(inst, "{} stands between a merge instruction and its branch");
  }
  (IsTerminator(opcode) ? block.terminator : block.merge) = OffsetOf(inst);
  return true;
}

void Binary::MoveInto(SpirvContext& context) {
  context.version = words_[1];
  context.generator = words_[2];
  context.bound = words_[3];
  context.schema = words_[4];
  context.byte_swapped = byte_swapped_;
  context.input_starts = starts_;
  context.excerpts.reserve(functions_.size());
  uint32_t kept = code_offset();
  const auto keep_until = [&](size_t end) -> Excerpt& {
    const uint32_t begin = std::exchange(kept, static_cast<uint32_t>(end));
    return context.excerpts.emplace_back(Excerpt{.offset = begin, .size = kept - begin});
  };
  for (FunctionOutline& function : functions_) {
    if (function.begin != kept) keep_until(function.begin);
    keep_until(function.end).local_ids = std::move(function.local_ids);
  }
  if (kept != words_.size()) keep_until(words_.size());
  context.input = std::move(words_);
}

}  // namespace loopguard::spirv
