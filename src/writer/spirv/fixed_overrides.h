// Once an override has been given a value, proofs rely on it. Array lengths, workgroup sizes and
// other specialisation constants must then have that value too, whatever the pipeline supplies.
#pragma once

#include "loopguard/ir/module.h"
#include "src/spirv/context.h"

namespace loopguard::spirv {

bool HasFixedOverrides(const Module& module);

// Turns each such override's id into a plain constant. The specialisation constant stays in the
// interface, unused, under a new id and with the value as its default.
void FreezeOverrides(const Module& module, SpirvContext& context);

}  // namespace loopguard::spirv
