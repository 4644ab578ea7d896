// SPIRV-Cross loses the value that a phi takes on some edges, such as a loop's exit when the loop
// is printed as a `for`. So results and block parameters become variables. A jump stores them, and
// each use loads them: none changes while it is in scope.
#include <vector>

#include "src/support/labels.h"
#include "src/transform/hoist_continues.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
namespace {

class PhiDemoter : public Visitor {
 public:
  explicit PhiDemoter(Module& module) : b_(module), module_(module) {
    ForEachInst(module, [&](InstId inst) {
      if (module.op(inst) != Op::kExitLoop) return;
      const ValueVector results = ReceiversOf({module, inst});
      for (size_t at = 0; at < results.size(); ++at) {
        const ValueId given = module.operands(inst)[at];
        const ValueId before = sole_.Get(results[at]);
        sole_.Set(results[at], !before || before == given ? given : results[at]);
      }
    });
  }

  void Visit(InstId inst) {
    if (const std::optional<JumpView> jump = As<JumpView>(module_, inst)) return Store(*jump);
    b_.Before(inst);
    for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
      const ValueId value = module_.operands(inst)[at];
      if (vars_.Get(value)) module_.SetOperand(inst, at, Read(value));
    }
    if (Has(module_.op(inst), kControl)) DeclareVariables(inst);
  }

  void LeaveControl(InstId control) {
    module_.SetResults(control, Remaining(module_.results(control)));
    if (module_.op(control) != Op::kLoop) return;
    for (const BlockId block : module_.blocks(control)) {
      module_.SetParams(block, Remaining(module_.params(block)));
    }
  }

 private:
  static ValueVector CopyOf(Values values) { return {values.begin(), values.end()}; }

  ValueVector ReceiversOf(const JumpView& jump) const {
    if (jump.op() != Op::kContinue && jump.op() != Op::kNextIteration)
      return CopyOf(module_.results(jump.target()));
    const LoopView loop(module_, jump.target());
    return CopyOf(module_.params(jump.op() == Op::kContinue ? loop.continuing() : loop.body()));
  }

  ValueVector Remaining(Values receivers) const {
    ValueVector kept;
    for (const ValueId receiver : receivers) {
      if (!vars_.Get(receiver)) kept.push_back(receiver);
    }
    return kept;
  }

  ValueId Read(ValueId value) { return vars_.Get(value) ? b_.Load(vars_[value]) : value; }

  // No variable holds a pointer, so that is left for check-subset.
  void Declare(ValueId receiver) {
    if (module_.type_info(receiver).kind == TypeKind::kPointer) return;
    vars_.Set(receiver, b_.Var(ShortName(module_.name(receiver)), b_.type_of(receiver)));
  }

  void DeclareVariables(InstId control) {
    const std::optional<LoopView> loop = As<LoopView>(module_, control);
    for (const BlockId block : module_.blocks(control)) {
      for (const ValueId param : CopyOf(module_.params(block))) Declare(param);
    }
    for (const ValueId result : CopyOf(module_.results(control))) {
      // A sum that each exit hands out is in its variable already, so the loop can be a `for`.
      const ValueId given = sole_.Get(result);
      if (loop && module_.op(given) == Op::kParam && module_[given].block == loop->body()) {
        vars_.Set(result, vars_.Get(given));
      } else {
        Declare(result);
      }
    }
  }

  InstId PlaceOfStores(InstId jump) const {
    if (const auto loop = As<LoopView>(module_, module_.Parent(jump))) {
      // What move-continuing has emptied stays empty. Its one `continue` ends the body.
      const bool is_emptied =
          module_[loop->continuing()].first == jump && !HasPlainStep(module_, *loop);
      return is_emptied ? module_[loop->body()].last : jump;
    }
    // Nothing reads a variable until one of the jumps to it has been taken.
    const std::optional<IfView> branch = transform::BareIfOf(module_, jump);
    return branch ? branch->id() : jump;
  }

  // All values are read before any is stored, since two parameters may swap.
  void Store(const JumpView& jump) {
    const ValueVector receivers = ReceiversOf(jump);
    const ValueVector arguments = b_.operands(jump.id());
    std::vector<std::pair<ValueId, ValueId>> stores;
    ValueVector kept;
    b_.Before(PlaceOfStores(jump.id()));
    for (size_t at = 0; at < receivers.size(); ++at) {
      const ValueId var = vars_.Get(receivers[at]);
      if (!var) {
        kept.push_back(arguments[at]);
      } else if (var != vars_.Get(arguments[at])) {
        stores.emplace_back(var, Read(arguments[at]));
      }
    }
    for (const auto& [var, value] : stores) b_.Store(var, value);
    module_.SetOperands(jump.id(), kept);
  }

  Rewriter b_;
  Module& module_;
  IdMap<ValueId, ValueId> vars_;
  // For a loop's result, the value that every exit gives it; or else the result itself.
  IdMap<ValueId, ValueId> sole_;
};

}  // namespace

absl::Status DemotePhis(Module& module, Lowering& /*lowering*/) {
  PhiDemoter demoter(module);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, demoter);
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
