#pragma once

#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/syntax.h"
#include "src/reader/wgsl/token.h"

namespace loopguard::wgsl {

// Checks the grammar, and nothing that needs a name's meaning. After an error the result is junk.
// With `mixes_operators`, any operators may meet without parentheses, and bind as in C.
Syntax Parse(Tokens tokens, bool mixes_operators, Errors& errors);

}  // namespace loopguard::wgsl
