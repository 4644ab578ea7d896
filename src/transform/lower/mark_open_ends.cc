// SPIRV-Cross prints a kill as a discard that goes on running, and OpUnreachable as nothing. In a
// function that is written from its IR, what then runs is the block's own way out. So a function
// with an open end is marked as changed, lest the writer copy it from the binary that was read.
#include "src/transform/lower/passes.h"
#include "src/transform/open_ends.h"

namespace loopguard::spirv {

absl::Status MarkOpenEnds(Module& module, Lowering& /*lowering*/) {
  for (const FunctionId function : module.functions()) {
    if (HasOpenEnd(module, module[function].body)) ++module.edit(function).revision;
  }
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
