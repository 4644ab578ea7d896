// SPIRV-Cross prints most of what it lacks in one language as it would in GLSL, or leaves it out,
// and reports nothing. So what the IR only carries has to be on a list of what it prints truly.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "src/spirv/words.h"
#include "src/transform/lower/passes.h"

namespace loopguard::cross {

// Names the first instruction, type or decoration of an entry point that is not on the lists.
// `binary` is valid, and `used` holds the ids of the global variables that the entry point uses.
absl::Status CheckVocabulary(spirv::WordSpan binary, spirv::SpirvConsumer consumer,
                             uint32_t entry_point, absl::flat_hash_set<uint32_t> used);

// Looks for the placeholders that SPIRV-Cross prints for what it has no spelling of.
absl::Status CheckComplete(std::string_view text, spirv::SpirvConsumer consumer);

}  // namespace loopguard::cross
