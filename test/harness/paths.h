#pragma once

#include <string>
#include <string_view>

namespace loopguard::test {

// The full path of a file of the checkout, such as "test/cases/verdicts/finite.wgsl".
std::string SourcePath(std::string_view relative);

// The full path of a file of the build, such as "loopguard".
std::string BuildPath(std::string_view relative);

}  // namespace loopguard::test
