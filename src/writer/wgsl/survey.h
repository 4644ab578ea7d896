// The writer's first look at each instruction. It counts uses, and lists the blocks and the few
// instructions and constants that later steps have to look at.
#pragma once

#include <cstdint>
#include <vector>

#include "loopguard/ir/module.h"
#include "src/writer/wgsl/notes.h"

namespace loopguard::wgsl_writer {

struct Survey {
  NoteTable notes;
  // The functions' blocks, each after the one that holds it, and their control instructions. Those
  // of one block are in its order.
  std::vector<BlockId> blocks;
  std::vector<InstId> controls;
  // The instructions of functions, other than controls, that may have no direct spelling.
  std::vector<InstId> suspects;
  // The constant arrays and structs that are operands.
  std::vector<ValueId> aggregates;
  uint32_t depth = 0;      // How deeply blocks nest.
  bool spells_out = true;  // As in WgslManner.
};

Survey SurveyModule(const Module& module);

}  // namespace loopguard::wgsl_writer
