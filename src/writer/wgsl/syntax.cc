#include "src/writer/wgsl/syntax.h"

#include "loopguard/ir/views.h"

namespace loopguard::wgsl_writer {
namespace {

// What `block` yields to its `if`, or none.
ValueId Yield(const Module& module, BlockId block) {
  const InstId last = module[block].last;
  return module.op(last) == Op::kExitIf ? JumpView(module, last).arguments()[0] : ValueId();
}

}  // namespace

ShortCircuit MatchShortCircuit(const Module& module, const IfView& branch) {
  if (module.type_of(branch.results()[0]) != kBool) return {};
  const auto only_yields = [&](BlockId block, bool value) {
    return module[block].first == module[block].last &&
           IsBoolConstant(module, Yield(module, block), value);
  };
  const auto with_right = [&](Rank rank, BlockId block) {
    return ShortCircuit{rank, branch.condition(), Yield(module, block), block};
  };
  if (only_yields(branch.false_block(), false)) {
    return with_right(Rank::kLogicalAnd, branch.true_block());
  }
  if (only_yields(branch.true_block(), true)) {
    return with_right(Rank::kLogicalOr, branch.false_block());
  }
  return {};
}

}  // namespace loopguard::wgsl_writer
