// What an input of some size may grow to. Many steps make the product of two things that the input
// controls, such as a struct's members and its copies. These bounds stop them all.
// docs/limits.md states the figures, and the time and memory that they keep to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "loopguard/ir/module.h"

namespace loopguard {

class Allowance {
 public:
  explicit Allowance(size_t input_bytes) : input_(input_bytes) {}
  // A module whose source is not at hand counts as its own input.
  explicit Allowance(const Module& module) : input_(module.bytes()) {}

  // The bytes of a writer's output, or of the command's report.
  size_t output() const { return (32 * kMiB) + (8 * input_); }
  // What passes may add to a module's Footprint. Writing it out takes about as much again.
  size_t added() const { return (24 * kMiB) + (16 * input_); }
  // The Footprint of a module that is being lowered. Past the cap, SPIR-V has too few ids.
  size_t lowered() const { return std::min((24 * kMiB) + (40 * input_), 176 * kMiB); }
  // The bytes of SPIR-V for SPIRV-Cross, which takes some 40 times as much memory.
  size_t cross_compiled() const { return (2 * kMiB) + (24 * input_); }

 private:
  static constexpr size_t kMiB = size_t{1} << 20;

  size_t input_;
};

// The bytes of a module's code. Unlike Module::bytes, it takes constant time and is the same with
// every standard library.
size_t Footprint(const Module& module);

// The refusal of `what`, such as "the WGSL", for exceeding `limit` bytes.
absl::Status PastAllowance(std::string_view what, size_t limit);

}  // namespace loopguard
