#include "src/reader/wgsl/number.h"

#include <bit>
#include <charconv>
#include <cstddef>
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

Number::Type IntegerType(const char* suffix) {
  if (suffix[0] == 'l' && suffix[1] == 'u') return Number::Type::kU64;
  if (suffix[0] == 'l' && suffix[1] == 'i') return Number::Type::kI64;
  if (*suffix == 'u') return Number::Type::kU32;
  return *suffix == 'i' ? Number::Type::kI32 : Number::Type::kAbstractInt;
}

Number::Type FloatType(const char* suffix) {
  if (suffix[0] == 'l' && suffix[1] == 'f') return Number::Type::kF64;
  if (*suffix == 'f') return Number::Type::kF32;
  return *suffix == 'h' ? Number::Type::kF16 : Number::Type::kAbstractFloat;
}

std::string_view ReadInteger(const char* digits, const char* end, Number& number) {
  if (!number.is_hex && *digits == '0' && end - digits > 1) {
    return "an integer literal cannot start with 0";
  }
  const auto parsed = std::from_chars(digits, end, number.bits, number.is_hex ? 16 : 10);
  const bool fits = number.bits <= INT64_MAX || number.type == Number::Type::kU64;
  return parsed.ec == std::errc() && fits ? "" : "this integer does not fit in 64 bits";
}

std::string_view ReadFloat(const char* digits, const char* end, Number& number) {
  double value = 0;
  const auto format = number.is_hex ? absl::chars_format::hex : absl::chars_format::general;
  const auto parsed = absl::from_chars(digits, end, value, format);
  number.bits = std::bit_cast<uint64_t>(value);
  // An underflow is reported too, but it rounds to zero as WGSL asks.
  const bool fits = parsed.ptr == end && (parsed.ec == std::errc() || value < 1);
  return fits ? "" : "this number is out of the range of a 64-bit float";
}

}  // namespace

[[gnu::noinline]] const char* ScanAnyNumber(const char* start, Number& number,
                                            std::string_view& error) {
  const bool hex =
      start[0] == '0' && Lower(start[1]) == 'x' && IsDigit(start[start[2] == '.' ? 3 : 2], true);
  const char* const digits = hex ? start + 2 : start;
  const char* const integer_end = SkipDigits(digits, hex);
  const char* const fraction_end =
      *integer_end == '.' ? SkipDigits(integer_end + 1, hex) : integer_end;
  const char* const end = SkipExponent(fraction_end, hex);
  // A hexadecimal float takes a suffix only after an exponent, where `f` is no digit.
  number.type = FloatType(hex && end == fraction_end ? "" : end);
  if (end == integer_end && number.type == Number::Type::kAbstractFloat) {
    number.type = IntegerType(end);
  }
  number.is_hex = hex;
  error = number.is_float() ? ReadFloat(digits, end, number) : ReadInteger(digits, end, number);
  if (!error.empty()) return nullptr;
  if (number.is_long()) return end + 2;
  return number.has_suffix() ? end + 1 : end;
}

}  // namespace loopguard::wgsl
