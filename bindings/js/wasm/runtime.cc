// What the library needs of its host. Each way to fail ends in one import, which throws.

#include <fmt/format.h>

#include <charconv>
#include <new>
#include <string>

#include "absl/debugging/stacktrace.h"
#include "loopguard/ir/id.h"

extern "C" [[noreturn, clang::import_module("loopguard"), clang::import_name("fail")]] void Fail(
    const char* message);

namespace {

[[gnu::constructor]] void SetHandlers() {
  std::set_new_handler([] { Fail("out of memory"); });
  loopguard::SetCheckHandler([](const char* condition, const char* /*file*/, int /*line*/) {
    Fail((std::string("failed check: ") + condition).c_str());
  });
}

}  // namespace

// Abseil's own runs JavaScript.
int absl::GetStackTrace(void** /*frames*/, int /*max_depth*/, int /*skip_count*/) { return 0; }

// std::to_chars calls this for a large whole double. libc++'s own has 100 KB of tables, which do
// not compress.
std::to_chars_result WriteFixed(char* first, char* last, double value, unsigned decimals) asm(
    "__wrap__ZNSt3__220__d2fixed_buffered_nEPcS0_dj");

std::to_chars_result WriteFixed(char* first, char* last, double value, unsigned decimals) {
  const auto [end, size] = fmt::format_to_n(first, last - first, "{:.{}f}", value, decimals);
  return {end, first + size == end ? std::errc() : std::errc::value_too_large};
}
