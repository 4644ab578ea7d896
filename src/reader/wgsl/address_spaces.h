#pragma once

#include <cstdint>
#include <optional>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// An address space and its access mode, as `var` and `ptr` take them.
struct Memory {
  AddressSpace space = AddressSpace::kFunction;
  Access access = Access::kReadWrite;
};

// `access` is null if it was left out.
std::optional<Memory> ReadMemory(Context& c, const Operand& space, const Operand* access);

// Whether a pointer into `memory` may have this pointee.
bool CheckStorable(Context& c, Memory memory, TypeId type, uint32_t offset);

}  // namespace loopguard::wgsl
