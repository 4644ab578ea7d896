#include "src/support/escape.h"

#include <fmt/format.h>

#include <cstdint>

#include "src/support/utf8.h"

namespace loopguard {
namespace {

// Control characters, line separators, and what reorders the text around it.
bool IsControl(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string UnicodeEscape(char32_t c) { return fmt::format("\\u{:04x}", static_cast<uint32_t>(c)); }

}  // namespace

std::string EscapeForTerminal(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const CodePoint c = DecodeUtf8(text);
    if (c.size != 0 && !IsControl(c.value)) {
      out += text.substr(0, c.size);
    } else if (c.size > 1) {
      out += UnicodeEscape(c.value);
    } else {
      out += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    }
    text.remove_prefix(c.size == 0 ? 1 : c.size);
  }
  return out;
}

std::string JsonString(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const CodePoint c = DecodeUtf8(text);
    if (c.size == 0) {
      out += UnicodeEscape(0xFFFD);
    } else if (IsControl(c.value)) {
      out += UnicodeEscape(c.value);
    } else {
      if (c.value == '"' || c.value == '\\') out += '\\';
      out += text.substr(0, c.size);
    }
    text.remove_prefix(c.size == 0 ? 1 : c.size);
  }
  return out + '"';
}

}  // namespace loopguard
