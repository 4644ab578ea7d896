// Each line of programs/*.txt is a shader. A valid one stands alone. An invalid one has `‸` where
// the error is, and then `  // ` and the whole message. Dawn accepts and refuses the same ones, but
// for those of only_dawn_refuses.txt.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <string_view>

#include "test/harness/paths.h"
#include "test/reader/wgsl/verdict.h"

namespace loopguard::test {
namespace {

class WgslPrograms : public testing::TestWithParam<const char*> {};

TEST_P(WgslPrograms, GetTheirVerdicts) {
  constexpr std::string_view kMark = "‸";
  constexpr std::string_view kSeparator = "  // ";
  std::ifstream file(SourcePath(fmt::format("test/reader/wgsl/programs/{}.txt", GetParam())));
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    SCOPED_TRACE(fmt::format("{}.txt:{}: {}", GetParam(), ++number, line));
    const size_t mark = line.find(kMark);
    if (mark == std::string::npos) {
      EXPECT_EQ(ReaderVerdict(line), "ok");
      continue;
    }
    line.erase(mark, kMark.size());
    const size_t end = line.find(kSeparator);
    ASSERT_NE(end, std::string::npos);
    EXPECT_EQ(ReaderVerdict(line.substr(0, end)),
              fmt::format("1:{}: {}", mark + 1, line.substr(end + kSeparator.size())));
  }
  EXPECT_GT(number, 0);
}

INSTANTIATE_TEST_SUITE_P(, WgslPrograms,
                         testing::Values("grammar", "types", "declarations", "statements",
                                         "expressions", "aliasing", "unusual_but_valid",
                                         "only_dawn_refuses"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace loopguard::test
