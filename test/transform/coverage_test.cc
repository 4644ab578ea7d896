// Every pass has an IR text fixture, in a file of its name, that shows what it does.
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "src/api/targets.h"
#include "test/harness/paths.h"

namespace loopguard::test {
namespace {

// Whether a fixture runs `pass`, and records a refusal or an output other than "unchanged".
bool Shows(const std::string& fixture, const std::string& pass) {
  bool runs = false;
  bool has_result = false;
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(fixture, '\n'))) {
    runs |= (line + " ").starts_with("// run: opt --passes " + pass + " ");
    has_result |=
        line.starts_with("// error:") || (line.starts_with("//> ") && line.ends_with("{"));
  }
  return runs && has_result;
}

TEST(Coverage, AFixtureHasToShowThePass) {
  EXPECT_TRUE(Shows("// run: opt --passes a\n//> $B1: {\n", "a"));
  EXPECT_FALSE(Shows("// run: opt --passes a-b\n//> $B1: {\n", "a"));
  EXPECT_FALSE(Shows("// run: opt --passes a\n//> unchanged\n", "a"));
}

TEST(Coverage, EveryPassHasAFixtureInIrText) {
  namespace fs = std::filesystem;
  const fs::path root = SourcePath("test");
  std::map<std::string, std::string> paths;  // By file name.
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    paths[path.filename()] = "test" / path.lexically_relative(root);
  }
  for (const std::vector<PassInfo>& passes : {ListPasses(), ListTargetPasses()}) {
    for (const PassInfo& pass : passes) {
      const std::string name(pass.name);
      const std::string file = absl::StrReplaceAll(name, {{"-", "_"}}) + ".ir";
      EXPECT_TRUE(paths.contains(file) && Shows(ReadSourceFile(paths[file]), name))
          << "test/ needs a " << file << " in which `// run: opt --passes " << name
          << "` changes the input";
    }
  }
}

}  // namespace
}  // namespace loopguard::test
