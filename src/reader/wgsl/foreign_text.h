#pragma once

#include <string_view>

namespace loopguard::wgsl {

// If text that failed to parse is in another language, a message that says so.
// Otherwise empty.
std::string_view DescribeForeignText(std::string_view text);

}  // namespace loopguard::wgsl
