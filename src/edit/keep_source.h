// Carries what the passes did to a module over to the WGSL that it was read from.
// docs/wgsl-output.md says what is kept.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"
#include "loopguard/source.h"

namespace loopguard::edit {

// What the additions to a loop are for.
struct LoopComment {
  SourcePosition loop;
  std::string_view first;
  std::string_view again;  // For those that the author's code parts from the first.
};

struct Comments {
  std::vector<LoopComment> loops;
  std::string_view other;  // For any other change.
};

// `changed` is valid, and is what passes with `options` have made of `source`. The result has been
// read again, and is the program that WriteWgsl prints for it.
absl::StatusOr<std::string> KeepSource(const Source& source, const Module& changed,
                                       const PassOptions& options, const Comments& comments);

}  // namespace loopguard::edit
