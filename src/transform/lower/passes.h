// The passes that prepare a module for the SPIR-V writer, and for SPIRV-Cross after it. Each may
// rely on those before it in its target's list. See docs/back-ends.md.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/passes.h"
#include "src/transform/lower/growth.h"

namespace loopguard::spirv {

// What will read the SPIR-V.
enum class SpirvConsumer : uint8_t { kVulkan, kMsl, kHlsl };

// What the lowering passes of one module share.
struct Lowering {
  SpirvConsumer consumer;
  // The one entry point to keep. If empty, Vulkan gets all of them, and the others the first.
  std::string_view entry_point;
  Growth growth;
  std::vector<InstId> short_loops = {};  // From find-short-loops, for hint-unrolling.
};

std::vector<PassInfo> ListLoweringPasses();
bool IsLoweringPass(std::string_view name);

// Sets `run` in each of `passes` that names a lowering pass, so that the runner can run it.
void BindLoweringPasses(std::span<PassSpec> passes, Lowering lowering);

// After an error the module is of no further use.
#define LOOPGUARD_LOWERING_PASS(Function, ...) \
  absl::Status Function(Module& module, Lowering& lowering);
#include "src/transform/lower/passes.inc"

// The error for what the consumer has no form for.
absl::Status Refuse(std::string_view feature, SpirvConsumer consumer);

// The error for an entry point that is not there, or for there being none if `name` is empty.
absl::Status NoEntryPoint(std::string_view name);

// Empties the functions, and removes the variables, that no entry point reaches.
void RemoveDeadCode(Module& module);

// Whether the host lays out variables of this address space.
constexpr bool IsBufferSpace(AddressSpace space) {
  return space == AddressSpace::kUniform || space == AddressSpace::kStorage ||
         space == AddressSpace::kImmediate;
}

}  // namespace loopguard::spirv
