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

// Turns byte offsets into lines and columns. A query a little after the last takes constant time,
// and any other takes logarithmic time, however long the lines are.
class LineMap {
 public:
  // `text` is shorter than 4 GiB.
  explicit LineMap(std::string_view text);

  // An offset past the end stands for the end.
  LineColumn At(size_t offset);
  // The inverse of At. A position past the end gives the size of the text.
  size_t OffsetOf(LineColumn position) const;

 private:
  // From `offset` up to the next run, each byte is one column of one line.
  struct Run {
    uint32_t offset;
    LineColumn start;
  };

  // Takes a byte that is a control character or is past ASCII.
  void AddUnusual(std::string_view text, uint32_t offset);

  std::vector<Run> runs_;  // The last starts past the end.
  size_t size_;
  size_t latest_ = 0;  // The run of the last query.
};

}  // namespace loopguard
