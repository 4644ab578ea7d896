// The storage of a module's names and source positions. Use them through Module.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "loopguard/ir/attributes.h"
#include "loopguard/ir/id.h"

namespace loopguard {

// About one value in nine has a name, so one without takes only a bit.
class NameTable {
 public:
  std::string_view Get(ValueId value) const {
    if (value.index / kGroupSize >= groups_.size()) return {};
    const Group& group = groups_[value.index / kGroupSize];
    if ((group.named & BitOf(value)) == 0) return {};
    return TextOf(names_[PlaceOf(value, group)]);
  }
  void Set(ValueId value, std::string_view name);
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (uint32_t at = 0; at < groups_.size(); ++at) {
      uint32_t place = groups_[at].first;
      for (uint32_t left = groups_[at].named; left != 0; left &= left - 1) {
        const std::string_view name = TextOf(names_[place++]);
        if (!name.empty()) visit(ValueId((at * kGroupSize) + std::countr_zero(left)), name);
      }
    }
  }

  void Reserve(size_t values);
  void ShrinkToFit();
  size_t bytes() const;

 private:
  static constexpr uint32_t kGroupSize = 32;

  // Consecutive values. Their names stand together in names_, in the same order.
  struct Group {
    uint32_t named = 0;  // One bit for each value.
    uint32_t first = 0;
  };
  struct Name {
    uint32_t offset = 0;  // In text_.
    uint32_t size = 0;
  };

  std::string_view TextOf(Name name) const { return {text_.data() + name.offset, name.size}; }
  static uint32_t BitOf(ValueId value) { return 1U << (value.index % kGroupSize); }
  static uint32_t PlaceOf(ValueId value, const Group& group) {
    return group.first + std::popcount(group.named & (BitOf(value) - 1));
  }

  std::vector<Group> groups_;
  std::vector<Name> names_;
  std::string text_;
  uint32_t last_group_ = 0;  // The one whose names stand last.
};

// One position for each run of instructions that were made together, as those of a statement are.
class PositionTable {
 public:
  SourcePosition Get(InstId inst) const;
  // Gives `first` and all later instructions this position. `first` never decreases.
  void SetFrom(InstId first, SourcePosition position);

  void Reserve(size_t runs) { runs_.reserve(runs); }
  void ShrinkToFit();
  size_t bytes() const;

 private:
  struct Run {
    InstId first;
    uint32_t code = 0;  // A line and a column, or if they do not fit, a flag and an index of far_.
  };

  void SetFar(InstId first, SourcePosition position);
  SourcePosition Decode(uint32_t code) const;

  std::vector<Run> runs_;
  std::vector<SourcePosition> far_;
};

}  // namespace loopguard
