// The instructions that are known to make no undefined value. Leaving one out is safe: the analysis
// then does not trust its result to be the same at each use.
#pragma once

#include <cstdint>

#include "src/spirv/words.h"

namespace loopguard::spirv {

// Whether the result is defined if the operands are. `arguments` are the words after the result id.
bool KeepsValuesDefined(uint32_t opcode, WordSpan arguments);
// The same for an instruction of GLSL.std.450.
bool GlslKeepsValuesDefined(uint32_t number);
// The same for one that reads or writes what its first operand points to, if that is defined too.
bool KeepsMemoryDefined(uint32_t opcode);

}  // namespace loopguard::spirv
