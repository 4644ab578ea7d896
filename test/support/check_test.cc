#include <gtest/gtest.h>

#include <cstdio>

#include "loopguard/ir/id.h"

namespace loopguard {
namespace {

void FailUnder(CheckHandler handler, int answer) {
  SetCheckHandler(handler);
  LOOPGUARD_CHECK(answer == 42);
}

TEST(CheckDeathTest, CallsTheEmbeddersHandlerAndThenAborts) {
  const CheckHandler report = [](const char* condition, const char* /*file*/, int /*line*/) {
    (void)std::fprintf(stderr, "reported: %s", condition);
  };
  EXPECT_DEATH(FailUnder(report, 0), "reported: answer == 42");
  EXPECT_DEATH(FailUnder(nullptr, 0), "loopguard was misused: answer == 42");
}

}  // namespace
}  // namespace loopguard
