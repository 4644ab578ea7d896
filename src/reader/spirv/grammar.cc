#include "src/reader/spirv/grammar.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <string_view>

namespace loopguard::spirv {
namespace {

// Arguments are spelled with one letter each: `i` an id, `l` a literal word, `s` a string, and a
// capital for an enumeration whose values take parameters. What follows `*` repeats.
struct MaskBit {
  char mask;
  uint32_t bit;
  const char* parameters;
};

#include "spirv_grammar.inc"

// For each of the core's dense opcodes, 1 + its place in kOpcodes, or 0.
constexpr auto kCoreRows = [] {
  std::array<uint16_t, 512> rows = {};
  for (size_t row = 0; row < std::size(kOpcodes) && kOpcodes[row].opcode < rows.size(); ++row) {
    rows[kOpcodes[row].opcode] = static_cast<uint16_t>(row + 1);
  }
  return rows;
}();

class ArgumentScanner {
 public:
  ArgumentScanner(Instruction inst, uint32_t first, WordIndices& id_indices)
      : inst_(inst), at_(first), id_indices_(id_indices) {}

  bool Scan(std::string_view letters) {
    size_t repeat = letters.size();
    for (size_t next = 0; at_ < inst_.size(); ++next) {
      if (next == letters.size()) next = repeat;
      if (next == letters.size()) return false;
      if (letters[next] == '*') repeat = ++next;
      const char letter = letters[next];
      if (!(letter >= 'a' ? ScanPlain(letter) : ScanMask(letter))) return false;
    }
    return true;
  }

 private:
  bool ScanPlain(char letter) {
    if (letter < 'a' || at_ >= inst_.size()) return false;
    if (letter == 'i') id_indices_.push_back(at_);
    // A string ends with the first word whose last byte is 0.
    while (letter == 's' && inst_[at_] >> 24 != 0) ++at_;
    return ++at_ <= inst_.size();
  }

  bool ScanMask(char letter) {
    uint32_t left = inst_[at_++];
    bool is_mask = false;
    for (const MaskBit& row : kMaskBits) {
      is_mask |= row.mask == letter;
      if (row.mask != letter || (left & row.bit) == 0) continue;
      left &= ~row.bit;
      for (const char parameter : std::string_view(row.parameters)) {
        if (!ScanPlain(parameter)) return false;
      }
    }
    return is_mask && left == 0;
  }

  Instruction inst_;
  uint32_t at_;
  WordIndices& id_indices_;
};

}  // namespace

const OpcodeInfo* FindOpcode(uint32_t opcode) {
  if (opcode < kCoreRows.size()) {
    return kCoreRows[opcode] == 0 ? nullptr : &kOpcodes[kCoreRows[opcode] - 1];
  }
  const OpcodeInfo* found =
      std::lower_bound(std::begin(kOpcodes), std::end(kOpcodes), opcode,
                       [](const OpcodeInfo& row, uint32_t wanted) { return row.opcode < wanted; });
  return found != std::end(kOpcodes) && found->opcode == opcode ? found : nullptr;
}

std::string OpcodeName(uint32_t opcode) {
  const OpcodeInfo* info = FindOpcode(opcode);
  return info != nullptr ? info->name : "opcode " + std::to_string(opcode);
}

bool FindIds(Instruction inst, const OpcodeInfo& info, WordIndices& id_indices) {
  id_indices.clear();
  return ArgumentScanner(inst, info.first_argument(), id_indices).Scan(info.arguments);
}

}  // namespace loopguard::spirv
