#include "loopguard/ir/attributes.h"

#include <span>

namespace loopguard {
namespace {

// One table per enumeration, in the order of its values.
// clang-format off
constexpr std::string_view kAddressSpaceNames[] = {
    "function", "private", "workgroup", "uniform", "storage", "handle", "immediate", "__in",
    "__out", "__other", "push_constant", "task_payload", "ray_payload", "incoming_ray_payload"};
constexpr std::string_view kAccessNames[] = {
    "read_write", "read", "write", "atomic"};
constexpr std::string_view kStageNames[] = {
    "", "compute", "vertex", "fragment", "other"};
constexpr std::string_view kBuiltinValueNames[] = {
    "", "clip_distances", "frag_depth", "front_facing", "global_invocation_id",
    "global_invocation_index", "instance_index", "local_invocation_id", "local_invocation_index",
    "num_subgroups", "num_workgroups", "position", "primitive_index", "sample_index",
    "sample_mask", "subgroup_id", "subgroup_invocation_id", "subgroup_size", "vertex_index",
    "workgroup_id", "workgroup_index"};
constexpr std::string_view kDepthModeNames[] = {
    "", "any", "greater", "less"};
constexpr std::string_view kInterpolationNames[] = {
    "", "perspective", "linear", "flat", "per_vertex"};
constexpr std::string_view kSamplingNames[] = {
    "", "center", "centroid", "sample", "first", "either"};
constexpr std::string_view kSeverityNames[] = {
    "off", "info", "warning", "error"};
constexpr std::string_view kTextureKindNames[] = {
    "sampled", "multisampled", "depth", "depth_multisampled", "storage", "external"};
constexpr std::string_view kTextureDimNames[] = {
    "1d", "2d", "2d_array", "3d", "cube", "cube_array"};
constexpr std::string_view kTexelFormatNames[] = {
    "", "bgra8unorm", "r8unorm", "r8snorm", "r8uint", "r8sint", "rg8unorm", "rg8snorm", "rg8uint",
    "rg8sint", "rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint", "r16unorm", "r16snorm",
    "r16uint", "r16sint", "r16float", "rg16unorm", "rg16snorm", "rg16uint", "rg16sint",
    "rg16float", "rgba16unorm", "rgba16snorm", "rgba16uint", "rgba16sint", "rgba16float",
    "r32uint", "r32sint", "r32float", "rg32uint", "rg32sint", "rg32float", "rgba32uint",
    "rgba32sint", "rgba32float", "rgb10a2uint", "rgb10a2unorm", "rg11b10ufloat", "r64uint"};
// clang-format on

template <typename Enum>
std::span<const std::string_view> NamesOf();

}  // namespace

template <typename Enum>
std::string_view Spelling(Enum value) {
  return NamesOf<Enum>()[static_cast<size_t>(value)];
}

template <typename Enum>
std::optional<Enum> FromSpelling(std::string_view spelling) {
  const std::span<const std::string_view> names = NamesOf<Enum>();
  for (size_t at = 0; at < names.size(); ++at) {
    if (names[at] == spelling && !spelling.empty()) return static_cast<Enum>(at);
  }
  return std::nullopt;
}

#define LOOPGUARD_SPELL(Enum)                         \
  namespace {                                         \
  template <>                                         \
  std::span<const std::string_view> NamesOf<Enum>() { \
    return k##Enum##Names;                            \
  }                                                   \
  }                                                   \
  template std::string_view Spelling(Enum);           \
  template std::optional<Enum> FromSpelling(std::string_view);

LOOPGUARD_SPELL(AddressSpace)
LOOPGUARD_SPELL(Access)
LOOPGUARD_SPELL(Stage)
LOOPGUARD_SPELL(BuiltinValue)
LOOPGUARD_SPELL(DepthMode)
LOOPGUARD_SPELL(Interpolation)
LOOPGUARD_SPELL(Sampling)
LOOPGUARD_SPELL(Severity)
LOOPGUARD_SPELL(TextureKind)
LOOPGUARD_SPELL(TextureDim)
LOOPGUARD_SPELL(TexelFormat)

}  // namespace loopguard
