#pragma once

#include <cstdint>
#include <string_view>

#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// Reads the longest numeric literal at `start`, which is a digit or a period before a digit, in
// text that ends in a null character. Returns its end; or null, and sets `error`.
const char* ScanNumber(const char* start, Number& number, std::string_view& error);

}  // namespace loopguard::wgsl
