#include <cstdio>
#include <cstdlib>

#include "loopguard/ir/id.h"

namespace loopguard {

void CheckFailed(const char* condition, const char* file, int line) {
  (void)std::fprintf(stderr, "%s:%d: loopguard was misused: %s\n", file, line, condition);
  std::abort();
}

}  // namespace loopguard
