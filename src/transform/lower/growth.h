// The one budget of all the lowering passes. A pass that finds it spent stops, and may leave the
// module broken. The shader is then refused.
#pragma once

#include <cstddef>

#include "loopguard/ir/module.h"
#include "src/ir/core/allowance.h"

namespace loopguard::spirv {

class Growth {
 public:
  Growth(const Module& module, size_t limit) : module_(module), limit_(limit) {}

  // Counts memory that the module's Footprint leaves out, or work that adds nothing to it.
  void Charge(size_t bytes) { charged_ += bytes; }
  bool exhausted() const { return Footprint(module_) + charged_ > limit_; }
  size_t limit() const { return limit_; }

 private:
  const Module& module_;
  size_t limit_;
  size_t charged_ = 0;
};

}  // namespace loopguard::spirv
