// Decides which function variables can become values, and where their values meet.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"

namespace loopguard::transform {

struct Merge {
  // The variables that are written in a control instruction and outlive one of its blocks.
  std::vector<ValueId> variables;
  // For a loop: the written variables of its body's own, which the continuing block may see.
  std::vector<ValueId> body_variables;
  bool continues_early = false;  // Some `continue` is not the body's terminator.
};

struct PromotionPlan {
  // For a promoted variable, and each pointer into one: that variable.
  IdMap<ValueId, ValueId> variable_of;
  absl::flat_hash_map<InstId, Merge> merges;  // By control instruction.
};

PromotionPlan PlanPromotion(const Module& module);

// The indices that a load, a store, an `access` or a `let` adds to the path of its pointer.
Values PathIndices(const Module& module, InstId inst);

}  // namespace loopguard::transform
