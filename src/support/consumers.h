// Each consumer of our WGSL, described once. The readers, the analysis, the passes and the writers
// ask a field of this description, and never test for a name.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "loopguard/consumer.h"

namespace loopguard {

// The parts of WGSL's meaning that some back end of a consumer does not keep. docs/wgpu.md has the
// evidence.
struct Lapses {
  // Wide shifts, unsigned division by zero and the like. The writer spells them out, as
  // src/wgsl/remedies.h says, so proofs may still rest on them.
  bool edge_cases = false;
  // They are copied in and out, so the reader counts even an unused one as a way to its variable.
  bool pointer_parameters = false;
  // `DEBUG && f()` calls `f`, so the reader keeps the call, and the writer puts it in an `if`.
  bool short_circuits = false;
  // No proof rests on the others, each of which takes away one of the analysis's `Guarantees`.
  bool signed_division = false;
  bool float_conversions = false;
  bool other_widths = false;  // Of integers, than 32 bits.
  bool index_checks = false;
  bool builtin_ranges = false;
  bool override_initializers = false;
  bool matrix_stores = false;
};

struct ConsumerInfo {
  Consumer consumer;
  std::string_view name;  // After `--for`.
  // It has wgpu's additions to WGSL and naga's looser checks, and no `enable subgroups;`.
  bool has_wgpu_wgsl = false;
  Lapses lapses = {};
  // It adds a counter to each loop that is not spelled as transform/plain_loops.h says, whatever we
  // do. So we add no guard, and respell the loops that we can prove.
  bool has_own_counters = false;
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
        .has_own_counters = true,
    },
    {
        .consumer = Consumer::kWgpu,
        .name = "wgpu",
        .has_wgpu_wgsl = true,
        .lapses = {.edge_cases = true,
                   .pointer_parameters = true,
                   .short_circuits = true,
                   .signed_division = true,
                   .float_conversions = true,
                   .other_widths = true,
                   .index_checks = true,
                   .builtin_ranges = true,
                   .override_initializers = true,
                   .matrix_stores = true},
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
