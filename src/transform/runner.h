// A row of the runner's table, and the step that runs one.
#pragma once

#include "loopguard/passes.h"

namespace loopguard {

struct Pass {
  PassInfo info;
  // `argument` is 0 if none was given. An error is the input's fault.
  absl::Status (*run)(Module& module, int32_t argument, const PassOptions& options);
  int32_t least = 0;  // The range of its argument.
  int32_t most = 0;
};

// Runs `pass` on a valid module, and validates the result.
absl::Status RunPass(Module& module, const Pass& pass, const PassSpec& spec,
                     const PassOptions& options);

}  // namespace loopguard
