// A table with an entry for each operation, filled in at compile time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "loopguard/ir/op.h"

namespace loopguard {

template <typename Entry>
struct OpTable {
  constexpr const Entry& operator[](Op op) const { return entries[static_cast<size_t>(op)]; }
  std::array<Entry, kOpCount> entries = {};
};

// What `describe` gives for each operation.
template <typename Describe>
constexpr auto TableOfOps(const Describe& describe) {
  OpTable<decltype(describe(Op::kNone))> table;
  for (uint32_t op = 0; op < kOpCount; ++op) table.entries[op] = describe(static_cast<Op>(op));
  return table;
}

}  // namespace loopguard
