// The layers of the analysis of one module, each built on those before it.
#pragma once

#include "loopguard/analysis.h"
#include "src/analysis/facts/facts.h"
#include "src/analysis/structure/motion.h"

namespace loopguard::analysis {

// What is worked out once for a module and a set of guarantees. Its size is in proportion to the
// module's.
struct Structure {
  // What most fit in.
  static constexpr size_t kBytesPerModule = 4 << 10;
  static constexpr size_t kBytesPerRecord = 40;

  Structure(const Module& analysed, const AnalysisOptions& options)
      : module(analysed),
        guarantees(Guarantees::Of(module.dialect(), options)),
        arena(kBytesPerModule + (kBytesPerRecord * module.inst_bound())),
        outline(own_outline.emplace(module, guarantees, arena)) {}
  // For the same module with other options, on which the outline does not depend.
  Structure(const Structure& other, const AnalysisOptions& options)
      : module(other.module),
        guarantees(Guarantees::Of(module.dialect(), options)),
        arena(kBytesPerModule),
        outline(other.outline) {}
  Structure(const Structure&) = delete;

  const Module& module;
  const Guarantees guarantees;
  Arena arena;
  Budget budget;
  std::optional<Outline> own_outline;
  const Outline& outline;
  const Effects effects{outline, guarantees, arena, budget};
  Undefined undefined{outline, guarantees};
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
  const Guarantees& guarantees = structure.guarantees;
  const Outline& outline = structure.outline;
  const Effects& effects = structure.effects;
  Budget& budget = structure.budget;
  Arena arena{kBytesPerChunk};
  Motion motion{outline, effects, guarantees, arena};
  Terms terms{arena, budget};
  Lifter lifter{outline, effects, structure.undefined, guarantees, terms, arena, budget};
  Contexts contexts{outline, structure.finite, terms, lifter, arena, budget};
  Facts facts{outline, guarantees, terms, lifter, contexts, arena, budget};
};

}  // namespace loopguard::analysis
