// From the WGSL dialect to the SPIR-V dialect, with WGSL's meaning. See docs/back-ends.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/ir/core/allowance.h"
#include "src/writer/spirv/lower/growth.h"

namespace loopguard {

// What will read the SPIR-V.
enum class SpirvConsumer : uint8_t { kVulkan, kMsl, kHlsl };

struct LowerOptions {
  SpirvConsumer consumer = SpirvConsumer::kVulkan;
  // The one entry point to keep. If empty, Vulkan gets all of them, and the others the first.
  std::string_view entry_point = {};
  std::optional<Allowance> allowance = {};  // By default, the module's own.
  spirv::Growth* growth = nullptr;          // LowerToSpirv sets this for its steps.
};

// Makes a valid module of the WGSL dialect into one that WriteSpirv takes. Overrides that are still
// in use take their defaults. After an error the module is of no further use.
absl::Status LowerToSpirv(Module& module, const LowerOptions& options = {});

// The error for an entry point that is not there, or for there being none if `name` is empty.
absl::Status NoEntryPoint(std::string_view name);

}  // namespace loopguard
