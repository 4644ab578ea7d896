// MSL and HLSL declare each clip and cull distance on its own, so their number cannot stay open.
#pragma once

#include <cstdint>
#include <functional>

#include "spirv_cross_parsed_ir.hpp"

namespace loopguard::cross {

// Gives the value of a constant or of an expression of constants, by its id.
using Evaluate = std::function<uint32_t(uint32_t)>;

// Makes a literal of each such array's length, or throws as SPIRV-Cross does. The specialisation
// constants in it keep their present values everywhere, so that no bounds check can come to differ.
void FixDistanceCounts(SPIRV_CROSS_NAMESPACE::ParsedIR& ir, const Evaluate& evaluate);

}  // namespace loopguard::cross
