// Where undefined values may flow. It ignores the order of execution, so it is coarse, and serves
// for the values that the lifter does not follow exactly.
#pragma once

#include <cstdint>
#include <optional>

#include "src/analysis/ranges/hazards.h"
#include "src/analysis/structure/outline.h"

namespace loopguard::analysis {

// The hazards that an instruction's constant operands leave: `x / y` has one, and `x / 2` none.
uint8_t HazardsOf(const Module& module, const Guarantees& guarantees, InstId inst);

class Undefined {
 public:
  Undefined(const Outline& outline, const Guarantees& guarantees);

  // False for a WGSL module without an `undef`.
  bool any() const { return any_; }
  // Whether a value may be computed from an undefined one, or a variable may hold one. What comes
  // from something that we do not model counts as undefined, unless it is known not to be.
  bool MayReach(ValueId value);

 private:
  const Outline& outline_;
  const Guarantees& guarantees_;
  const bool any_;
  std::optional<IdMap<ValueId, uint8_t>> reached_;  // Found when first asked for.
};

}  // namespace loopguard::analysis
