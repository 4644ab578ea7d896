#include "src/support/utf8.h"

#include <bit>

#include "src/support/byte_vector.h"

namespace loopguard {
namespace {

constexpr size_t kChunkBytes = 4 * sizeof(ByteVector);

bool IsAsciiChunk(const char* bytes) {
  ByteVector any = {};
  for (size_t at = 0; at < kChunkBytes; at += sizeof any) any |= LoadBytes(bytes + at);
  return LaneMask(any < 0) == 0;
}

}  // namespace

CodePoint DecodeUtf8(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto size = static_cast<uint32_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t value = lead & (0x7FU >> size);
  for (uint32_t i = 1; i < size; ++i) {
    if (!IsContinuationByte(text[i])) return {};
    value = value << 6 | (static_cast<uint8_t>(text[i]) & 0x3F);
  }
  static constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < kSmallest[size] || value > 0x10FFFF || surrogate) return {};
  return {value, size};
}

size_t FindInvalidUtf8(std::string_view text) {
  size_t at = 0;
  while (at < text.size()) {
    while (text.size() - at >= kChunkBytes && IsAsciiChunk(&text[at])) at += kChunkBytes;
    while (at < text.size() && static_cast<uint8_t>(text[at]) < 0x80) ++at;
    if (at == text.size()) break;
    const uint32_t size = DecodeUtf8(text.substr(at)).size;
    if (size == 0) return at;
    at += size;
  }
  return std::string_view::npos;
}

}  // namespace loopguard
