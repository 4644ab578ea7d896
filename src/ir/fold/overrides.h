// Gives overrides their values, as creating a pipeline does.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "loopguard/ir/module.h"

namespace loopguard {

struct FixedOverride {
  InstId declaration;
  ValueId value;  // A constant of its type.
};

enum class UnsetOverrides : uint8_t {
  kStay,
  kTakeDefaults,  // It is an error to use one that has no default.
};

// Replaces the uses of overrides by their values, and evaluates the expressions, workgroup sizes
// and array counts that depend on them. A declaration stays, with its value as its default.
//
// A module-scope expression that WGSL calls an error is one here, if its value is needed. Inside a
// function it stays an instruction, and has its run-time meaning. After an error the module may be
// invalid.
absl::Status FixOverrides(Module& module, std::span<const FixedOverride> values,
                          UnsetOverrides unset);

}  // namespace loopguard
