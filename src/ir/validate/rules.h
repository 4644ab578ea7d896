// The rules of a valid module. docs/ir.md states them in full, and test/ir/validate breaks each.
#pragma once

#include <cstdint>
#include <string_view>

namespace loopguard::validator {

enum class Rule : uint8_t {
  kIds,          // Every id and list lies inside its table.
  kLinks,        // Blocks, instructions, parameters and results agree on who holds whom.
  kTypes,        // A value's type is concrete, well formed, and one that the dialect has.
  kConstants,    // A constant is a value of its type.
  kScope,        // An operand is defined on every path to its use, and not inside a finished block.
  kPlacement,    // The root block declares and computes constants; functions do the rest.
  kTerminator,   // A block has one terminator, its last instruction, of a kind that suits it.
  kJump,         // A jump's target encloses it, with nothing between that it may not cross.
  kArguments,    // Jumps, calls and returns give the number and types that their target takes.
  kOperands,     // An operation has the operand and result types of its signature.
  kDeclaration,  // Variables, overrides, parameters and results hold what they may.
  kSwitch,       // Selectors are distinct constants of the selector's type, with one default.
  kEntryPoint,   // An entry point has the sizes of its stage, and no caller.
  kRecursion,    // No function reaches itself.
  kCapability,   // The module holds only what its consumer can cope with.
};

inline constexpr std::string_view kRuleNames[] = {
    "ids",         "links",      "types",       "constants", "scope",
    "placement",   "terminator", "jump",        "arguments", "operands",
    "declaration", "switch",     "entry-point", "recursion", "capability"};

}  // namespace loopguard::validator
