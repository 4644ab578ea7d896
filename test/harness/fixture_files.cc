// Finds the fixtures under test/, and makes a GoogleTest test of each.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "test/harness/fixture.h"
#include "test/harness/paths.h"

namespace loopguard::test {
namespace {

namespace fs = std::filesystem;

std::string ContentsOf(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

class FixtureTest : public testing::Test {
 public:
  FixtureTest(fs::path path, bool update) : path_(std::move(path)), update_(update) {}

  void TestBody() override {
    const std::string text = ContentsOf(path_);
    const FixtureResult result = RunFixture({path_.native(), text});
    for (const std::string& fault : result.faults) ADD_FAILURE() << fault;
    if (!result.faults.empty() || result.text == text) return;
    if (update_) {
      EXPECT_TRUE(std::ofstream(path_, std::ios::binary) << result.text << std::flush);
    } else {
      ADD_FAILURE() << "The output differs; `fixture_test --update` records it.\n"
                    << testing::internal::edit_distance::CreateUnifiedDiff(Lines(text),
                                                                           Lines(result.text));
    }
  }

 private:
  static std::vector<std::string> Lines(const std::string& text) {
    std::vector<std::string> lines(1);
    for (const char c : text) {
      if (c == '\n') {
        lines.emplace_back();
      } else {
        lines.back() += c;
      }
    }
    return lines;
  }

  fs::path path_;
  bool update_;
};

std::string TestName(const fs::path& path) {
  std::string name = path.generic_string();
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '.' || c == '-'; }, '_');
  return name;
}

}  // namespace

void RegisterFixtures(bool update) {
  const fs::path root = SourcePath("test");
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path& path = entry.path();
    // The harness and its tests spell the marks too.
    if (!entry.is_regular_file() || path.extension() == ".cc" || path.extension() == ".h") continue;
    if (IsFixture(ContentsOf(path))) paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  for (const fs::path& path : paths) {
    testing::RegisterTest(TestName(path.parent_path().lexically_relative(root)).c_str(),
                          TestName(path.filename()).c_str(), nullptr, nullptr, path.c_str(), 1,
                          [=]() -> FixtureTest* { return new FixtureTest(path, update); });
  }
}

}  // namespace loopguard::test
