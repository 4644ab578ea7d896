#include "src/reader/spirv/defined.h"

#include <algorithm>
#include <span>

#include "spirv/unified1/GLSL.std.450.h"

namespace loopguard::spirv {
namespace {

// The numbers from `first` to `last`. SPIR-V numbers related instructions in a row.
struct Run {
  uint32_t first;
  uint32_t last = first;
};

// Among those left out are divisions, shifts, bit fields, conversions of floats to integers,
// run-time lanes and reads of another invocation's value, which are undefined for some operands.
constexpr Run kOnValues[] = {
    {SpvOpConstantTrue, SpvOpConstantNull},
    {SpvOpSpecConstantTrue, SpvOpSpecConstantComposite},
    {SpvOpArrayLength},
    {SpvOpVectorShuffle, SpvOpTranspose},
    {SpvOpSampledImage, SpvOpImageQuerySamples},
    {SpvOpConvertSToF, SpvOpQuantizeToF16},
    {SpvOpBitcast, SpvOpFMul},
    {SpvOpVectorTimesScalar, SpvOpSMulExtended},
    {SpvOpAny, SpvOpFUnordGreaterThanEqual},
    {SpvOpBitwiseOr, SpvOpNot},
    {SpvOpBitReverse, SpvOpBitCount},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformAllEqual},
    {SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformBallot},
    {SpvOpGroupNonUniformBallotBitCount},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor},
    {SpvOpCopyLogical},
};

constexpr Run kOfGlsl[] = {
    {GLSLstd450Round, GLSLstd450Tan},         {GLSLstd450UMin, GLSLstd450SMin},
    {GLSLstd450UMax, GLSLstd450SMax},         {GLSLstd450UnpackSnorm2x16, GLSLstd450Cross},
    {GLSLstd450FindILsb, GLSLstd450FindUMsb},
};

constexpr Run kOnMemory[] = {{SpvOpLoad, SpvOpStore}, {SpvOpAtomicLoad, SpvOpAtomicXor}};

bool IsAmong(std::span<const Run> runs, uint32_t number) {
  return std::any_of(runs.begin(), runs.end(),
                     [&](const Run& run) { return run.first <= number && number <= run.last; });
}

}  // namespace

bool KeepsValuesDefined(uint32_t opcode, WordSpan arguments) {
  if (opcode == SpvOpSpecConstantOp && !arguments.empty()) {
    opcode = arguments[0];
    arguments = arguments.subspan(1);
  }
  constexpr uint32_t kUndefinedLane = 0xffffffff;
  const bool has_undefined_lane =
      opcode == SpvOpVectorShuffle &&
      std::find(arguments.begin(), arguments.end(), kUndefinedLane) != arguments.end();
  return IsAmong(kOnValues, opcode) && !has_undefined_lane;
}

bool GlslKeepsValuesDefined(uint32_t number) { return IsAmong(kOfGlsl, number); }

bool KeepsMemoryDefined(uint32_t opcode) { return IsAmong(kOnMemory, opcode); }

}  // namespace loopguard::spirv
