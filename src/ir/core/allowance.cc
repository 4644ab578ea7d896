#include "src/ir/core/allowance.h"

#include <fmt/format.h>

#include "src/ir/core/module_internals.h"

namespace loopguard {

size_t Footprint(const Module& module) {
  constexpr size_t kFunctionBytes = 256;
  return (module.inst_bound() * sizeof(Inst)) + (module.block_bound() * sizeof(Block)) +
         ModuleInternals::pool(module).size_bytes() + (module.function_bound() * kFunctionBytes);
}

absl::Status PastAllowance(std::string_view what, size_t limit) {
  return absl::ResourceExhaustedError(
      fmt::format("{} would exceed the limit of {} bytes for a shader of this size", what, limit));
}

}  // namespace loopguard
