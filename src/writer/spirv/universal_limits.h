// The limits that every consumer of SPIR-V may assume: section 2.17 of its specification.
#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/spirv/words.h"

namespace loopguard::spirv {

// Names the first limit that `binary`, which was written from `module` in the host's byte order, is
// past.
absl::Status CheckUniversalLimits(const Module& module, WordSpan binary);

}  // namespace loopguard::spirv
