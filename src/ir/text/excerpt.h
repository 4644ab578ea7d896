#pragma once

#include <string>
#include <string_view>

namespace loopguard::text {

// A few lines of printed IR, with the one that holds `offset` underlined and followed by `message`.
std::string Excerpt(std::string_view printed, size_t offset, std::string_view message);

}  // namespace loopguard::text
