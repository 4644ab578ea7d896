// SPIRV-Cross prints an expression of specialisation constants as it stands, where it may overflow
// or divide by zero, and it drops the initializer of workgroup memory. Both become code of the
// functions, which the later passes treat like any other.
#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "src/spirv/carried.h"
#include "src/support/status_macros.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/redeclarer.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

class ConstantInliner {
 public:
  ConstantInliner(Module& module, Lowering& lowering)
      : b_(module, &lowering.growth),
        module_(module),
        consumer_(lowering.consumer),
        globals_(SectionOf(module, kGlobals)),
        redeclarer_(module) {
    for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
      if (module.IsConstant(value) || module[value].block == Module::root())
        values_[module.origin(value)] = value;
    }
    values_.erase(0);
  }

  absl::Status Run() {
    for (const Instruction inst : globals_) {
      const ValueId value = ValueOf(inst[2]);
      if (!value) continue;
      if (inst.opcode() == SpvOpVariable && inst.size() > 4 && module_.op(value) == Op::kVar) {
        LOOPGUARD_RETURN_IF_ERROR(TakeInitializer({module_, value}, ValueOf(inst[4])));
      } else if (IsCarriedAs(module_, value, inst.opcode())) {
        GiveOperands(value, inst);
      }
    }
    for (const FunctionId function : module_.functions()) {
      if (b_.exhausted()) break;
      if (module_[function].stage != Stage::kNone) Initialize(function);
      InlineInto(module_[function].body);
    }
    DropUnusedExpressions();
    NameLanesDirectly();
    redeclarer_.Commit();
    return absl::OkStatus();
  }

 private:
  ValueId ValueOf(uint32_t id) const {
    const auto found = values_.find(id);
    return found == values_.end() ? ValueId() : found->second;
  }

  absl::Status TakeInitializer(const VarView& var, ValueId value) {
    if (var.space() == AddressSpace::kWorkgroup) {  // Its initializer can only be null.
      if (!b_.types().layout(var.stored_type()).constructible)
        return Refuse("the initializer of a workgroup array of no fixed length", consumer_);
      value = b_.Zero(var.stored_type());
    } else if (var.space() != AddressSpace::kPrivate || var.initializer() || !value ||
               b_.type_of(value) != var.stored_type()) {
      return absl::OkStatus();
    }
    initializers_.emplace_back(redeclarer_.Declare(var.id()), value);
    return absl::OkStatus();
  }

  void Initialize(FunctionId entry_point) {
    b_.AtStart(module_[entry_point].body);
    bool is_shared = false;
    for (const auto& [var, value] : initializers_) {
      const bool in_workgroup = VarView(module_, var).space() == AddressSpace::kWorkgroup;
      if (in_workgroup && module_[entry_point].stage != Stage::kCompute) continue;
      b_.Store(var, value);
      is_shared |= in_workgroup;
    }
    if (is_shared) b_.Barrier(SpvMemorySemanticsWorkgroupMemoryMask);
  }

  // The reader keeps the words of an expression that it does not lift, and shows no operands.
  void GiveOperands(ValueId value, Instruction inst) {
    const bool is_operation = inst.opcode() == SpvOpSpecConstantOp;
    // Such a constant holds an infinity or a NaN, and widen-bools has to see its parts.
    const bool has_bools = inst.opcode() == SpvOpConstantComposite && HoldsBools(module_, value);
    if (!is_operation && !has_bools && inst.opcode() != SpvOpSpecConstantComposite) return;
    const uint32_t opcode = is_operation ? inst[3] : uint32_t{SpvOpCompositeConstruct};
    const WordSpan arguments = inst.From(is_operation ? 4 : 3);
    size_t ids = arguments.size();
    if (opcode == SpvOpCompositeExtract) ids = 1;
    if (opcode == SpvOpCompositeInsert || opcode == SpvOpVectorShuffle) ids = 2;
    WordVector words;
    for (const uint32_t word : arguments) {
      const ValueId operand = words.size() < ids ? ValueOf(word) : ValueId();
      const bool is_earlier = operand && operand < value;
      words.push_back(is_earlier ? Word(operand) : Word(word));
      if (!is_earlier) used_ids_.insert(word);
    }
    b_.Before(value);
    const InstId model = b_.Pure(static_cast<SpvOp>(opcode & SpvOpCodeMask), kVoid, words);
    module_.Remove(model);
    if (!module_.operands(model).empty())
      module_.Replace(value, Op::kSpirvPure, b_.operands(model), module_[model].aux);
    if (module_.operands(model).empty()) used_ids_.insert(inst[2]);
  }

  void InlineInto(BlockId body) {
    absl::flat_hash_map<ValueId, ValueId> copies;
    std::vector<ValueId> needed;
    const auto note_operands = [&](InstId inst) {
      for (const ValueId value : module_.operands(inst)) {
        if (IsConstantExpression(module_, value) && copies.try_emplace(value).second)
          needed.push_back(value);
      }
    };
    ForEachInst(module_, body, note_operands);
    for (size_t at = 0; at < needed.size(); ++at) note_operands(needed[at]);
    if (needed.empty()) return;
    std::sort(needed.begin(), needed.end());  // Operands come first.
    b_.AtStart(body);
    for (const ValueId value : needed) {
      copies[value] =
          b_.Emit(b_.op(value), b_.type_of(value), b_.operands(value), module_[value].aux);
    }
    ForEachInst(module_, body, [&](InstId inst) {
      for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
        const auto copy = copies.find(module_.operands(inst)[at]);
        if (copy != copies.end()) module_.SetOperand(inst, at, copy->second);
      }
    });
  }

  // An array's length or a workgroup's size may still be one. A literal that is mistaken for an id
  // here only keeps an unused declaration.
  void DropUnusedExpressions() {
    for (const Instruction inst : SectionOf(module_, kExecutionModes)) {
      if (inst.opcode() == SpvOpExecutionModeId)
        used_ids_.insert(inst.From(3).begin(), inst.From(3).end());
    }
    for (auto inst = globals_.rbegin(); inst != globals_.rend(); ++inst) {
      if (inst->opcode() == SpvOpSpecConstantOp && !used_ids_.contains((*inst)[2])) {
        redeclarer_.Drop((*inst)[2]);
      } else if (inst->opcode() != SpvOpConstant && inst->opcode() != SpvOpSpecConstant) {
        used_ids_.insert(inst->From(3).begin(), inst->From(3).end());
      }
    }
  }

  // For `shared float tile[gl_WorkGroupSize.x]`. Behind a vector, SPIRV-Cross does not see that a
  // constant is a length, and makes it a function constant of MSL, which cannot be one. So the lane
  // `v.x` of `v = (a, b, c)` becomes `a | a`, in the same number of words.
  void NameLanesDirectly() {
    absl::flat_hash_map<uint32_t, Instruction> vectors;
    Words& words = redeclarer_.context().sections[kGlobals];
    for (const Instruction inst : Instructions(words)) {
      if (inst.opcode() == SpvOpSpecConstantComposite) vectors.emplace(inst[2], inst);
      if (inst.opcode() != SpvOpSpecConstantOp || inst.size() != 6 ||
          inst[3] != SpvOpCompositeExtract || !b_.IsInt(b_.type_of(ValueOf(inst[2])))) {
        continue;
      }
      const auto vector = vectors.find(inst[4]);
      if (vector == vectors.end()) continue;
      const uint32_t lane = vector->second[size_t{3} + inst[5]];
      if (lane == 0) continue;  // Past the end, which the validator lets pass.
      std::ranges::copy(Words{SpvOpBitwiseOr, lane, lane},
                        words.begin() + (inst.From(3).data() - words.data()));
    }
  }

  Rewriter b_;
  Module& module_;
  SpirvConsumer consumer_;
  std::vector<Instruction> globals_;  // As they were.
  Redeclarer redeclarer_;
  absl::flat_hash_map<uint32_t, ValueId> values_;  // By id.
  absl::flat_hash_set<uint32_t> used_ids_;
  std::vector<std::pair<ValueId, ValueId>> initializers_;
};

}  // namespace

absl::Status InlineConstants(Module& module, Lowering& lowering) {
  return ConstantInliner(module, lowering).Run();
}

}  // namespace loopguard::spirv
