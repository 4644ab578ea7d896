// Writes the instructions that stand inside a SPIR-V block.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"
#include "src/spirv/declarations.h"
#include "src/spirv/opcodes.h"
#include "src/writer/spirv/id_table.h"

namespace loopguard::spirv {

class InstructionWriter {
 public:
  InstructionWriter(const Module& module, SpirvContext& context, Declarations& declarations,
                    IdTable& ids);

  // Empties `code` and `variables`, and looks ahead at the function.
  void Start(FunctionId function);
  // Any instruction but a control instruction or a terminator that the IR defines.
  void Write(InstId inst);

  Words& code() { return code_; }
  // The OpVariables, which must open the function's first block.
  const Words& variables() const { return variables_; }
  uint32_t TypeOf(ValueId value);
  uint32_t FunctionIdOf(FunctionId function);
  uint32_t Use(ValueId value);

  // Keeps the first refusal. Writing goes on, and its output is dropped.
  void Refuse(std::string_view message);
  const absl::Status& status() const { return status_; }

 private:
  // An id that an instruction which we cannot decode may name.
  struct Pin {
    ValueId value;
    bool needs_copy = false;  // No instruction that defines `value` can take the id.
  };

  void LookAhead(InstId inst);
  void PinOperands(InstId inst);
  bool IgnoresSignedness(InstId inst) const;
  bool IsImpliedCast(ValueId value) const;
  uint32_t UseEitherSign(ValueId value);

  // Defines `inst` by an instruction with the operands `head` and then `tail`.
  void Define(InstId inst, uint32_t opcode, std::initializer_list<uint32_t> head,
              WordSpan tail = {});
  uint32_t Temporary(uint32_t opcode, uint32_t type, WordSpan operands);
  const Words& UseAll(Values values);

  void WriteOperator(InstId inst);
  void WriteSelect(InstId inst);
  void WriteConvert(InstId inst);
  void WriteConstruct(InstId inst);
  void WriteSwizzle(SwizzleView swizzle);
  void WriteAccess(AccessView access);
  void WriteMemory(MemoryView memory);
  void WriteVar(VarView var);
  void WriteLet(InstId inst);
  void WriteForwardProgress();
  void WriteCarried(InstId inst);

  const Module& module_;
  SpirvContext& context_;
  Declarations& declarations_;
  IdTable& ids_;
  absl::Status status_;
  IdMap<FunctionId, uint32_t> function_ids_;
  IdMap<ValueId, uint32_t> pointer_types_;
  IdMap<ValueId, uint8_t> sign_matters_;
  absl::flat_hash_map<uint32_t, Pin> pins_;
  uint32_t glsl_ = 0;
  uint32_t progress_ = 0;  // The function's variable for `forward_progress`.
  Words code_;
  Words variables_;
  Words scratch_;
};

}  // namespace loopguard::spirv
