#include "test/reference/carried.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "spirv/unified1/GLSL.std.450.h"
#include "src/spirv/carried.h"

namespace loopguard::reference {
namespace {

constexpr uint32_t kSubgroupSize = 4;

// An opcode that is one operation on the same operands.
struct Synonym {
  uint32_t opcode;
  Op op;
  std::optional<bool> is_signed = {};  // The sign that it gives its integers, whatever their type.
  uint32_t glsl = GLSLstd450Bad;
};

constexpr Synonym kSynonyms[] = {
    {SpvOpLoad, Op::kLoad},
    {SpvOpStore, Op::kStore},

    {SpvOpCompositeConstruct, Op::kConstruct},
    {SpvOpVectorExtractDynamic, Op::kAccess},
    {SpvOpVectorTimesScalar, Op::kMul},
    {SpvOpDot, Op::kDot},
    {SpvOpBitCount, Op::kCountOneBits},
    {SpvOpBitReverse, Op::kReverseBits},
    {SpvOpBitFieldInsert, Op::kInsertBits},
    {SpvOpBitFieldSExtract, Op::kExtractBits, true},
    {SpvOpBitFieldUExtract, Op::kExtractBits, false},
    {SpvOpConvertFToS, Op::kConvert, true},
    {SpvOpConvertFToU, Op::kConvert, false},
    {SpvOpExtInst, Op::kFirstTrailingBit, {}, GLSLstd450FindILsb},
    {SpvOpExtInst, Op::kFirstLeadingBit, true, GLSLstd450FindSMsb},
    {SpvOpExtInst, Op::kFirstLeadingBit, false, GLSLstd450FindUMsb},
    {SpvOpExtInst, Op::kSign, true, GLSLstd450SSign},
    {SpvOpExtInst, Op::kClamp, {}, GLSLstd450NClamp},
};

class Speller {
 public:
  explicit Speller(Module& module) : module_(module), b_(module), meanings_(module.inst_bound()) {}

  absl::Status Run() {
    std::optional<uint32_t> unknown;
    ForEachInst(module_, [&](InstId inst) {
      if (unknown) return;
      for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
        const ValueId meaning = meanings_.Get(module_.operands(inst)[at]);
        if (meaning) module_.SetOperand(inst, at, meaning);
      }
      if (!NeedsSpelling(module_.op(inst))) return;
      b_.Before(inst);
      if (module_.op(inst) == Op::kSubgroupShuffle) {
        const BinaryView shuffle(module_, inst);
        meanings_[inst] = FromLane(shuffle.lhs(), shuffle.rhs());
      } else if (const spirv::CarriedView carried(module_, inst); !carried.Is(spirv::kDebug)) {
        meanings_[inst] = carried.Is(spirv::kVerbatim) ? ValueId() : Spell(carried);
        if (!meanings_[inst]) unknown = carried.opcode();
      }
      module_.Remove(inst);
    });
    if (unknown) {
      return absl::UnimplementedError("cannot interpret opcode " + std::to_string(*unknown));
    }
    // Nothing has checked the types of a carried instruction's operands.
    if (Validate(module_).ok()) return absl::OkStatus();
    return absl::UnimplementedError("cannot interpret a carried instruction on these operands");
  }

 private:
  ValueId Spell(const spirv::CarriedView& carried) {
    const TypeId type = module_.type_of(carried.id());
    const std::vector<ValueId> in(carried.operands().begin(), carried.operands().end());
    const std::vector<uint32_t> words(carried.arguments().begin(), carried.arguments().end());
    const uint32_t opcode = carried.opcode();
    switch (opcode) {
      // The IR does not keep the parts of these, but only whether none of them is an OpUndef.
      case SpvOpConstantComposite:
      case SpvOpSpecConstantComposite:
      case SpvOpSpecConstantOp:
        return (module_[carried.id()].flags & kDefined) != 0 ? module_.Zero(type)
                                                             : module_.Undef(type);
      case SpvOpGroupNonUniformShuffle:
        return in.size() < 2 ? ValueId() : FromLane(in.end()[-2], in.back());
      case SpvOpGroupNonUniformUMax:
        return in.empty() || words.size() != 3 || words[1] != SpvGroupOperationReduce ? ValueId()
                                                                                      : in.back();
      case SpvOpCopyObject: return in.size() == 1 ? in[0] : ValueId();
      case SpvOpCopyMemory: return in.size() == 2 ? b_.Store(in[0], b_.Load(in[1])) : ValueId();
      case SpvOpControlBarrier:
      case SpvOpMemoryBarrier: return b_.Emit(Op::kWorkgroupBarrier, kVoid);
      case SpvOpVectorShuffle: return Shuffle(type, in, words);
      case SpvOpArrayLength: return Length(in, words);
      default: break;
    }
    const bool is_glsl =
        opcode == SpvOpExtInst && carried.op() == Op::kSpirvPure && words.size() > 1;
    const uint32_t glsl = is_glsl ? words[1] : uint32_t{GLSLstd450Bad};
    const bool is_signed = module_.types()[ScalarOf(type)].is_signed;
    for (const Synonym& synonym : kSynonyms) {
      if (synonym.opcode == opcode && synonym.glsl == glsl &&
          synonym.is_signed.value_or(is_signed) == is_signed) {
        return b_.Emit(synonym.op, type, in);
      }
    }
    return {};
  }

  ValueId Shuffle(TypeId type, Values in, std::span<const uint32_t> words) {
    if (in.size() != 2 || words.size() < 2 || !IsVector(type)) return {};
    const uint32_t first_count = LanesOf(module_.type_of(in[0]));
    std::vector<ValueId> lanes;
    for (const uint32_t lane : words.subspan(2)) {
      if (lane == UINT32_MAX) {
        lanes.push_back(module_.Undef(ScalarOf(type)));
        continue;
      }
      const bool is_first = lane < first_count;
      const ValueId index = b_.U32(is_first ? lane : lane - first_count);
      lanes.push_back(b_.Emit(Op::kAccess, ScalarOf(type), {in[is_first ? 0 : 1], index}));
    }
    return b_.Construct(type, lanes);
  }

  // The subgroup is the smallest, and its invocations run in step on the same values.
  ValueId FromLane(ValueId value, ValueId lane) {
    const ValueId index = module_.type_of(lane) == kU32 ? lane : b_.Convert(kU32, lane);
    const ValueId exists = b_.Less(index, b_.U32(kSubgroupSize));
    return b_.Select(module_.Undef(module_.type_of(value)), value, exists);
  }

  ValueId Length(Values in, std::span<const uint32_t> words) {
    if (in.size() != 1 || words.size() != 2) return {};
    return b_.Emit(Op::kArrayLength, kU32, {b_.Part(in[0], {b_.U32(words[1])})});
  }

  Module& module_;
  Builder b_;
  IdMap<ValueId, ValueId> meanings_;
};

}  // namespace

bool NeedsSpelling(Op op) { return Has(op, kForeign) || op == Op::kSubgroupShuffle; }

absl::StatusOr<Module> SpellOutCarried(Module module) {
  if (absl::Status status = Speller(module).Run(); !status.ok()) return status;
  return module;
}

}  // namespace loopguard::reference
