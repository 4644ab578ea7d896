#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/id.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// The index of each member of each declared structure. Most names belong to one structure, so only
// a name's later uses are hashed.
class MemberTable {
 public:
  explicit MemberTable(size_t symbols) : first_uses_(symbols) {}

  // False if the structure has such a member already.
  bool Add(TypeId structure, Symbol name, uint32_t index) {
    FirstUse& first = first_uses_[name];
    if (first.structure) {
      return first.structure != structure && others_.try_emplace({structure, name}, index).second;
    }
    first = {structure, index};
    return true;
  }

  std::optional<uint32_t> Find(TypeId structure, Symbol name) const {
    if (first_uses_[name].structure == structure) return first_uses_[name].index;
    const auto found = others_.find({structure, name});
    return found == others_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  struct FirstUse {
    TypeId structure;
    uint32_t index = 0;
  };

  std::vector<FirstUse> first_uses_;  // By symbol.
  absl::flat_hash_map<std::pair<TypeId, Symbol>, uint32_t> others_;
};

}  // namespace loopguard::wgsl
