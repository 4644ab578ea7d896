// Options::keep_source.
#pragma once

#include <span>
#include <string>

#include "loopguard/loopguard.h"

namespace loopguard {

// kFailedPrecondition, with the cause, if the other options rule it out.
absl::Status CheckKeepSource(const Options& options);

// `source` with the changes that made `hardened` of it, each with a comment. `loops` is its report.
absl::StatusOr<std::string> EditedOutput(const Source& source, const Module& hardened,
                                         std::span<const LoopReport> loops,
                                         const PassOptions& options);

}  // namespace loopguard
