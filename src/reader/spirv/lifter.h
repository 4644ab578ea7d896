// Turns the instructions inside a block into IR. One is lifted if the IR has an operation with
// exactly its meaning and its operands fit, and is carried otherwise.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/state.h"
#include "src/spirv/opcodes.h"

namespace loopguard::spirv {

class Lifter {
 public:
  explicit Lifter(ReaderState& state)
      : state_(state), module_(state.module), builder_(state.builder) {}

  // Not for a label, a phi, a merge instruction or a terminator.
  void Read(Instruction inst);
  // Does nothing unless `inst` sets the source position.
  void ReadLine(Instruction inst);
  // OpKill, its kin, or an unknown opcode that ends a block.
  void ReadTerminate(Instruction inst);
  // False, with nothing done, if the IR has no such operation.
  bool LiftSpecConstantOp(Instruction inst);

  // The value of `id`, or none after an error.
  ValueId Use(Instruction user, uint32_t id) {
    const IdInfo& info = state_.OperandFor(user, id);
    return info.lane ? PointToLane(id) : info.value;
  }

 private:
  ValueId PointToLane(uint32_t id);

  // Each of these returns false, with nothing emitted, to have the instruction carried. They take
  // the arguments apart from the instruction, since an OpExtInst or an OpSpecConstantOp wraps them.
  bool LiftComputation(Instruction inst, uint32_t opcode, WordSpan arguments);
  bool LiftOperator(Instruction inst, const Equivalent& row, WordSpan arguments);
  bool LiftConvert(Instruction inst, uint32_t opcode, WordSpan arguments);
  bool LiftSelect(Instruction inst, WordSpan arguments);
  bool LiftExtract(Instruction inst, WordSpan arguments);
  bool LiftShuffle(Instruction inst, WordSpan arguments);
  bool LiftConstruct(Instruction inst, WordSpan arguments);
  bool LiftInsert(Instruction inst, WordSpan arguments);
  ValueId WithPart(ValueId whole, WordSpan path, ValueId part);
  bool LiftCopy(Instruction inst);
  bool LiftAccessChain(Instruction inst);
  bool LiftLoad(Instruction inst);
  bool LiftStore(Instruction inst);
  bool LiftCall(Instruction inst);
  bool LiftExtended(Instruction inst);
  bool Lift(Instruction inst);
  void ReadOther(Instruction inst);
  void ReadVariable(Instruction inst);

  void Carry(Instruction inst, Op op);
  void CarryVerbatim(Instruction inst, Op op);
  void CarryDebugInfo(Instruction inst);
  Op EffectOf(Instruction inst, const OpcodeInfo& info) const;
  bool IsDefined(Instruction inst, InstId carried) const;
  void BindCarried(Instruction inst, InstId carried);

  // The value of `id`. None if it has none, or points to a lane.
  ValueId Plain(Instruction user, uint32_t id) {
    const IdInfo& info = state_.OperandFor(user, id);
    return info.lane ? ValueId() : info.value;
  }
  // The same for each of `ids`, until the next call. Empty if any gives none.
  std::span<ValueId> Gather(Instruction user, WordSpan ids);
  // Room for this many operands, until the next call of this or of Gather.
  std::span<ValueId> Operands(size_t count);
  // The pointer `id` if we can follow it, or null.
  const IdInfo* TracedPointer(Instruction user, uint32_t id);
  ValueId Recast(ValueId value, TypeId type);
  // Module::U32. Most indices are a vector's, and those are interned once.
  ValueId Index(uint32_t index);
  TypeId ResultType(Instruction inst) { return state_.TypeFor(inst, inst[1]); }
  InstId Emit(Op op, TypeId type, ValueList operands, uint32_t aux = 0);
  bool Define(Instruction inst, Op op, TypeId type, ValueList operands, uint32_t aux = 0);

  ReaderState& state_;
  Module& module_;
  Builder& builder_;
  std::array<ValueId, 4> lane_indices_;
  std::array<ValueId, 8> few_operands_;
  std::vector<ValueId> many_operands_;
  WordIndices id_indices_;
};

}  // namespace loopguard::spirv
