#pragma once

#include <vector>

#include "loopguard/passes.h"

namespace loopguard {

// The loops that are not finite, in program order. Tells `options.on_verdicts` of all loops.
inline std::vector<UnprovenLoop> LoopsToGuard(const Module& module, const PassOptions& options) {
  if (!options.on_verdicts) return FindUnprovenLoops(module, options.analysis);
  LoopAnalysis analysis(module, options.analysis);
  options.on_verdicts(module, analysis);
  std::vector<UnprovenLoop> unproven;
  for (LoopInfo& info : std::move(analysis).loops()) {
    if (auto* conditional = std::get_if<Conditional>(&info.verdict)) {
      unproven.push_back({info.loop, std::move(conditional->test)});
    } else if (!info.IsFinite()) {
      unproven.push_back({info.loop, std::nullopt});
    }
  }
  return unproven;
}

// Which conditional loops get their entry check. The others get the counter.
class EntryCheckPolicy {
 public:
  EntryCheckPolicy(const Module& module, const PassOptions& options)
      : enabled_(options.entry_checks) {
    for (const ScopedFilter& filter : module.scoped_filters()) filtered_.Set(filter.control, 1);
  }

  // Code that left a loop's diagnostic filter might then be refused.
  bool Allows(const LoopView& loop) const { return enabled_ && filtered_.Get(loop.id()) == 0; }

 private:
  bool enabled_;
  IdMap<InstId, uint8_t> filtered_;
};

}  // namespace loopguard
