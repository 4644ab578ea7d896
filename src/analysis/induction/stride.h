// What is found out about a value that each trip moves in the same way.
#pragma once

#include <optional>

#include "loopguard/analysis.h"
#include "src/analysis/ranges/closed_form.h"
#include "src/analysis/terms/terms.h"

namespace loopguard::analysis {

// first, first + step, first + 2 * step, ..., with wraparound.
struct Stride {
  TermId first;
  TermId step;
  TermId counter = {};  // A phi that it follows from; none if it is fixed.
};

// A comparison in which only one side moves.
struct MovingComparison {
  Comparison comparison;
  Stride value;
  TermId bound;
};

// For `i <= n; i++`, `ends` is `n < 4294967295u`.
struct EndTest {
  TermId ends;  // True exactly when the comparison fails on some trip.
  Rule rule;    // kStride or kOrbit.
  TermId counter;
  std::optional<MovingComparison> moving = {};  // Of a stride that may wrap.
};

}  // namespace loopguard::analysis
