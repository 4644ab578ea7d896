// Direct3D joins two stages by register, and gives out registers in the order of declaration,
// packing what fits. A fragment stage that takes only some of a vertex stage's outputs would find
// them in the wrong place. SPIRV-Cross has no hook for its signatures, so this edits its text.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace loopguard::cross {

// Lays out the outputs of a vertex stage, or the inputs of a fragment stage, so that the position
// is in register 0 and location n fills register n + 1, whichever others there are.
absl::StatusOr<std::string> AlignSignature(std::string hlsl, bool is_vertex);

}  // namespace loopguard::cross
