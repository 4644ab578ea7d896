// Keeps SPIRV-Cross within bounds on hostile input. It recurses once for each block of a function,
// in frames of several KiB; walks every path through calls and struct members; and spells out a
// constant element by element.
#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "src/spirv/words.h"

namespace loopguard::cross {

// The stack that SPIRV-Cross needs for a binary that WriteSpirv made, in the host's byte order; or
// an error that names the limit which the binary is past.
absl::StatusOr<size_t> StackNeeded(spirv::WordSpan binary);

// Runs `work`, which must not throw, on a thread with this much stack, and waits for it.
absl::Status RunOnStack(size_t bytes, absl::FunctionRef<void()> work);

}  // namespace loopguard::cross
