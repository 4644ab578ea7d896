// The layers of the analysis of one module, each built on those before it.
#pragma once

#include "loopguard/analysis.h"
#include "src/analysis/facts.h"
#include "src/analysis/motion.h"

namespace loopguard::analysis {

struct Engine {
  Engine(const Module& analysed, const AnalysisOptions& chosen)
      : module(analysed), options(chosen), outline(analysed) {}
  Engine(const Engine&) = delete;

  const Module& module;
  const AnalysisOptions options;
  const Outline outline;
  const Effects effects{outline, options};
  Motion motion{outline, effects};
  Terms terms;
  Lifter lifter{outline, effects, options, terms};
  Contexts contexts{outline, terms, lifter};
  Facts facts{outline, terms, lifter, contexts};
};

}  // namespace loopguard::analysis
