#include "src/reader/wgsl/number.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <system_error>

#include "absl/strings/charconv.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {
namespace {

char Lower(char c) { return static_cast<char>(c | 0x20); }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsDigit(char c, bool hex) { return IsDigit(c) || (hex && Lower(c) >= 'a' && Lower(c) <= 'f'); }

const char* SkipDigits(const char* p, bool hex) {
  while (IsDigit(*p, hex)) ++p;
  return p;
}

// Returns `p` if there is no whole exponent there.
const char* SkipExponent(const char* p, bool hex) {
  if (Lower(*p) != (hex ? 'p' : 'e')) return p;
  const char* digits = p[1] == '+' || p[1] == '-' ? p + 2 : p + 1;
  return IsDigit(*digits) ? SkipDigits(digits, false) : p;
}

void ReadInteger(const char* digits, const char* end, ScannedNumber& result) {
  Number& number = result.number;
  if (*end == 'i' || *end == 'u') {
    number.type = *end == 'i' ? Number::Type::kI32 : Number::Type::kU32;
    ++result.size;
  }
  if (!number.is_hex && *digits == '0' && end - digits > 1) {
    result.error = "an integer literal cannot start with 0";
    return;
  }
  const auto parsed = number.is_hex ? std::from_chars(digits, end, number.integer, 16)
                                    : std::from_chars(digits, end, number.integer);
  if (parsed.ec != std::errc()) result.error = "this integer does not fit in 64 bits";
}

void ReadFloat(const char* digits, const char* end, bool has_suffix, ScannedNumber& result) {
  Number& number = result.number;
  number.type = Number::Type::kAbstractFloat;
  if (has_suffix) {
    number.type = *end == 'f' ? Number::Type::kF32 : Number::Type::kF16;
    ++result.size;
  }
  const auto format = number.is_hex ? absl::chars_format::hex : absl::chars_format::general;
  const auto parsed = absl::from_chars(digits, end, number.real, format);
  // An underflow is reported too, but it rounds to zero as WGSL asks.
  if (parsed.ptr != end || (parsed.ec != std::errc() && std::abs(number.real) > 1)) {
    result.error = "this number is too large for a 64-bit float";
  }
}

}  // namespace

ScannedNumber ScanNumber(const char* start) {
  const bool hex =
      start[0] == '0' && Lower(start[1]) == 'x' && IsDigit(start[start[2] == '.' ? 3 : 2], true);
  const char* const digits = hex ? start + 2 : start;
  const char* const integer_end = SkipDigits(digits, hex);
  const char* const fraction_end =
      *integer_end == '.' ? SkipDigits(integer_end + 1, hex) : integer_end;
  const char* const end = SkipExponent(fraction_end, hex);
  // A hexadecimal float takes a suffix only after an exponent, where `f` is no digit.
  const bool has_float_suffix = (*end == 'f' || *end == 'h') && (!hex || end != fraction_end);

  ScannedNumber result;
  result.number.is_hex = hex;
  result.size = static_cast<uint32_t>(end - start);
  if (end == integer_end && !has_float_suffix) {
    ReadInteger(digits, end, result);
  } else {
    ReadFloat(digits, end, has_float_suffix, result);
  }
  return result;
}

}  // namespace loopguard::wgsl
