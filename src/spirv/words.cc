#include "src/spirv/words.h"

#include <bit>

namespace loopguard::spirv {

void Append(Words& out, uint32_t opcode, std::initializer_list<uint32_t> head, WordSpan tail) {
  const size_t size = 1 + head.size() + tail.size();
  const auto count = static_cast<uint32_t>(size <= kMaxInstructionWords ? size : 0);
  out.push_back(count << SpvWordCountShift | opcode);
  out.insert(out.end(), head);
  out.insert(out.end(), tail.begin(), tail.end());
}

Words EncodeString(std::string_view text) {
  Words words((text.size() / 4) + 1);
  for (size_t at = 0; at < text.size(); ++at) {
    words[at / 4] |= uint32_t{static_cast<uint8_t>(text[at])} << (8 * (at % 4));
  }
  return words;
}

std::string_view DecodeString(WordSpan words) {
  static_assert(std::endian::native == std::endian::little, "a string starts in a word's low byte");
  const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return padded.substr(0, padded.find('\0'));
}

}  // namespace loopguard::spirv
