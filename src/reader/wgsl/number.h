#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "src/reader/wgsl/token.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

// Reads the longest numeric literal at `start`, which is a digit or a period before a digit, in
// text that ends in a null character. Returns its end; or null, and sets `error`.
const char* ScanAnyNumber(const char* start, Number& number, std::string_view& error);

// A letter after digits may be a suffix, a base or an exponent.
inline bool IsLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// Skips decimal digits, and appends them to `value`.
LOOPGUARD_INLINE const char* AddDigits(const char* p, uint64_t& value) {
  for (uint64_t digit = 0; (digit = static_cast<uint8_t>(*p) - uint64_t{'0'}) <= 9; ++p) {
    value = (value * 10) + digit;
  }
  return p;
}

// The same as ScanAnyNumber. Nearly all literals are a few decimal digits. A double holds those,
// and the power of ten, exactly, so that one division rounds as it should.
LOOPGUARD_INLINE const char* ScanNumber(const char* start, Number& number,
                                        std::string_view& error) {
  static constexpr double kPowersOfTen[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  constexpr ptrdiff_t kLongest = 15;
  uint64_t digits = 0;
  const char* const point = AddDigits(start, digits);
  if (*point == '.') {
    const char* const end = AddDigits(point + 1, digits);
    if (end - start > kLongest) return ScanAnyNumber(start, number, error);
    const auto whole = static_cast<double>(static_cast<int64_t>(digits));
    number = {.type = Number::Type::kAbstractFloat,
              .bits = std::bit_cast<uint64_t>(whole / kPowersOfTen[end - point - 1])};
    if (!IsLetter(*end)) return end;
    if (*end != 'f') return ScanAnyNumber(start, number, error);
    number.type = Number::Type::kF32;
    return end + 1;
  }
  if (point - start > 1 && (*start == '0' || point - start > kLongest)) {
    return ScanAnyNumber(start, number, error);
  }
  number = {.bits = digits};
  if (!IsLetter(*point)) return point;
  if (*point != 'u') return ScanAnyNumber(start, number, error);
  number.type = Number::Type::kU32;
  return point + 1;
}

}  // namespace loopguard::wgsl
