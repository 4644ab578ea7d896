// The spellings that are right by WGSL's rules, and that naga gets wrong. This finds them, and a
// writer spells each out. docs/wgpu.md lists the faults.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"

namespace loopguard {

// --- The order of evaluation. No printed output has these, whoever it is for.

class EvaluationOrder {
 public:
  explicit EvaluationOrder(const Module& module) : module_(module) {}

  // Whether `x op= e` has to be `x = x op e`, since `e` may write `x` and naga reads `x` last.
  // `load` is that of `x`, in the block of `store`.
  bool IsFragileUpdate(const MemoryView& load, InstId store);
  // Whether `a && e` or `a || e` has to be an `if`, since naga always evaluates `e`, which is
  // `block`. It may write, or call a loop whose proof rests on `a`.
  bool IsFragileRightSide(BlockId block);

 private:
  enum Deeds : uint8_t { kWritesOutside = 1 << 0, kLoops = 1 << 1 };

  uint8_t DeedsOf(InstId inst);
  void Summarize();

  const Module& module_;
  IdMap<BlockId, uint8_t> deeds_;  // With those of inner blocks and callees. Filled on first use.
};

// An operand in a continuing block that the loop's body has computed. naga computes it again there,
// from what the variables hold by then. It has to be handed over in a variable. So has the
// condition of a `break if` that reads memory before a write: naga's MSL computes all of it again
// at the end.
struct LateUse {
  InstId user;
  uint32_t operand;
};

// `controls` has every loop, each after those around it.
std::vector<LateUse> FindLateUses(const Module& module, std::span<const InstId> controls);

// Whether the `exit_switch` that ends a case needs its `break`. naga writes none after a `discard`,
// so its MSL and HLSL would go on into the next case.
bool IsFragileEndOfCase(const Module& module, InstId exit);

// Whether the statement before `end` is a loop, or holds one. naga wants a `return` after a loop
// that only `return` leaves, though WGSL takes it for dead code.
bool FollowsLoop(const Module& module, InstId end);

// --- Single operations, for a consumer with `Lapses::edge_cases`.

enum class Remedy : uint8_t {
  kMaskCount,     // `a << (b & 31u)`, and `>>`; `& 63u` for 64 bits.
  kRaiseDivisor,  // `a / max(b, 1u)`, and `%`, if unsigned.
  kMinOfMax,      // `min(max(a, low), high)` for `clamp`.
  kOperand,       // `a` for an unsigned `abs`.
  kCountZeros,    // `31u - countLeadingZeros(a)` for an unsigned `firstLeadingBit`.
  kWidenFirst,    // `i64(u64(a))` for `i64(a)` of a `u32`, whose top bit SPIR-V would copy.
  // `var held = v;` and `held.x` for `v.x`, and likewise for `select`, in a module with overrides.
  // naga folds a choice among constants there, and then loses or repeats the reads around it.
  kHoldOperand,
};

// Any but kHoldOperand, if `inst` runs and may meet its edge case.
std::optional<Remedy> RemedyForEdgeCase(const Module& module, InstId inst);

struct FragileOperation {
  InstId inst;
  Remedy remedy;
};

// Those that may meet their edge case, in program order. In a module without a loop no proof rests
// on them. It has only the folded choices, which our printing of a constant in place may have made.
std::vector<FragileOperation> FindFragileOperations(const Module& module);

}  // namespace loopguard
