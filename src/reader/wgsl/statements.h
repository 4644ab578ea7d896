#pragma once

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"

namespace loopguard::wgsl {

// Checks and emits the body of `function`, which already has its parameters.
bool ReadBody(Context& c, Evaluator& evaluator, const Decl& decl, FunctionId function);

}  // namespace loopguard::wgsl
