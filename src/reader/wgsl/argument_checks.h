// WGSL's rules on the constant arguments of an operation, which hold even if others are not
// constant.
#pragma once

#include <span>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// The arguments have the types of an overload of `op`.
bool CheckArguments(Context& c, Op op, std::span<const Operand> arguments);

// For `bufferView<view>` and `bufferArrayView<view>`: a pointer to a buffer, an offset, and for the
// latter a size.
bool CheckBufferView(Context& c, TypeId view, std::span<const Operand> arguments);

}  // namespace loopguard::wgsl
