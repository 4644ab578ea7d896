#include "src/writer/cross/vocabulary.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "spirv-tools/libspirv.hpp"
#include "spirv/unified1/GLSL.std.450.h"
#include "src/support/escape.h"

namespace loopguard::cross {
namespace {

using spirv::Instruction;
using spirv::SpirvConsumer;

enum Printed : uint8_t { kInBoth, kInMsl, kInHlsl };

// The numbers from `first` to `last`. SPIRV-Cross itself reports some uses of them.
struct Listed {
  uint32_t first;
  uint32_t last = first;
  Printed where = kInBoth;
};

constexpr Listed kPrintedOpcodes[] = {
    {SpvOpNop, SpvOpUndef},
    {SpvOpLine},
    {SpvOpNoLine},
    {SpvOpExtInst},
    {SpvOpFunction, SpvOpCopyMemory},
    {SpvOpAccessChain, SpvOpArrayLength},
    {SpvOpVectorExtractDynamic, SpvOpImage},
    {SpvOpImageQuerySizeLod, SpvOpFConvert},
    {SpvOpQuantizeToF16, SpvOpConvertPtrToU, kInMsl},
    {SpvOpConvertUToPtr, SpvOpConvertUToPtr, kInMsl},
    {SpvOpBitcast, SpvOpDot},
    {SpvOpIAddCarry, SpvOpUMulExtended, kInMsl},
    {SpvOpAny, SpvOpIsInf},
    {SpvOpLogicalEqual, SpvOpFwidthCoarse},
    {SpvOpControlBarrier, SpvOpAtomicCompareExchange},
    {SpvOpAtomicIIncrement, SpvOpUnreachable},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap},
    {SpvOpCopyLogical},
    {SpvOpPtrEqual, SpvOpPtrDiff, kInMsl},
    {SpvOpBeginInvocationInterlockEXT, SpvOpEndInvocationInterlockEXT},
    {SpvOpDemoteToHelperInvocationEXT, SpvOpIsHelperInvocationEXT},
    {SpvOpUCountLeadingZerosINTEL, SpvOpUMul32x16INTEL, kInMsl},
};

constexpr Listed kPrintedGlsl[] = {
    {GLSLstd450Round, GLSLstd450FMix},
    {GLSLstd450Step, GLSLstd450PackHalf2x16},
    {GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackUnorm4x8},
    {GLSLstd450Length, GLSLstd450FindUMsb},
    // HLSL gets a function that it lacks, and an offset in other units than its own.
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset, kInMsl},
    {GLSLstd450InterpolateAtSample},
    {GLSLstd450NMin, GLSLstd450NClamp},
};

// These are printed, or may be left out: they give leave, or are for the host to act on.
constexpr Listed kPrintedDecorations[] = {
    {SpvDecorationRelaxedPrecision, SpvDecorationGLSLPacked},
    {SpvDecorationNoPerspective, SpvDecorationFlat},
    {SpvDecorationCentroid, SpvDecorationUniformId},
    {SpvDecorationStream, SpvDecorationLocation},
    {SpvDecorationComponent, SpvDecorationComponent, kInMsl},
    {SpvDecorationIndex, SpvDecorationXfbStride},
    {SpvDecorationFPFastMathMode, SpvDecorationMaxByteOffsetId},
    {SpvDecorationNoSignedWrap, SpvDecorationNoUnsignedWrap},
    {SpvDecorationPerPrimitiveNV},
    {SpvDecorationNonUniform},
    {SpvDecorationRestrictPointer, SpvDecorationAliasedPointer},
    {SpvDecorationCounterBuffer, SpvDecorationUserTypeGOOGLE},
};

constexpr Listed kPrintedBuiltins[] = {
    {SpvBuiltInPosition, SpvBuiltInInstanceIndex},
    {SpvBuiltInSubgroupEqMask, SpvBuiltInDrawIndex},
    {SpvBuiltInPrimitiveShadingRateKHR, SpvBuiltInPrimitiveShadingRateKHR, kInHlsl},
    {SpvBuiltInDeviceIndex, SpvBuiltInViewIndex},
    {SpvBuiltInFragStencilRefEXT},
    {SpvBuiltInBaryCoordKHR, SpvBuiltInBaryCoordNoPerspKHR},
};

// Word `at` of the disassembly of `insts`, which SPIRV-Tools has the names for.
std::string Disassembled(std::initializer_list<Instruction> insts, size_t at) {
  spirv::Words words = {SpvMagicNumber, spirv::Version(1, 6), 0, spirv::kMaxIdBound, 0};
  for (const Instruction inst : insts)
    words.insert(words.end(), inst.words().begin(), inst.words().end());
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar(" \n"));
  return at < parts.size() ? parts[at] : "?";
}

// Each of its questions names what is not printed truly, or gives nothing.
class Vocabulary {
 public:
  Vocabulary(spirv::WordSpan binary, SpirvConsumer consumer, absl::flat_hash_set<uint32_t> used)
      : is_msl_(consumer == SpirvConsumer::kMsl), used_(std::move(used)) {
    for (const Instruction inst : spirv::Instructions(binary.subspan(spirv::kHeaderWords))) {
      Index(inst);
    }
  }

  std::string OfCode(uint32_t entry_point) {
    if (is_msl_ && derive_in_compute_.contains(entry_point))
      return "a compute shader with derivatives";
    std::vector<uint32_t> pending = {entry_point};
    while (!pending.empty()) {
      Instruction inst = declarations_.at(pending.back());
      pending.pop_back();
      for (; inst.opcode() != SpvOpFunctionEnd; ++inst) {
        if (std::string found = OfInstruction(inst); !found.empty()) return found;
        if (inst.opcode() == SpvOpFunctionCall && used_.insert(inst[3]).second)
          pending.push_back(inst[3]);
      }
    }
    return {};
  }

  std::string OfDecorations() {
    for (const uint32_t id : std::vector<uint32_t>(used_.begin(), used_.end())) {
      if (const Instruction inst = Declaration(id); inst.opcode() == SpvOpVariable)
        used_.insert(InnermostType(inst[1]));
    }
    for (const Instruction inst : decorations_) {
      // What only another entry point uses does not count.
      const uint32_t target = Declaration(inst[1]).opcode();
      if ((target == SpvOpVariable || target == SpvOpTypeStruct) && !used_.contains(inst[1]))
        continue;
      if (std::string found = OfDecoration(inst); !found.empty()) return found;
    }
    return {};
  }

 private:
  void Index(Instruction inst) {
    const uint32_t opcode = inst.opcode();
    if (opcode == SpvOpExtInstImport || (opcode >= SpvOpTypeInt && opcode <= SpvOpTypePointer)) {
      declarations_.emplace(inst[1], inst);
    } else if (opcode == SpvOpFunction ||
               (opcode == SpvOpVariable && inst[3] != SpvStorageClassFunction)) {
      declarations_.emplace(inst[2], inst);
    } else if (opcode == SpvOpDecorate || opcode == SpvOpDecorateId ||
               opcode == SpvOpMemberDecorate) {
      decorations_.push_back(inst);
    } else if (opcode == SpvOpExecutionMode &&
               (inst[2] == SpvExecutionModeDerivativeGroupQuadsNV ||
                inst[2] == SpvExecutionModeDerivativeGroupLinearNV)) {
      derive_in_compute_.insert(inst[1]);
    }
  }

  // An OpNop for any other id than those that Index keeps.
  Instruction Declaration(uint32_t id) const {
    static constexpr uint32_t kNop = 1U << SpvWordCountShift;
    const auto found = declarations_.find(id);
    return found == declarations_.end() ? Instruction(&kNop) : found->second;
  }

  // The scalar, struct or handle behind a pointer and all arrays, matrices and vectors.
  uint32_t InnermostType(uint32_t type) const {
    if (Declaration(type).opcode() == SpvOpTypePointer) type = Declaration(type)[3];
    for (;;) {
      switch (const Instruction inst = Declaration(type); inst.opcode()) {
        case SpvOpTypeVector:
        case SpvOpTypeMatrix:
        case SpvOpTypeArray:
        case SpvOpTypeRuntimeArray: type = inst[2]; break;
        default: return type;
      }
    }
  }

  bool Has(std::span<const Listed> list, uint32_t number) const {
    return std::any_of(list.begin(), list.end(), [&](const Listed& some) {
      return number >= some.first && number <= some.last &&
             some.where != (is_msl_ ? kInHlsl : kInMsl);
    });
  }

  std::string OfInstruction(Instruction inst) const {
    const uint32_t opcode = inst.opcode();
    if (!Has(kPrintedOpcodes, opcode)) return fmt::format("'Op{}'", spvOpcodeString(opcode));
    const bool gathers = opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather;
    if (gathers && (inst[6] & SpvImageOperandsConstOffsetsMask) != 0)
      return "the image operand 'ConstOffsets'";
    // The first operand is the result's type, or else no type at all.
    const Instruction scalar = Declaration(InnermostType(inst[1]));
    if (is_msl_ && scalar.opcode() == SpvOpTypeFloat && scalar[2] == 64) return "a 64-bit float";
    if (!is_msl_ && scalar.opcode() == SpvOpTypeInt && scalar[2] == 8) return "an 8-bit integer";
    return opcode == SpvOpExtInst ? OfExtended(inst) : "";
  }

  std::string OfExtended(Instruction inst) const {
    const Instruction import = Declaration(inst[3]);
    const std::string_view set = spirv::DecodeString(import.From(2));
    if (set == "GLSL.std.450") {
      if (Has(kPrintedGlsl, inst[4])) return {};
      return fmt::format("'{}' of {}", Disassembled({import, inst}, 9), set);
    }
    const bool is_ignored = set.starts_with("NonSemantic.") && set != "NonSemantic.DebugPrintf";
    if (is_ignored || (is_msl_ && set == "SPV_AMD_shader_trinary_minmax")) return {};
    return fmt::format("the instruction set '{}'", EscapeForTerminal(set));
  }

  std::string OfDecoration(Instruction inst) const {
    const bool of_member = inst.opcode() == SpvOpMemberDecorate;
    const size_t at = of_member ? 3 : 2;
    if (inst[at] == SpvDecorationBuiltIn) {
      // A block of builtins may list more than the shader uses.
      if (of_member || Has(kPrintedBuiltins, inst[at + 1])) return {};
      return fmt::format("the builtin '{}'", Disassembled({inst}, at + 1));
    }
    const bool is_default = inst[at] == SpvDecorationComponent && inst[at + 1] == 0;
    if (is_default || Has(kPrintedDecorations, inst[at])) return {};
    return fmt::format("the decoration '{}'", Disassembled({inst}, at));
  }

  bool is_msl_;
  absl::flat_hash_set<uint32_t> used_;
  absl::flat_hash_map<uint32_t, Instruction> declarations_;
  std::vector<Instruction> decorations_;
  absl::flat_hash_set<uint32_t> derive_in_compute_;  // Entry points.
};

}  // namespace

absl::Status CheckVocabulary(spirv::WordSpan binary, SpirvConsumer consumer, uint32_t entry_point,
                             absl::flat_hash_set<uint32_t> used) {
  Vocabulary vocabulary(binary, consumer, std::move(used));
  std::string found = vocabulary.OfCode(entry_point);
  if (found.empty()) found = vocabulary.OfDecorations();
  return found.empty() ? absl::OkStatus() : spirv::Refuse(found, consumer);
}

absl::Status CheckComplete(std::string_view text, SpirvConsumer consumer) {
  static constexpr std::pair<std::string_view, std::string_view> kPlaceholders[] = {
      {"// unimplemented ", "an instruction that this SPIRV-Cross lacks"},
      {"_unsupported_by_metal<", "a depth texture of one or three dimensions"},
      {"unsupported_gradient_dimension(", "a gradient in a texture of one dimension"}};
  for (const auto& [placeholder, what] : kPlaceholders) {
    if (text.find(placeholder) != std::string_view::npos) return spirv::Refuse(what, consumer);
  }
  return absl::OkStatus();
}

}  // namespace loopguard::cross
