#include "loopguard/ir/op.h"

#include <array>

namespace loopguard {
namespace {

constexpr uint32_t kSlots = 1024;

constexpr uint32_t Hash(std::string_view spelling) {
  uint32_t hash = 0;
  for (const char c : spelling) hash = (hash * 31) + static_cast<unsigned char>(c);
  return hash % kSlots;
}

// An open-addressed table, made at compile time so that start-up costs nothing.
constexpr std::array<Op, kSlots> kBySpelling = [] {
  std::array<Op, kSlots> table = {};
  for (uint32_t op = 1; op < kOpCount; ++op) {
    uint32_t at = Hash(kOpInfo[op].spelling);
    while (table[at] != Op::kNone) at = (at + 1) % kSlots;
    table[at] = static_cast<Op>(op);
  }
  return table;
}();

}  // namespace

std::optional<Op> FindOp(std::string_view spelling) {
  for (uint32_t at = Hash(spelling); kBySpelling[at] != Op::kNone; at = (at + 1) % kSlots) {
    if (Spelling(kBySpelling[at]) == spelling) return kBySpelling[at];
  }
  return std::nullopt;
}

}  // namespace loopguard
