// The rule that places resources in MSL's and HLSL's tables.
#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "loopguard/formats.h"

namespace loopguard::cross {

// Sorts `resources` by group and binding, and gives each its slot and space in `language`. A place
// in `chosen` overrides the rule. Two resources in one slot, or one past a table's end, is an
// error.
absl::Status PlaceResources(Language language, std::span<const Binding> chosen,
                            std::vector<Resource>& resources);

}  // namespace loopguard::cross
