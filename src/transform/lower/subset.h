// The plain subset of SPIR-V that SPIRV-Cross is given; docs/back-ends.md lists it. These tests are
// shared by the passes that produce it and by check-subset, which confirms it.
#pragma once

#include <optional>

#include "loopguard/ir/views.h"

namespace loopguard::spirv {

// Whether `inst` is carried, and has this opcode.
bool IsCarriedAs(const Module& module, InstId inst, uint32_t opcode);

// Which instruction of GLSL.std.450 `inst` is carried as, or else GLSLstd450Bad.
uint32_t GlslNumberOf(const Module& module, InstId inst);

// The operations and operands of a plain step. That of a `for` with our counter has under half.
inline constexpr size_t kMaxStep = 128;

// Whether the continuing block is a few operations on scalars and vectors, and then the back edge.
// Such a block fits in the head of a `for`, and costs little if it is printed at each `continue`.
bool HasPlainStep(const Module& module, const LoopView& loop, size_t most = kMaxStep);

// Whether `value` is computed in the root block, from specialisation constants.
bool IsConstantExpression(const Module& module, ValueId value);

// Whether `value` is or points to an array or struct with a bool, or points to a workgroup's bool.
bool HoldsBools(const Module& module, ValueId value);

// Whether `inst` loads or stores all of an array that MSL declares as a C array.
bool MovesNativeArray(const Module& module, InstId inst);

// Whether `inst` stores a vector of three lanes, or a matrix of them, in a buffer.
bool StoresPadding(const Module& module, InstId inst);

// The index by which `inst` chooses, at run time, the lane or column that it stores; or none. A
// buffer does not count, since HLSL addresses it in bytes.
ValueId RunTimePart(const Module& module, InstId inst);

// The type from which the last index of an access to memory chooses.
TypeId WholeOf(const Module& module, const AccessView& access);

}  // namespace loopguard::spirv
