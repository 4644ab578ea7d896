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
// The size of the first line of `text`, without its line break.
size_t LineSize(std::string_view text);

// Turns byte offsets into lines and columns. A query a little after the last takes constant time,
// and any other takes logarithmic time, however long the lines are.
class LineMap {
  // From `offset` up to the next run, each byte is one column of one line.
  struct Run {
    uint32_t offset;
    LineColumn start;
  };

 public:
  // For a caller that goes through the text anyway. It reports, in order, each line feed and each
  // stretch that may hold another line break or a byte past ASCII.
  class Builder {
   public:
    // `text` is shorter than 4 GiB.
    explicit Builder(std::string_view text);

    [[gnu::always_inline]] void AddLineFeed(size_t offset) {
      const Run run = {static_cast<uint32_t>(offset + 1), {runs_.back().start.line + 1, 1}};
      runs_.push_back(run);
    }
    void Scan(size_t begin, size_t end);

   private:
    friend LineMap;
    // Takes a byte that is a control character or is past ASCII.
    void AddUnusual(uint32_t offset);

    std::string_view text_;
    std::vector<Run> runs_;
  };

  explicit LineMap(std::string_view text);
  explicit LineMap(Builder builder);

  // An offset past the end stands for the end.
  [[gnu::always_inline]] LineColumn At(size_t offset) {
    const Run* run = &runs_[latest_];
    if (offset > size_ || offset < run->offset) return Search(offset);
    size_t steps = 0;
    for (; run[1].offset <= offset; ++run) {
      if (++steps > kNearby) return Search(offset);
    }
    latest_ += steps;
    return {run->start.line, run->start.column + static_cast<uint32_t>(offset - run->offset)};
  }
  // The inverse of At. A position past the end gives the size of the text.
  size_t OffsetOf(LineColumn position) const;

 private:
  static constexpr size_t kNearby = 8;

  LineColumn Search(size_t offset);

  std::vector<Run> runs_;  // The last starts past the end.
  size_t size_;
  size_t latest_ = 0;  // The run of the last query.
};

}  // namespace loopguard
