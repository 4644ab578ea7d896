#pragma once

#include <cstdint>

namespace loopguard::wgsl {

// These bound the reader's recursion. Chains of binary operators, of accesses and of `else if`
// do not nest.
inline constexpr uint32_t kMaxBlockDepth = 300;
inline constexpr uint32_t kMaxExpressionDepth = 300;

// This spares the code that consumes our output.
inline constexpr uint32_t kMaxTypeDepth = 300;

// These are what the densest source takes the most memory for: `x/x/x`, `b&&b&&b` and `while b{}`.
// No shader of under 1 MiB reaches one.
inline constexpr uint32_t kMaxTokens = 5'000'000;
inline constexpr uint32_t kMaxBlocks = 1'000'000;
inline constexpr uint32_t kMaxLoops = 131'072;

// Module variables that are passed by pointer. This keeps the time of the alias analysis linear.
inline constexpr uint32_t kMaxPassedGlobals = 16384;

}  // namespace loopguard::wgsl
