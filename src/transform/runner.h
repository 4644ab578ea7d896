// The parts of the runner that the writers and the one-call API use.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "loopguard/passes.h"

namespace loopguard {

// ParsePasses, which also takes the names of `others`. The caller is to give those their `run`.
absl::StatusOr<std::vector<PassSpec>> ParsePasses(std::string_view list,
                                                  std::span<const PassInfo> others);

// RunPasses, for a module that is known to be valid.
absl::Status RunPassesOnValid(Module& module, std::span<const PassSpec> passes,
                              const PassOptions& options);

}  // namespace loopguard
