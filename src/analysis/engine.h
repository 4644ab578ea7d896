// The layers of the analysis of one module, each built on those before it.
#pragma once

#include "loopguard/analysis.h"
#include "src/analysis/facts.h"
#include "src/analysis/motion.h"

namespace loopguard::analysis {

// What is worked out once for a module. Its size is in proportion to the module's.
struct Structure {
  // What most fit in.
  static constexpr size_t kBytesPerModule = 4 << 10;
  static constexpr size_t kBytesPerRecord = 40;

  Structure(const Module& analysed, const AnalysisOptions& chosen)
      : module(analysed), options(chosen) {}
  Structure(const Structure&) = delete;

  const Module& module;
  const AnalysisOptions options;
  Arena arena{kBytesPerModule + (kBytesPerRecord * module.inst_bound())};
  Budget budget;
  const Outline outline{module, arena};
  const Effects effects{outline, options, arena, budget};
  Undefined undefined{outline, options.open_module};
  // The loops proven so far, to which hardening will add no exit.
  Table<LoopId, bool> finite{arena, outline.loops().size() + 1};
};

// What is learned on demand. It grows with the work done, and can be dropped between two loops.
struct Engine {
  static constexpr size_t kBytesPerChunk = 32 << 10;

  explicit Engine(Structure& shared) : structure(shared) {}
  Engine(const Engine&) = delete;

  Structure& structure;
  const Module& module = structure.module;
  const AnalysisOptions& options = structure.options;
  const Outline& outline = structure.outline;
  const Effects& effects = structure.effects;
  Budget& budget = structure.budget;
  Arena arena{kBytesPerChunk};
  Motion motion{outline, effects, arena};
  Terms terms{arena, budget};
  Lifter lifter{outline, effects, structure.undefined, options, terms, arena, budget};
  Contexts contexts{outline, structure.finite, terms, lifter, arena, budget};
  Facts facts{outline, terms, lifter, contexts, arena, budget};
};

}  // namespace loopguard::analysis
