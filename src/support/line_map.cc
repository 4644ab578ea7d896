#include "src/support/line_map.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "src/support/byte_vector.h"
#include "src/support/utf8.h"

namespace loopguard {

size_t LineBreakSize(std::string_view text) {
  if (text.starts_with("\r\n") || text.starts_with("\xC2\x85")) return 2;
  if (text.starts_with("\xE2\x80\xA8") || text.starts_with("\xE2\x80\xA9")) return 3;
  return !text.empty() && text[0] >= '\n' && text[0] <= '\r' ? 1 : 0;
}

LineMap::LineMap(std::string_view text) : size_(text.size()) {
  runs_.reserve((text.size() / 24) + 4);
  auto at = static_cast<uint32_t>(ContentStart(text));
  const auto vectors_end =
      static_cast<uint32_t>(text.size() - ((text.size() - at) % sizeof(ByteVector)));
  runs_.push_back({at, {}});
  for (; at != vectors_end; at += sizeof(ByteVector)) {
    for (uint32_t mask = LaneMask(LoadBytes(&text[at]) <= '\r'); mask != 0; mask &= mask - 1) {
      const uint32_t offset = at + std::countr_zero(mask);
      if (text[offset] == '\n') {
        runs_.push_back({offset + 1, {runs_.back().start.line + 1, 1}});
      } else if (text[offset] != '\t') {
        AddUnusual(text, offset);
      }
    }
  }
  for (; at < text.size(); ++at) {
    if (static_cast<signed char>(text[at]) <= '\r') AddUnusual(text, at);
  }
  runs_.push_back({UINT32_MAX, {}});
}

void LineMap::AddUnusual(std::string_view text, uint32_t offset) {
  const Run last = runs_.back();
  const std::string_view rest = text.substr(offset);
  // The rest of a line break is already in the last run, and CR LF counts at its LF.
  if (offset < last.offset || rest.starts_with("\r\n")) return;
  if (const auto size = static_cast<uint32_t>(LineBreakSize(rest)); size != 0) {
    runs_.push_back({offset + size, {last.start.line + 1, 1}});
  } else if (IsContinuationByte(rest[0])) {
    runs_.push_back({offset + 1, {last.start.line, last.start.column + offset - last.offset}});
  }
}

LineColumn LineMap::At(size_t offset) {
  constexpr size_t kNearby = 8;
  offset = std::clamp<size_t>(offset, runs_.front().offset, size_);
  const Run* run = &runs_[latest_];
  for (size_t steps = 0; steps < kNearby && run[1].offset <= offset; ++steps) ++run;
  if (offset < run->offset || run[1].offset <= offset) {
    const auto starts_by = [offset](const Run& other) { return other.offset <= offset; };
    run = &*std::partition_point(runs_.begin(), runs_.end(), starts_by) - 1;
  }
  latest_ = static_cast<size_t>(run - runs_.data());
  return {run->start.line, run->start.column + static_cast<uint32_t>(offset - run->offset)};
}

size_t LineMap::OffsetOf(LineColumn position) const {
  const auto starts_by = [position](const Run& run) {
    return std::pair(run.start.line, run.start.column) <= std::pair(position.line, position.column);
  };
  const Run& run = *(std::partition_point(runs_.begin() + 1, runs_.end() - 1, starts_by) - 1);
  if (run.start.line != position.line) return size_;
  return std::min<size_t>(run.offset + (position.column - run.start.column), size_);
}

}  // namespace loopguard
