#pragma once

#include <span>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// A call of a type, or of a generator that infers its element: a zero, a conversion or a composite.
// Replaces `callee` by the result.
bool Construct(Context& c, Operand& callee, std::span<Operand> arguments);

}  // namespace loopguard::wgsl
