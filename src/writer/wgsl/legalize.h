// Rewrites the IR that has no direct spelling in WGSL, so that the rest of the writer only prints.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "loopguard/passes.h"
#include "src/writer/wgsl/survey.h"

namespace loopguard::wgsl_writer {

inline constexpr PassInfo kLegalizePass = {"legalize-wgsl", "", "rewrite what WGSL cannot spell"};

struct Legalized {
  // Null if the module can be written as it is, as most that were read from WGSL can.
  std::unique_ptr<Module> rewritten;
  // The builtins' result structs that the text has to name, and so declares a likeness of.
  std::vector<TypeId> builtin_structs;
};

// Whether `op` is refused wherever it stands.
constexpr bool HasNoSpelling(Op op) {
  return op == Op::kForwardProgress || op == Op::kTerminate || Has(op, kForeign);
}

// The pass. What cannot be rewritten is refused.
absl::Status Legalize(Module& module);

// Has the runner run the pass on a copy, if it would change anything. So a module that needs no
// rewriting pays for no copy, no validation and no second survey.
absl::StatusOr<Legalized> LegalizeIfNeeded(const Module& module, const Survey& survey,
                                           const PassOptions& options);

// Turns a function's block parameters, and its results but those of `&&` and `||`, into variables.
void LowerBlockValues(Module& module);

}  // namespace loopguard::wgsl_writer
