#include "test/harness/paths.h"

#include <fstream>
#include <iterator>

#include "loopguard/ir/id.h"

namespace loopguard::test {

std::string SourcePath(std::string_view relative) {
  return std::string(LOOPGUARD_SOURCE_DIR "/").append(relative);
}

std::string ReadSourceFile(std::string_view relative) {
  std::ifstream file(SourcePath(relative), std::ios::binary);
  LOOPGUARD_CHECK(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string BuildPath(std::string_view relative) {
  return std::string(LOOPGUARD_BINARY_DIR "/").append(relative);
}

}  // namespace loopguard::test
