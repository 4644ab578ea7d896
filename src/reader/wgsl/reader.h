#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/consumer.h"
#include "loopguard/ir/module.h"
#include "loopguard/source.h"

namespace loopguard {

// A constructor without arguments, as `vec3f()` is. The IR has only its value.
struct EmptyVector {
  uint32_t offset;
  bool has_bools;
};

// Translates a WGSL shader to IR, or gives its first error with line and column. docs/wgsl.md says
// which rules are checked.
absl::StatusOr<Module> ReadWgsl(const Source& source, Consumer consumer = Consumer::kAny,
                                std::vector<EmptyVector>* empty_vectors = nullptr);

}  // namespace loopguard
