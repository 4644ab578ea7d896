// Our reader checks only what it lifts, and SPIRV-Cross follows the ids and indices of the rest
// unchecked. So SPIR-V input has to pass SPIRV-Tools' validator first.
#pragma once

#include "absl/status/status.h"
#include "src/spirv/words.h"

namespace loopguard::cross {

// `binary` is one that our reader took, in the host's byte order.
absl::Status CheckValid(spirv::WordSpan binary);

}  // namespace loopguard::cross
