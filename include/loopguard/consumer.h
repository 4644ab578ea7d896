#pragma once

#include <cstdint>

namespace loopguard {

// The WebGPU implementation that will compile our WGSL. A verdict is only as good as that compiler,
// so this decides what is read, what a proof may assume, and how a loop is protected.
enum class Consumer : uint32_t {
  kAny = 0,   // One that keeps WGSL's meaning.
  kDawn = 1,  // Stock Dawn, as in Chrome, whose own loop counters are on.
  kWgpu = 2,  // wgpu, with its loop counters turned off.
};

}  // namespace loopguard
