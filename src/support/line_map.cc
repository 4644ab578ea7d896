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

size_t LineSize(std::string_view text) {
  size_t size = 0;
  while (size < text.size() && LineBreakSize(text.substr(size)) == 0) ++size;
  return size;
}

LineMap::Builder::Builder(std::string_view text) : text_(text) {
  runs_.reserve((text.size() / 24) + 4);
  runs_.push_back({static_cast<uint32_t>(ContentStart(text)), {}});
}

void LineMap::Builder::Scan(size_t begin, size_t end) {
  auto at = static_cast<uint32_t>(begin);
  for (; end - at >= sizeof(ByteVector); at += sizeof(ByteVector)) {
    for (uint32_t mask = LaneMask(LoadBytes(&text_[at]) <= '\r'); mask != 0; mask &= mask - 1) {
      const uint32_t offset = at + std::countr_zero(mask);
      if (text_[offset] == '\n') {
        AddLineFeed(offset);
      } else if (text_[offset] != '\t') {
        AddUnusual(offset);
      }
    }
  }
  for (; at < end; ++at) {
    if (static_cast<signed char>(text_[at]) <= '\r') AddUnusual(at);
  }
}

void LineMap::Builder::AddUnusual(uint32_t offset) {
  const Run last = runs_.back();
  const std::string_view rest = text_.substr(offset);
  // The rest of a line break is already in the last run, and CR LF counts at its LF.
  if (offset < last.offset || rest.starts_with("\r\n")) return;
  if (const auto size = static_cast<uint32_t>(LineBreakSize(rest)); size != 0) {
    runs_.push_back({offset + size, {last.start.line + 1, 1}});
  } else if (IsContinuationByte(rest[0])) {
    runs_.push_back({offset + 1, {last.start.line, last.start.column + offset - last.offset}});
  }
}

LineMap::LineMap(std::string_view text)
    : LineMap([text] {
        Builder builder(text);
        builder.Scan(ContentStart(text), text.size());
        return builder;
      }()) {}

LineMap::LineMap(Builder builder) : runs_(std::move(builder.runs_)), size_(builder.text_.size()) {
  runs_.push_back({UINT32_MAX, {}});
}

LineColumn LineMap::Search(size_t offset) {
  offset = std::clamp<size_t>(offset, runs_.front().offset, size_);
  const auto starts_by = [offset](const Run& other) { return other.offset <= offset; };
  const Run* run = &*std::partition_point(runs_.begin(), runs_.end(), starts_by) - 1;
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
