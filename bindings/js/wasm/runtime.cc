// What the library needs of its host. Each way to fail ends in one import, which throws.

#include <new>
#include <string>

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
