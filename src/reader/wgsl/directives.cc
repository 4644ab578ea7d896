#include "src/reader/wgsl/directives.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/wgpu_names.h"

namespace loopguard::wgsl {
namespace {

// In the order of Extension.
constexpr std::string_view kExtensions[] = {
    "f16",
    "clip_distances",
    "dual_source_blending",
    "subgroups",
    "primitive_index",
    "subgroup_size_control",
    "atomic_vec2u_min_max",
};

// All are available whether or not a shader requires them.
constexpr std::string_view kLanguageFeatures[] = {
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
};

void AddOnce(std::vector<std::string>& names, std::string_view name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.emplace_back(name);
}

}  // namespace

std::string_view ExtensionName(Extension extension) {
  return kExtensions[static_cast<size_t>(extension)];
}

bool ReadDirectives(Context& c) {
  Directives& directives = c.module.directives();
  for (const Name name : c.syntax.enables) {
    const auto* found = std::find(std::begin(kExtensions), std::end(kExtensions), c.Text(name));
    if (found != std::end(kExtensions)) {
      c.extensions.Add(static_cast<Extension>(found - std::begin(kExtensions)));
    } else if (!c.consumer.has_wgpu_wgsl || !IsWgpuExtension(c.Text(name))) {
      return c.Fail(name.offset, "unknown extension '{}'", c.Text(name));
    }
    AddOnce(directives.enables, c.Text(name));
  }
  if (c.consumer.has_wgpu_wgsl) {
    c.extensions.Add(Extension::kSubgroups);
    c.extensions.Add(Extension::kPrimitiveIndex);
  }
  if (c.extensions.Has(Extension::kSubgroupSizeControl)) c.extensions.Add(Extension::kSubgroups);
  for (const Name name : c.syntax.requirements) {
    if (std::count(std::begin(kLanguageFeatures), std::end(kLanguageFeatures), c.Text(name)) == 0) {
      return c.Fail(name.offset, "unknown language feature '{}'", c.Text(name));
    }
    AddOnce(directives.requirements, c.Text(name));
  }
  return ReadFilters(c, c.syntax.diagnostics, /*may_repeat=*/true, directives.filters);
}

bool ReadFilters(Context& c, Range attributes, bool may_repeat,
                 std::vector<DiagnosticFilter>& filters) {
  absl::flat_hash_map<std::string, Severity> seen;
  for (const Attribute& attribute : c.syntax.Attributes(attributes)) {
    if (c.Text(attribute.name) != "diagnostic") continue;
    const std::span<const Node> words = c.syntax.Nodes(attribute.arguments);
    const std::optional<Severity> severity = FromSpelling<Severity>(c.Text(words[0].payload));
    if (!severity) {
      return c.Fail(words[0].offset, "unknown severity '{}'", c.Text(words[0].payload));
    }
    std::string rule(c.Text(words[1].payload));
    if (words.size() == 3) rule = fmt::format("{}.{}", rule, c.Text(words[2].payload));
    const auto [earlier, is_new] = seen.try_emplace(rule, *severity);
    if (is_new) {
      filters.push_back({*severity, rule});
    } else if (!may_repeat || earlier->second != *severity) {
      return c.Fail(words[1].offset, "'{}' already has a diagnostic filter here", rule);
    }
  }
  return true;
}

}  // namespace loopguard::wgsl
