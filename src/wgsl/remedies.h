// The single operations that naga gets wrong, for a consumer with `Lapses::edge_cases`. This finds
// them, and the writer spells each out. docs/wgpu.md lists the faults.
#pragma once

#include <cstdint>
#include <vector>

#include "loopguard/ir/module.h"

namespace loopguard {

// What a remedy leaves may need another, but never the same one again.
enum class Remedy : uint8_t {
  kMaskCount,     // `a << (b & 31u)`, and `>>`; `& 63u` for 64 bits.
  kMaskLane,      // `v[i & 1] = x`, if `v` may be a column of two floats.
  kRaiseDivisor,  // `a / max(b, 1u)`, and `%`, if unsigned.
  kMinOfMax,      // `min(max(a, low), high)` for `clamp`.
  kOperand,       // `a` for an unsigned `abs`.
  kCountZeros,    // `31u - countLeadingZeros(a)` for an unsigned `firstLeadingBit`.
  kWidenFirst,    // `i64(u64(a))` for `i64(a)` of a `u32`, whose top bit SPIR-V would copy.
  // `i64(u64(a) * u64(b))` for `a * b`, where naga would leave an overflow undefined.
  kUnsigned,
  // `let v = pack4xU8(a);`. In place, naga's expansion may lack its parentheses, type or precision.
  kNameResult,
  // `f(In(p.groups, p.id))` for `f(p)`. HLSL has `num_workgroups` only where `p.groups` is read.
  kCopyInput,
  // A flag for each `continue` in a `switch` of the function, if one leaves two at once. GLSL and
  // lavapipe may lose such a one. The instruction is the inner `switch`.
  kHoistContinues,
  // `var held = v;` and `held.x` for `v.x`, so that naga cannot take the operation for a constant.
  // It folds a choice among constants in a module with overrides, and loses the reads around it.
  // In any module it miscounts the lanes of `vec4f(v, 1.0)`, if `v` stands for a named constant.
  kHoldOperand,
};

// Whether `value` is a parameter that kCopyInput is for.
bool HoldsGroupCount(const Module& module, ValueId value);

struct FragileOperation {
  InstId inst;
  Remedy remedy;
};

// Those of all functions. A module without a loop has no proof to keep, so it has none, unless our
// printing of a constant in place may have made one for kHoldOperand.
std::vector<FragileOperation> FindFragileOperations(const Module& module);

}  // namespace loopguard
