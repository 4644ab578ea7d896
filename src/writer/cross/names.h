// A shader may call its own function `min`, and so take over our bounds checks. With a number at
// its end, no name is a keyword, a library's function or another name.
#pragma once

#include "spirv_cross_parsed_ir.hpp"

namespace loopguard::cross {

void MakeNamesSafe(SPIRV_CROSS_NAMESPACE::ParsedIR& ir);

}  // namespace loopguard::cross
