#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/evaluator.h"

namespace loopguard::wgsl {

// What a list of attributes stands before.
enum class Site : uint8_t {
  kResource,
  kOtherVariable,
  kOverride,
  kMember,
  kFunction,
  kStageInterface,  // A parameter or the result of an entry point.
  kSignature,       // The same of another function.
  kStatement,
};

struct AttributeValues {
  Attributes interface;
  std::optional<uint32_t> align;
  std::optional<uint32_t> size;
  Stage stage = Stage::kNone;
  bool must_use = false;
  std::array<ValueId, 3> workgroup_size = {};
  ValueId subgroup_size = {};
  std::vector<DiagnosticFilter> filters;
  std::vector<UnknownName> unknown;  // A function's.
};

// Checks that each attribute is known, fits the site, appears once and has good arguments.
bool ReadAttributeList(Context& c, Evaluator& evaluator, Range attributes, Site site,
                       AttributeValues& values);

inline bool ReadAttributes(Context& c, Evaluator& evaluator, Range attributes, Site site,
                           AttributeValues& values) {
  return attributes.empty() || ReadAttributeList(c, evaluator, attributes, site, values);
}

}  // namespace loopguard::wgsl
