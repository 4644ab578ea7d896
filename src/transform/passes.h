// The table of the passes that take any valid module.
#pragma once

#include <span>

#include "loopguard/passes.h"

namespace loopguard {

struct Pass {
  PassInfo info;
  // `argument` is 0 if none was given. An error is the input's fault.
  absl::Status (*run)(Module& module, int32_t argument, const PassOptions& options);
  int32_t least = 0;  // The range of its argument.
  int32_t most = 0;
};

std::span<const Pass> GeneralPasses();

}  // namespace loopguard
