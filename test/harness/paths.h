#pragma once

#include <string>
#include <string_view>

namespace loopguard::test {

// The full path of a file of the checkout, such as "test/cases/verdicts/finite.wgsl".
std::string SourcePath(std::string_view relative);

// What such a file holds. One that is missing is a failed check.
std::string ReadSourceFile(std::string_view relative);

// The full path of a file of the build, such as "loopguard".
std::string BuildPath(std::string_view relative);

}  // namespace loopguard::test
