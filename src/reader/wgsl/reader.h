#pragma once

#include "absl/status/statusor.h"
#include "loopguard/consumer.h"
#include "loopguard/ir/module.h"
#include "loopguard/source.h"

namespace loopguard {

// Translates a WGSL shader to IR, or gives its first error with line and column. docs/wgsl.md says
// which rules are checked.
absl::StatusOr<Module> ReadWgsl(const Source& source, Consumer consumer = Consumer::kAny);

}  // namespace loopguard
