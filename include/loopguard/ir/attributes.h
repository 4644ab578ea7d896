// The enumerations and attributes of a shader's interface, with their WGSL spellings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace loopguard {

// clang-format off
enum class AddressSpace : uint8_t {
  kFunction, kPrivate, kWorkgroup, kUniform, kStorage, kHandle, kImmediate,
  kIn, kOut,  // SPIR-V only.
  kOther,     // Any further address space or storage class. It counts as shared.
  kPushConstant, kTaskPayload, kRayPayload, kIncomingRayPayload,  // wgpu only.
};
enum class Access : uint8_t { kReadWrite, kRead, kWrite, kAtomic /* wgpu's textures only. */ };
enum class Stage : uint8_t { kNone, kCompute, kVertex, kFragment, kOther };
enum class BuiltinValue : uint8_t {
  kNone, kClipDistances, kFragDepth, kFrontFacing, kGlobalInvocationId, kGlobalInvocationIndex,
  kInstanceIndex, kLocalInvocationId, kLocalInvocationIndex, kNumSubgroups, kNumWorkgroups,
  kPosition, kPrimitiveIndex, kSampleIndex, kSampleMask, kSubgroupId, kSubgroupInvocationId,
  kSubgroupSize, kVertexIndex, kWorkgroupId, kWorkgroupIndex,
};
enum class DepthMode : uint8_t { kNone, kAny, kGreater, kLess };
enum class Interpolation : uint8_t { kNone, kPerspective, kLinear, kFlat, kPerVertex };
enum class Sampling : uint8_t { kNone, kCenter, kCentroid, kSample, kFirst, kEither };
enum class Severity : uint8_t { kOff, kInfo, kWarning, kError };
enum class TextureKind : uint8_t {
  kSampled, kMultisampled, kDepth, kDepthMultisampled, kStorage, kExternal,
};
enum class TextureDim : uint8_t { k1d, k2d, k2dArray, k3d, kCube, kCubeArray };
enum class TexelFormat : uint8_t {
  kNone, kBgra8Unorm,
  kR8Unorm, kR8Snorm, kR8Uint, kR8Sint, kRg8Unorm, kRg8Snorm, kRg8Uint, kRg8Sint,
  kRgba8Unorm, kRgba8Snorm, kRgba8Uint, kRgba8Sint,
  kR16Unorm, kR16Snorm, kR16Uint, kR16Sint, kR16Float,
  kRg16Unorm, kRg16Snorm, kRg16Uint, kRg16Sint, kRg16Float,
  kRgba16Unorm, kRgba16Snorm, kRgba16Uint, kRgba16Sint, kRgba16Float,
  kR32Uint, kR32Sint, kR32Float, kRg32Uint, kRg32Sint, kRg32Float,
  kRgba32Uint, kRgba32Sint, kRgba32Float, kRgb10A2Uint, kRgb10A2Unorm, kRg11B10Ufloat,
  kR64Uint,
};
// clang-format on

// The spelling of a value of one of the enumerations above; empty for kNone.
template <typename Enum>
std::string_view Spelling(Enum value);

// The value with this spelling, if there is one.
template <typename Enum>
std::optional<Enum> FromSpelling(std::string_view spelling);

// What may be written on a variable, an override, a parameter, a return type or a struct member.
struct Attributes {
  bool operator==(const Attributes&) const = default;

  std::optional<uint32_t> group;
  std::optional<uint32_t> binding;
  std::optional<uint32_t> location;
  std::optional<uint32_t> blend_src;
  std::optional<uint32_t> id;  // An override's, only where the author gave one.
  BuiltinValue builtin = BuiltinValue::kNone;
  DepthMode depth_mode = DepthMode::kNone;
  Interpolation interpolation = Interpolation::kNone;
  Sampling sampling = Sampling::kNone;
  bool invariant = false;
  // Those that we do not know, as WGSL spells them: "@color(0)". Proofs ignore them.
  std::string unknown = {};
};

// `diagnostic(severity, rule)`.
struct DiagnosticFilter {
  bool operator==(const DiagnosticFilter&) const = default;

  Severity severity = Severity::kOff;
  std::string rule;
};

// Lines and columns count from 1; both are 0 where the input has no positions.
struct SourcePosition {
  bool operator==(const SourcePosition&) const = default;

  uint32_t line = 0;
  uint32_t column = 0;
};

}  // namespace loopguard
