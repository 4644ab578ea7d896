// Writes a function's structured control flow as SPIR-V blocks, merges and phis.
#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/spirv/context.h"
#include "src/spirv/declarations.h"
#include "src/writer/spirv/id_table.h"
#include "src/writer/spirv/instruction_writer.h"

namespace loopguard::spirv {

// What the functions of one module share while they are written.
struct WriterState {
  WriterState(const Module& source, SpirvContext& target)
      : module(source),
        context(target),
        declarations(source, target),
        ids(source, target, declarations),
        instructions(source, target, declarations, ids) {}

  const Module& module;
  SpirvContext& context;
  Declarations declarations;
  IdTable ids;
  InstructionWriter instructions;
};

// Appends `function` to `out`. `original` is its old words, or empty if it was not read.
absl::Status WriteFunction(WriterState& state, FunctionId function, WordSpan original, Words& out);

}  // namespace loopguard::spirv
