#include "test/harness/agreement.h"

#include <string_view>
#include <vector>

namespace loopguard::test {

InstId FindDisagreement(const Module& module, const AnalysisOptions& options,
                        const LoopAnalysis& analysis) {
  const std::vector<UnprovenLoop> unproven = FindUnprovenLoops(module, options);
  auto next = unproven.begin();
  for (const LoopInfo& info : analysis.loops()) {
    std::string_view verdict = "finite";
    if (next != unproven.end() && next->loop.id() == info.loop.id()) {
      verdict = (next++)->test ? "conditional" : "unknown";
    }
    if (verdict != VerdictName(info.verdict)) return info.loop.id();
  }
  return next != unproven.end() ? next->loop.id() : InstId();
}

}  // namespace loopguard::test
