#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "loopguard/ir/id.h"

namespace loopguard {
namespace {

constinit std::atomic<CheckHandler> check_handler = nullptr;

}  // namespace

void SetCheckHandler(CheckHandler handler) { check_handler = handler; }

void CheckFailed(const char* condition, const char* file, int line) {
  if (const CheckHandler handler = check_handler) {
    handler(condition, file, line);
  } else {
    (void)std::fprintf(stderr, "%s:%d: loopguard was misused: %s\n", file, line, condition);
  }
  std::abort();
}

}  // namespace loopguard
