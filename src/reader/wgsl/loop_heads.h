#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/support/line_map.h"

namespace loopguard {

// What tells each loop from the others of its function: its head, in one spelling whatever its
// blanks and comments. A head that has no test is followed by the first way out, as in
// `loop ... if i >= n`. `text` has been read without an error, and `keywords` are its loops'.
std::vector<std::string> WgslLoopHeads(std::string_view text, std::span<const LineColumn> keywords);

}  // namespace loopguard
