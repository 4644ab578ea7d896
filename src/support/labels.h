// A name has no limit of its own, so what repeats one for each copy, loop or message shortens it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "src/support/utf8.h"

namespace loopguard {

inline constexpr size_t kMaxRepeatedNameBytes = 64;

// The start of `name`, in whole characters, for where it is only a label.
inline std::string_view ShortName(std::string_view name, size_t most = kMaxRepeatedNameBytes) {
  if (name.size() <= most) return name;
  while (most > 0 && IsContinuationByte(name[most])) --most;
  return name.substr(0, most);
}

// The same for a person to read: it ends in "..." if it was cut.
inline std::string Abridged(std::string_view text, size_t most = kMaxRepeatedNameBytes) {
  return text.size() <= most ? std::string(text) : std::string(ShortName(text, most)) + "...";
}

}  // namespace loopguard
