#pragma once

#include "absl/status/status.h"
#include "loopguard/formats.h"
#include "loopguard/source.h"

namespace loopguard {

// For an input that the reader of `expected` has refused: an error that names the cause, if the
// input is plainly something else, such as GLSL or SPIR-V assembly. Otherwise OK.
absl::Status RefuseForeignInput(const Source& source, Language expected);

}  // namespace loopguard
