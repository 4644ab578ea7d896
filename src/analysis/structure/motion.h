// How far out of its loops each instruction could move, and how far out its value is fixed.
#pragma once

#include "src/analysis/structure/effects.h"

namespace loopguard::analysis {

class Motion {
 public:
  Motion(const Outline& outline, const Effects& effects, const Guarantees& guarantees, Arena& arena)
      : outline_(outline), effects_(effects), guarantees_(guarantees), limits_(arena) {}

  // Call it in program order. An instruction that it was not called for stays where it is.
  void Consider(InstId inst);

  // Both are true of any value from outside the loop.
  bool CanHoist(ValueId value, LoopId loop) const { return Of(value).hoist < outline_[loop].begin; }
  bool IsInvariant(ValueId value, LoopId loop) const {
    return Of(value).fixed < outline_[loop].begin;
  }

 private:
  // The last thing that it depends on, for running early and for having one value.
  struct Limits {
    Position hoist = 0;
    Position fixed = 0;
    bool is_known = false;
  };

  Limits Of(ValueId value) const;
  Limits OfLoad(const MemoryView& load) const;
  Limits OfOperation(InstId inst) const;

  const Outline& outline_;
  const Effects& effects_;
  const Guarantees& guarantees_;
  SparseTable<ValueId, Limits> limits_;
};

}  // namespace loopguard::analysis
