#pragma once

#include <string_view>

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// Splits `text` into tokens, and tells the brackets of template lists from comparisons and shifts.
// `text` has passed CheckText, and outlives the result. Stops at the first error.
Tokens Lex(std::string_view text, Errors& errors);

}  // namespace loopguard::wgsl
