// Reads IR text, which docs/ir-text.md describes.
#pragma once

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/source.h"

namespace loopguard {

// Checks the syntax and the labels. The module may still break the validator's rules.
absl::StatusOr<Module> ReadText(const Source& source);

}  // namespace loopguard
