#include "src/support/line_map.h"

#include <algorithm>

#include "src/support/utf8.h"

namespace loopguard {

size_t LineBreakSize(std::string_view text) {
  if (text.starts_with("\r\n") || text.starts_with("\xC2\x85")) return 2;
  if (text.starts_with("\xE2\x80\xA8") || text.starts_with("\xE2\x80\xA9")) return 3;
  return !text.empty() && text[0] >= '\n' && text[0] <= '\r' ? 1 : 0;
}

LineMap::LineMap(std::string_view text)
    : text_(text.substr(ContentStart(text))), skipped_(ContentStart(text)), checkpoints_(1) {}

LineColumn LineMap::At(size_t offset) {
  offset = std::min(offset - std::min(offset, skipped_), text_.size());
  const size_t index = offset / kStride;
  for (size_t next = checkpoints_.size(); next <= index; ++next) {
    checkpoints_.push_back(Advance(checkpoints_.back(), (next - 1) * kStride, next * kStride));
  }
  return Advance(checkpoints_[index], index * kStride, offset);
}

LineColumn LineMap::Advance(LineColumn position, size_t begin, size_t end) const {
  const std::string_view span = text_.substr(begin, end - begin);

  // Nearly all text is ASCII with LF alone. This loop has no branch, so it is vectorised.
  uint8_t unusual = 0;
  uint16_t breaks = 0;
  for (const char c : span) {
    const auto byte = static_cast<uint8_t>(c);
    unusual |=
        static_cast<uint8_t>((byte & 0x80) | (static_cast<uint8_t>(byte - '\v') < 3 ? 1 : 0));
    breaks += byte == '\n' ? 1 : 0;
  }
  if (unusual == 0) {
    if (breaks == 0) return {position.line, position.column + static_cast<uint32_t>(span.size())};
    return {position.line + breaks, static_cast<uint32_t>(span.size() - span.rfind('\n'))};
  }

  for (size_t at = begin; at < end; ++at) {
    const std::string_view rest = text_.substr(at);
    // CR LF counts at its LF, so a span may end between the two.
    if (IsContinuationByte(rest[0]) || rest.starts_with("\r\n")) continue;
    if (LineBreakSize(rest) != 0) {
      position = {position.line + 1, 1};
    } else {
      ++position.column;
    }
  }
  return position;
}

}  // namespace loopguard
