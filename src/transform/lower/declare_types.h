#pragma once

#include "loopguard/ir/module.h"
#include "src/spirv/context.h"
#include "src/spirv/declarations.h"
#include "src/transform/lower/passes.h"

namespace loopguard::spirv {

// Enters in `context.type_ids` each type that a lowered module uses, and adds the capabilities that
// they need. A pointer into a buffer points to a copy of its type that has offsets and strides.
void DeclareTypes(const Module& module, SpirvContext& context, Declarations& declarations,
                  SpirvConsumer consumer);

}  // namespace loopguard::spirv
