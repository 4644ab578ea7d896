// What the benchmarks time: each reader, pass and writer, and SPIRV-Tools beside them.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "bench/workloads.h"

namespace loopguard::bench {

struct Stage {
  // What one run may change. It is made before the clock starts, and freed after it stops.
  struct Scratch {
    Module module = Module();
    std::optional<std::chrono::nanoseconds> elapsed;  // Set by a run of which only a part counts.
  };

  absl::StatusOr<std::chrono::nanoseconds> Time(const Shader& shader) const;

  std::string name;
  std::function<absl::Status(const Shader&, Scratch&)> run;
  bool changes_module = false;  // If so, the scratch module is the shader's, freshly read.
};

std::vector<Stage> StagesFor(Language language);

// Whether SPIRV-Tools can read this binary. It refuses enumerants that are newer than itself.
bool SpirvToolsReads(const Shader& shader);

}  // namespace loopguard::bench
