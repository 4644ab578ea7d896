// What SPIRV-Headers' grammar says about each opcode. The build generates the tables.
#pragma once

#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "src/spirv/words.h"

namespace loopguard::spirv {

enum class Category : uint8_t {
  kType,
  kDeclaration,   // Anything else that belongs outside functions.
  kPure,          // Computes its result from its operands.
  kEffect,        // May touch memory, or depend on other invocations.
  kUnclassified,  // A vendor's own. The grammar gives its operands, but no hint of its effects.
};

struct OpcodeInfo {
  // The first word after the result type and id.
  uint32_t first_argument() const { return 1 + has_type + has_result; }

  uint16_t opcode;
  Category category;
  uint8_t has_type;
  uint8_t has_result;
  uint8_t least_words;
  const char* name;
  const char* arguments;
};

// Null for an opcode that is newer than the headers.
const OpcodeInfo* FindOpcode(uint32_t opcode);
// Such as "OpLoad", or "opcode 9999".
std::string OpcodeName(uint32_t opcode);

using WordIndices = absl::InlinedVector<uint32_t, 16>;

// Sets `id_indices` to the indices of the words that are ids, after the result. False if the
// grammar does not account for every word, as when a mask has a bit that is newer than the headers.
bool FindIds(Instruction inst, const OpcodeInfo& info, WordIndices& id_indices);

}  // namespace loopguard::spirv
