#pragma once

#include <cstdint>
#include <string_view>

#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

struct ScannedNumber {
  Number number;
  uint32_t size = 0;
  std::string_view error;  // Empty if the literal is well formed.
};

// Reads the longest numeric literal at `start`, which is a digit or a period before a digit.
// The text ends in a null character.
ScannedNumber ScanNumber(const char* start);

}  // namespace loopguard::wgsl
