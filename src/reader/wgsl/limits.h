#pragma once

#include <cstdint>

namespace loopguard::wgsl {

// These bound the reader's recursion. Chains of binary operators, of accesses and of `else if`
// do not nest.
inline constexpr uint32_t kMaxBlockDepth = 300;
inline constexpr uint32_t kMaxExpressionDepth = 300;

// This spares the code that consumes our output.
inline constexpr uint32_t kMaxTypeDepth = 300;

// Blocks of IR in all. They are what the densest source takes the most memory for.
inline constexpr uint32_t kMaxBlocks = 4'000'000;

// Module variables that are passed by pointer. This keeps the time of the alias analysis linear.
inline constexpr uint32_t kMaxPassedGlobals = 16384;

}  // namespace loopguard::wgsl
