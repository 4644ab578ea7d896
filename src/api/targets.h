// A target is a named list of passes, which makes a module into one that a writer takes.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/formats.h"
#include "loopguard/passes.h"
#include "src/ir/core/allowance.h"

namespace loopguard {

// What a module is being prepared for.
struct Destination {
  Language language;
  const WriteOptions& options;
  Allowance allowance;
  const PassOptions& passes;
};

// The passes of this build's writers, which ListPasses leaves out.
std::vector<PassInfo> ListTargetPasses();

// ParsePasses, with those too.
absl::StatusOr<std::vector<PassSpec>> ParseAnyPasses(std::string_view list);

// Runs the passes of the target for `to.language` on a valid module.
absl::Status RunTarget(Module& module, const Destination& to);

// `passes`, ready for RunPasses on `module`, though they may name those of ListTargetPasses. A
// lowering pass relies on the ones before it in its target's list, so they are added.
absl::StatusOr<std::vector<PassSpec>> WithTargetPasses(std::vector<PassSpec> passes,
                                                       const Module& module, const Destination& to);

}  // namespace loopguard
