#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// Splits `text` into tokens, and tells the brackets of template lists from comparisons and shifts.
// `text` has passed CheckText, and outlives the result. Stops at the first error.
Tokens Lex(std::string_view text, Errors& errors);

// The text of one of the tokens, other than the last.
std::string_view SpellingAt(std::string_view text, std::span<const Token> tokens, size_t index);

}  // namespace loopguard::wgsl
