#include "test/harness/paths.h"

namespace loopguard::test {

std::string SourcePath(std::string_view relative) {
  return std::string(LOOPGUARD_SOURCE_DIR "/").append(relative);
}

std::string BuildPath(std::string_view relative) {
  return std::string(LOOPGUARD_BINARY_DIR "/").append(relative);
}

}  // namespace loopguard::test
