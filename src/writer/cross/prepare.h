// Makes the SPIR-V that SPIRV-Cross prints as MSL or HLSL with the same meaning.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/ir/module.h"
#include "src/writer/spirv/lower/lower.h"

namespace loopguard::cross {

// Lowers `module` as far as it needs, runs the passes below, and writes it in the host's byte
// order.
absl::StatusOr<std::vector<uint32_t>> PrepareSpirv(Module& module, const LowerOptions& options);

// Computes in unsigned integers whatever could overflow, which is undefined for signed ones in C++
// and so in MSL, and in DXC.
void MakeArithmeticWrap(Module& module);

// Turns each `continue` inside a `switch` into an exit from it and a `continue` after it. FXC
// refuses the former, and SPIRV-Cross prints a switch of one case as a `do` loop, which would catch
// it.
void HoistContinuesFromSwitches(Module& module);

// Copies to a variable each read of memory that SPIRV-Cross would move past a write, or repeat.
void PinReads(Module& module);

// The loops of a WGSL module that are worth an `[unroll]`, and safe to give one.
std::vector<InstId> FindShortLoops(const Module& module);
// Gives them the hint, once the module is lowered.
void AskForUnrolling(Module& module, std::span<const InstId> loops);

}  // namespace loopguard::cross
