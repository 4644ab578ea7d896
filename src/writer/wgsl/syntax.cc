#include "src/writer/wgsl/syntax.h"

#include "loopguard/ir/views.h"

namespace loopguard::wgsl_writer {
namespace {

bool IsBool(const Module& module, ValueId value, bool expected) {
  return module.IsConstant(value) && (module.bits(value) != 0) == expected;
}

// What `block` yields to its `if`, or none.
ValueId Yield(const Module& module, BlockId block) {
  const InstId last = module[block].last;
  return module.op(last) == Op::kExitIf ? JumpView(module, last).arguments()[0] : ValueId();
}

}  // namespace

ShortCircuit AsShortCircuit(const Module& module, InstId control) {
  if (module.op(control) != Op::kIf) return {};
  const IfView branch(module, control);
  if (branch.results().size() != 1 || module.type_of(branch.results()[0]) != kBool) return {};
  const auto only_yields = [&](BlockId block, bool value) {
    return module[block].first == module[block].last && IsBool(module, Yield(module, block), value);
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

bool IsCompoundStatement(const Module& module, InstId control) {
  const IfView branch(module, control);
  return branch.op() == Op::kIf && IsBool(module, branch.condition(), true) &&
         module.op(module[branch.false_block()].first) == Op::kUnreachable;
}

}  // namespace loopguard::wgsl_writer
