// The steps from the WGSL dialect to the SPIR-V dialect, in the order in which they run. Each may
// rely on those before it.
#pragma once

#include "absl/status/status.h"
#include "loopguard/ir/module.h"
#include "src/writer/spirv/lower/lower.h"

namespace loopguard::spirv {

// Empties the functions, and removes the variables, that the chosen entry points do not reach.
absl::Status SelectEntryPoints(Module& module, const LowerOptions& options);
// Replaces overrides, and the expressions made of them, by constants.
absl::Status ResolveOverrides(Module& module, const LowerOptions& options);
// Refuses, by name, what the target cannot express.
absl::Status CheckFeatures(Module& module, const LowerOptions& options);
// Removes `let` and `phony`, which mean something only in WGSL's text.
absl::Status RemoveLets(Module& module, const LowerOptions& options);
// Makes each index of an array, matrix or vector a u32 that is in bounds.
absl::Status ClampIndices(Module& module, const LowerOptions& options);
// Gives a defined result to each shuffle and broadcast whose lane is past the end of the subgroup.
absl::Status BoundLanes(Module& module, const LowerOptions& options);
// Leaves only pointers to whole function variables as arguments, and no textures or samplers.
absl::Status SpecializePointerParams(Module& module, const LowerOptions& options);
// Gives function and private variables an initializer, and clears workgroup memory on entry.
absl::Status ZeroVariables(Module& module, const LowerOptions& options);
// Turns the parameters and results of entry points into input and output variables.
absl::Status LowerStageInterface(Module& module, const LowerOptions& options);
// Copies arrays and structs to and from buffers one scalar, vector or matrix at a time.
absl::Status SplitBufferCopies(Module& module, const LowerOptions& options);
// Reads a uniform buffer whose layout the target cannot declare as an array of vec4<u32>.
absl::Status FlattenUniforms(Module& module, const LowerOptions& options);
// Makes each buffer a struct that nothing else uses, and lowers arrayLength.
absl::Status WrapBuffers(Module& module, const LowerOptions& options);
// Leaves only constant indices on array and matrix values.
absl::Status SpillIndexedValues(Module& module, const LowerOptions& options);
// For HLSL, spells out the builtins that it lacks.
absl::Status LowerHlslBuiltins(Module& module, const LowerOptions& options);
// Lowers the texture builtins, with their bounds checks.
absl::Status LowerTextures(Module& module, const LowerOptions& options);
// Lowers atomics, barriers, subgroup operations, derivatives and `discard`.
absl::Status LowerCollectives(Module& module, const LowerOptions& options);
// Lowers the numeric builtins.
absl::Status LowerMath(Module& module, const LowerOptions& options);
// Gives operators operands of one shape, and clamps a float that is converted to an integer.
absl::Status LowerOperators(Module& module, const LowerOptions& options);
// Defines division and shifts on every operand. It also takes a module that was read as SPIR-V.
absl::Status DefineIntegers(Module& module, const LowerOptions& options);
// Gives the module the SpirvContext that declares its types, variables and entry points.
absl::Status DeclareModule(Module& module, const LowerOptions& options);

// Empties the functions, and removes the variables, that no entry point reaches.
void RemoveDeadCode(Module& module);

// Whether the host lays out variables of this address space.
constexpr bool IsBufferSpace(AddressSpace space) {
  return space == AddressSpace::kUniform || space == AddressSpace::kStorage ||
         space == AddressSpace::kImmediate;
}

}  // namespace loopguard::spirv
