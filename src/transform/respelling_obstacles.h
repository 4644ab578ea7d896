// Why a loop may not be respelled although its trips have a bound: Dawn could refuse the result, a
// subgroup could come apart, or the writer would not print it as a `for`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "src/transform/respelling.h"

namespace loopguard::transform {

class RespellingObstacles {
 public:
  RespellingObstacles(const Module& module, const LoopAnalysis& analysis);

  // The obstacle to writing the loop in `form`. If there is none, the result is empty, and the loop
  // takes its share of the limits on nesting and size. Ask about outer loops first.
  std::string_view Admit(const LoopInfo& info, Respelling::Form form, bool opens_with_test);

 private:
  // Levels of statements, as Dawn counts them.
  struct Levels {
    uint32_t own = 0;
    uint32_t deepest = 0;  // In it, or under it.
  };
  class Surveyor;

  uint32_t LevelsNeeded(const LoopView& loop, Respelling::Form form) const;
  std::optional<size_t> CostOfMovingStep(const LoopInfo& info) const;
  bool MayLoseUniformity(const LoopInfo& info) const;
  bool MayReplaceValue(InstId inst, const LoopInfo& info) const;

  const Module& module_;
  const LoopAnalysis& analysis_;
  IdMap<BlockId, Levels> levels_;
  IdMap<BlockId, uint8_t> filtered_blocks_;
  IdMap<InstId, uint8_t> filtered_controls_;
  IdMap<InstId, uint8_t> has_rounds_;
  bool needs_uniformity_ = false;
  size_t copies_left_;
};

}  // namespace loopguard::transform
