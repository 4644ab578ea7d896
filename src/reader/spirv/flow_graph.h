// The edges between one function's blocks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/reader/spirv/state.h"

namespace loopguard::spirv {

// The index of a block in its function.
using BlockIndex = uint32_t;

// The values that lead an OpSwitch to one block. `default` is the id none.
struct Case {
  BlockIndex target = 0;
  std::vector<ValueId> selectors = {};
};

class FlowGraph {
 public:
  FlowGraph(ReaderState& state, const FunctionOutline& outline)
      : state_(state), blocks_(state.binary.BlocksOf(outline)) {}

  size_t size() const { return blocks_.size(); }
  const BasicBlock& operator[](BlockIndex block) const { return blocks_[block]; }
  uint32_t LabelOf(BlockIndex block) const { return state_.binary.At(blocks_[block].label)[1]; }
  Instruction TerminatorOf(BlockIndex block) const {
    return state_.binary.At(blocks_[block].terminator);
  }
  // The block with this label. If there is none it fails, and gives the entry block.
  BlockIndex Find(Instruction user, uint32_t label);

  // One case for each distinct target, in the order of the instruction, where `default` is first.
  std::vector<Case> CasesOf(Instruction choice, TypeId selector_type);
  // How many blocks that can run lead to `block`, not counting a back edge.
  uint32_t CountEntries(BlockIndex block);

 private:
  using Targets = absl::InlinedVector<BlockIndex, 4>;

  Targets Successors(BlockIndex block);
  void CountAllEntries();

  ReaderState& state_;
  std::span<const BasicBlock> blocks_;
  std::vector<uint32_t> entries_;
};

}  // namespace loopguard::spirv
