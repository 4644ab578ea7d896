// The rules of a valid module. docs/ir.md states them in full, and test/ir/invalid breaks each.
#pragma once

#include <cstdint>
#include <string_view>

#include "loopguard/ir/module.h"

namespace loopguard {
namespace validator {

enum class Rule : uint8_t {
  kIds,          // Every id and list lies inside its table.
  kLinks,        // Blocks, instructions, parameters and results agree on who holds whom.
  kTypes,        // A value's type is concrete, well formed, and one that the dialect has.
  kConstants,    // A constant is a value of its type.
  kScope,        // An operand is defined on every path to its use, and not inside a finished block.
  kPlacement,    // The root block declares and computes constants; functions do the rest.
  kTerminator,   // A block has one terminator, its last instruction, of a kind that suits it.
  kJump,         // A jump's target encloses it, with nothing between that it may not cross.
  kArguments,    // Jumps, calls and returns carry the number and types that their target takes.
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

// The first rule that was found broken. A check that fails sets it and returns false.
struct Fault {
  bool Set(Rule broken, const char* why) {
    rule = broken;
    reason = why;
    return false;
  }

  Rule rule = Rule::kIds;
  const char* reason = nullptr;
};

}  // namespace validator

// A module's tables, for checks that must come before its accessors can be trusted.
struct ModuleInternals {
  static bool HasList(const Module& module, PoolList list) {
    return uint64_t{list.offset} + list.count <= module.pool_.size();
  }
  static bool HasOperands(const Module& module, const Inst& inst) {
    return inst.inline_count <= Inst::kInlineOperands ||
           HasList(module, {inst.slots[0].index, inst.slots[1].index});
  }
  static bool HasControl(const Module& module, uint32_t aux) {
    if (aux >= module.controls_.size()) return false;
    const Module::Control& control = module.controls_[aux];
    return control.block_count != 0 && HasList(module, control.results) &&
           uint64_t{control.first_block.index} + control.block_count <= module.block_bound();
  }
  static bool HasAttributes(const Module& module, uint32_t aux) {
    return aux < module.attributes_.size();
  }
  static bool HasWords(const Module& module, uint32_t aux) {
    return aux < module.words_.size() && module.words_[aux] < module.words_.size() - aux;
  }
  static size_t ControlBound(const Module& module) { return module.controls_.size(); }

  // For tests, which break a module in ways that its own methods cannot.
  static Inst& Edit(Module& module, InstId inst) { return module.insts_[inst]; }
  static Block& Edit(Module& module, BlockId block) { return module.blocks_[block]; }
};

}  // namespace loopguard
