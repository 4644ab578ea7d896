// What the writer can tell about its own text, for a caller that compares two printings of a
// module.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loopguard/ir/module.h"

namespace loopguard::wgsl_writer {

// The start of a statement or of a loop's test, or the brace of a block.
struct Mark {
  uint32_t offset;
  InstId inst;              // For a block, its control instruction.
  BlockId block;            // None but for a block.
  SourcePosition position;  // Of `inst`.
  bool is_loop_body;
};

using Marks = std::vector<Mark>;  // In order.

// In marked text a local's name depends on no other: value 12, whose name is `i`, is `_012_i`.
struct NumberedName {
  static std::optional<NumberedName> Parse(std::string_view word) {
    if (!word.starts_with("_0")) return std::nullopt;
    const char* const end = word.data() + word.size();
    uint32_t index = 0;
    const auto [rest, error] = std::from_chars(word.data() + 2, end, index);
    if (error != std::errc() || rest == end || *rest != '_') return std::nullopt;
    return NumberedName{ValueId(index), {rest + 1, end}};
  }
  std::string Text() const { return "_0" + std::to_string(value.index) + "_" + std::string(name); }

  ValueId value;
  std::string_view name;
};

}  // namespace loopguard::wgsl_writer
