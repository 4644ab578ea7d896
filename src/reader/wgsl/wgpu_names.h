// The names that wgpu's WGSL adds to the predeclared ones. Those that the IR lacks become unknown
// types and operations. naga checks their arguments, on which no proof rests.
#pragma once

#include <span>
#include <string_view>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// False, without an error, if there is no such name.
bool LookUpWgpuName(Context& c, Name name, Operand& meaning);

// Whether only wgpu has this address space, access mode or texel format.
bool IsWgpuEnumerant(std::string_view name);
bool IsWgpuExtension(std::string_view name);
bool IsWgpuBuiltinValue(std::string_view name);

// These take an operand of the kind kUnknownGenerator, and one of kUnknownFunction.
TypeId MakeUnknownType(Context& c, const Operand& generator, std::span<Operand> arguments);
bool CallUnknown(Context& c, Operand& callee, std::span<Operand> arguments);
bool UnknownTakesType(const Operand& callee);

// An atomic function on what only wgpu allows: a float, or read-only memory. False, without an
// error, if the call is no such thing.
bool CallUnknownAtomic(Context& c, Op op, Operand& callee, std::span<Operand> arguments);

}  // namespace loopguard::wgsl
