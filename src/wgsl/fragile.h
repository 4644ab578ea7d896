// The statements that are right by WGSL's rules, and that naga evaluates in another order or ends
// in another place. No printed output has them, whoever it is for. docs/wgpu.md lists the faults.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"

namespace loopguard {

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

}  // namespace loopguard
