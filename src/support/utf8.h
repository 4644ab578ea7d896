#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace loopguard {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct CodePoint {
  char32_t value = 0;
  uint32_t size = 0;  // In bytes. 0 if the bytes are not well-formed UTF-8.
};

// The code point at the start of `text`, which is not empty.
CodePoint DecodeUtf8(std::string_view text);

// The offset of the first ill-formed sequence, or npos.
size_t FindInvalidUtf8(std::string_view text);

// Whether `byte` continues a sequence, as opposed to starting a code point.
inline bool IsContinuationByte(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// The offset at which the content of `text` starts: after its byte-order mark, if any.
inline size_t ContentStart(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

}  // namespace loopguard
