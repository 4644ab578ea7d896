// Small definitions of functions whose own would add a quarter to the download.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "absl/strings/internal/cordz_info.h"

// Abseil's profiler of cords, which would link its mutex, clocks and stack traces, samples none.
using absl::cord_internal::CordzInfo;
constinit thread_local int64_t absl::cord_internal::cordz_next_sample = 0;
bool absl::cord_internal::cordz_should_profile_slow() { return false; }
void CordzInfo::TrackCord(InlineData&, MethodIdentifier) {}
void CordzInfo::MaybeTrackCordImpl(InlineData&, const InlineData&, MethodIdentifier) {}
void CordzInfo::Untrack() {}
void CordzInfo::Lock(MethodIdentifier) {}
void CordzInfo::Unlock() {}

namespace {

// The fewest digits that read back as `magnitude`, with an exponent if that is shorter.
template <typename Float>
std::to_chars_result WriteShortest(char* first, char* last, Float magnitude) {
  const auto [significand, exponent] = fmt::detail::dragonbox::to_decimal(magnitude);
  const std::string digits = fmt::to_string(significand);
  const int rest = static_cast<int>(digits.size()) - 1;
  const std::string scientific = fmt::format("{}{}{}e{:+03}", digits[0], rest == 0 ? "" : ".",
                                             digits.substr(1), exponent + rest);
  // A whole number has all its exact digits.
  std::string fixed = exponent >= 0 ? fmt::format("{:.0f}", magnitude)
                                    : fmt::format("{:0>{}}", digits, 1 - exponent);
  if (exponent < 0) fixed.insert(fixed.size() + exponent, ".");
  const std::string& text = fixed.size() <= scientific.size() ? fixed : scientific;
  if (first + text.size() > last) return {last, std::errc::value_too_large};
  return {std::ranges::copy(text, first).out, std::errc()};
}

}  // namespace

// libc++'s have 115 KB of tables that do not compress, and fmt is linked anyway. The library passes
// only finite numbers without a sign.
std::to_chars_result std::to_chars(char* first, char* last, float value) {
  return WriteShortest(first, last, value);
}
std::to_chars_result std::to_chars(char* first, char* last, double value) {
  return WriteShortest(first, last, value);
}
