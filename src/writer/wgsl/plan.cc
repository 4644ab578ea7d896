#include "src/writer/wgsl/plan.h"

#include <utility>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"

namespace loopguard::wgsl_writer {

Plan::Plan(const Module& module, Survey survey) : module_(module), survey_(std::move(survey)) {
  AnalyzeBehaviours();
  Nest();
}

bool Plan::ContinuingUsesBody(const LoopView& loop) const {
  bool uses = false;
  ForEachInst(module_, loop.continuing(), [&](InstId inst) {
    for (const ValueId operand : module_.operands(inst)) {
      uses |= module_.DefiningBlock(operand) == loop.body();
    }
  });
  return uses;
}

bool Plan::IsDereference(InstId load) const {
  const ValueId pointer = MemoryView(module_, load).pointer();
  const Op source = module_.op(pointer);
  return source != Op::kVar && (source != Op::kAccess || !IsNested(pointer));
}

}  // namespace loopguard::wgsl_writer
