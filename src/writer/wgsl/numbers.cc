#include "src/writer/wgsl/numbers.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

#include "absl/strings/charconv.h"

namespace loopguard::wgsl_writer {
namespace {

// Other magnitudes but zero may get an exponent.
constexpr double kSmallestPlain = 1e-5;
constexpr double kLargestPlain = 1e9;

// The whole number nearest to `magnitude * scale`.
int64_t Scaled(double magnitude, double scale) {
  return (static_cast<int64_t>(2 * scale * magnitude) + 1) >> 1;
}

// Dividing two exact doubles rounds just as reading their quotient's digits does.
bool ReadsBack(TypeId type, int64_t digits, double scale, double magnitude) {
  const double read = static_cast<double>(digits) / scale;
  return (type == kF32 ? static_cast<float>(read) : read) == magnitude;
}

struct Triple {
  std::array<char, 3> digits;
  uint8_t significant;  // How many are left without the zeros at the end, but at least one.
};

constexpr auto kTriples = [] {
  std::array<Triple, 1000> triples = {};
  const auto digit = [](uint32_t number) { return static_cast<char>('0' + (number % 10)); };
  for (uint32_t n = 0; n < triples.size(); ++n) {
    const uint8_t significant = n % 10 != 0 ? 3 : n % 100 != 0 ? 2 : 1;
    triples[n] = {{digit(n / 100), digit(n / 10), digit(n)}, significant};
  }
  return triples;
}();

// Writes a number below ten.
char* WriteMillionths(char* to, uint32_t millionths) {
  const uint32_t thousandths = millionths / 1000;
  const uint32_t whole = thousandths / 1000;
  const uint32_t rest = millionths - (thousandths * 1000);
  const Triple& high = kTriples[thousandths - (whole * 1000)];
  to[0] = static_cast<char>('0' + whole);
  to[1] = '.';
  std::memcpy(to + 2, &high, sizeof(Triple));
  if (rest == 0) return to + 2 + high.significant;
  std::memcpy(to + 5, &kTriples[rest], sizeof(Triple));
  return to + 5 + kTriples[rest].significant;
}

// Writes `digits` with the last `decimals` of them after the point.
char* WriteDecimals(char* to, int64_t digits, size_t decimals) {
  for (; decimals > 1 && digits % 10 == 0; digits /= 10) --decimals;
  size_t count = decimals + 1;
  for (int64_t rest = digits, seen = 1; rest >= 10; rest /= 10) {
    count = std::max<size_t>(count, ++seen);
  }
  char* const end = to + count + 1;
  for (char* at = end; at != to; digits /= 10) {
    if (at == end - decimals) *--at = '.';
    *--at = static_cast<char>('0' + (digits % 10));
  }
  return end;
}

// WGSL reads digits as a double first, and the shortest digits of a float can then round to its
// neighbour, or lie past the largest float.
char* WriteShortest(char* to, TypeId type, double magnitude) {
  char* const limit = to + kMaxNumberBytes - 3;  // Less the sign and a ".0".
  char* end = nullptr;
  if (type == kF32) {
    end = std::to_chars(to, limit, static_cast<float>(magnitude)).ptr;
    double read = 0;
    absl::from_chars(to, end, read);
    if (read > FLT_MAX || static_cast<float>(read) != magnitude) end = nullptr;
  }
  if (end == nullptr) end = std::to_chars(to, limit, magnitude).ptr;
  const auto marks_float = [](char c) { return c == '.' || c == 'e'; };
  return std::any_of(to, end, marks_float) ? end : std::copy_n(".0", 2, end);
}

// Tries one decimal after another, if the number is neither tiny nor huge.
[[gnu::noinline]] char* WriteBySearch(char* to, TypeId type, double magnitude) {
  constexpr double kLargestExact = 0x1p53;
  if (!std::isfinite(magnitude)) return nullptr;
  if (magnitude >= kSmallestPlain && magnitude <= kLargestPlain) {
    size_t decimals = 1;
    for (double scale = 10; magnitude * scale < kLargestExact; scale *= 10, ++decimals) {
      // Up to six digits there is one candidate at most, which the sixth finds, with zeros after
      // it.
      if (decimals > 1 && magnitude * scale < 1e5) continue;
      const int64_t digits = Scaled(magnitude, scale);
      if (ReadsBack(type, digits, scale, magnitude)) return WriteDecimals(to, digits, decimals);
    }
  }
  return WriteShortest(to, type, magnitude);
}

}  // namespace

char* WriteLongInteger(char* to, int64_t number) {
  return std::to_chars(to, to + kMaxNumberBytes, number).ptr;
}

char* WriteFloat(char* to, TypeId type, double value) {
  if (std::signbit(value)) *to++ = '-';
  const double magnitude = std::abs(value);
  // Below ten, floats lie less than a millionth apart. So at most one number of six decimals reads
  // back, and it is the shortest, with zeros after it. Nearly all that authors write is of this
  // kind.
  if (magnitude < 10) {
    const int64_t millionths = Scaled(magnitude, 1e6);
    const bool may_be_tiny = millionths > 0 && millionths <= 10;
    if (!may_be_tiny && ReadsBack(type, millionths, 1e6, magnitude)) {
      return WriteMillionths(to, static_cast<uint32_t>(millionths));
    }
  }
  return WriteBySearch(to, type, magnitude);
}

}  // namespace loopguard::wgsl_writer
