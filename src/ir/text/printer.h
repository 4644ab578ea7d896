// Prints a module as IR text, which docs/ir-text.md describes. The module need not be valid.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "src/ir/core/allowance.h"

namespace loopguard {

std::string PrintModule(const Module& module);
// The same, or a refusal as soon as the text exceeds the allowance.
absl::StatusOr<std::string> PrintModule(const Module& module, Allowance allowance);

// The lines of the printed module around `inst`, which is underlined with `message`. A parameter or
// a result stands for the line that declares it. Empty if the text does not show `inst`.
std::string PrintError(const Module& module, InstId inst, std::string_view message);

}  // namespace loopguard
