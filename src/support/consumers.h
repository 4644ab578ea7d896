// Each consumer of our WGSL, described once. The readers, the analysis, the passes and the writers
// ask a field of this description, and never test for a name.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "loopguard/consumer.h"

namespace loopguard {

struct ConsumerInfo {
  Consumer consumer;
  std::string_view name;  // After `--for`.
};

// In the order of the enumeration.
inline constexpr ConsumerInfo kConsumers[] = {
    {
        .consumer = Consumer::kAny,
        .name = "any",
    },
    {
        .consumer = Consumer::kDawn,
        .name = "dawn",
    },
    {
        .consumer = Consumer::kWgpu,
        .name = "wgpu",
    },
};

inline const ConsumerInfo& InfoOf(Consumer consumer) {
  return kConsumers[static_cast<size_t>(consumer)];
}

inline std::optional<Consumer> ConsumerNamed(std::string_view name) {
  for (const ConsumerInfo& info : kConsumers) {
    if (info.name == name) return info.consumer;
  }
  return std::nullopt;
}

}  // namespace loopguard
