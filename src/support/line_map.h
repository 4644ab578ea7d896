#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace loopguard {

// Both count from 1. A column is a Unicode code point, and a byte-order mark takes none.
struct LineColumn {
  uint32_t line = 1;
  uint32_t column = 1;
};

// The size of the line break that `text` starts with, or 0. The line breaks are WGSL's: LF, VT, FF,
// CR, CR LF, U+0085, U+2028 and U+2029.
size_t LineBreakSize(std::string_view text);

// Turns byte offsets into lines and columns. It reads no further than it is asked about, and
// queries in any order take amortised constant time, however long the lines are.
class LineMap {
 public:
  explicit LineMap(std::string_view text);

  // An offset past the end stands for the end.
  LineColumn At(size_t offset);

 private:
  static constexpr size_t kStride = 256;

  // The position of `end`, given that of `begin`.
  LineColumn Advance(LineColumn position, size_t begin, size_t end) const;

  std::string_view text_;  // Without the byte-order mark.
  size_t skipped_;
  std::vector<LineColumn> checkpoints_;  // The position of each multiple of kStride.
};

}  // namespace loopguard
