// The layers of the analysis of one module, each built on those before it.
#pragma once

#include "loopguard/analysis.h"
#include "src/analysis/facts.h"
#include "src/analysis/motion.h"

namespace loopguard::analysis {

struct Engine {
  // What most analyses fit in.
  static constexpr size_t kBytesPerModule = 32 << 10;
  static constexpr size_t kBytesPerRecord = 48;
  Engine(const Module& analysed, const AnalysisOptions& chosen)
      : module(analysed), options(chosen) {}
  Engine(const Engine&) = delete;

  const Module& module;
  const AnalysisOptions options;
  Arena arena{kBytesPerModule + (kBytesPerRecord * module.inst_bound())};
  const Outline outline{module, arena};
  const Effects effects{outline, options, arena};
  Motion motion{outline, effects, arena};
  Terms terms{arena};
  Lifter lifter{outline, effects, options, terms, arena};
  Contexts contexts{outline, terms, lifter, arena};
  Facts facts{outline, terms, lifter, contexts, arena};
};

}  // namespace loopguard::analysis
