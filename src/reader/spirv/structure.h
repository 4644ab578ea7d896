#pragma once

#include "src/reader/spirv/state.h"

namespace loopguard::spirv {

// Reads the blocks of `outline` that can run into the body of `function`, as nested control
// instructions. Operands still follow dominance; ScopeValues makes them follow the nesting.
void ReadStructure(ReaderState& state, const FunctionOutline& outline, FunctionId function);

// Where a value is used outside the block that defines it, hands it there through the results of
// the control instructions, or the parameters of the continuing block, that lie between. The
// function's instructions and nested blocks are the module's last, from the two given on.
void ScopeValues(ReaderState& state, const FunctionOutline& outline, FunctionId function,
                 InstId first_inst, BlockId first_block);

}  // namespace loopguard::spirv
