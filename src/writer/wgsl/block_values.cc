// WGSL has no block parameters or results, so each becomes a variable that jumps store to and that
// each use loads. A jump loads all its arguments before it stores, so values may swap.
#include <vector>

#include "loopguard/ir/builder.h"
#include "loopguard/ir/walker.h"
#include "src/writer/wgsl/legalize.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {
namespace {

class BlockValueLowering : public Visitor {
 public:
  explicit BlockValueLowering(Module& module)
      : module_(module), b_(module), lowered_(module.inst_bound()) {}

  void Run(BlockId body) {
    ForEachInst(module_, body, [&](InstId inst) { Survey(inst); });
    Walk(module_, body, *this);
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    b_.Before(inst);
    if (Has(op, kJump) && IsLowered(JumpView(module_, inst).target())) return LowerJump(inst);
    if (Has(op, kControl) && IsLowered(inst)) DeclareResults(inst);
    for (uint32_t at = 0; at < module_.operands(inst).size(); ++at) {
      const ValueId operand = module_.operands(inst)[at];
      if (VariableOf(operand)) module_.SetOperand(inst, at, Read(operand));
    }
  }

  void LeaveControl(InstId control) {
    if (!IsLowered(control)) return;
    module_.SetResults(control, {});
    if (module_.op(control) != Op::kLoop) return;
    for (const BlockId block : module_.blocks(control)) module_.SetParams(block, {});
  }

 private:
  // What is known of a value or a control instruction.
  struct Lowered {
    ValueId variable = {};
    ValueId source = {};  // What every exit gives a loop's result: itself if they differ.
    uint32_t uses = 0;
    bool is_lowered = false;
  };
  struct Copy {
    ValueId to;
    ValueId from;
  };

  bool IsLowered(InstId control) const { return lowered_[control].is_lowered; }
  ValueId VariableOf(ValueId value) const { return lowered_.Get(value).variable; }
  ValueId Read(ValueId value) { return VariableOf(value) ? b_.Load(VariableOf(value)) : value; }
  void Declare(ValueId value, ValueId initializer) {
    lowered_[value].variable = initializer ? b_.Var(module_.name(value), initializer)
                                           : b_.Var(module_.name(value), module_.type_of(value));
  }

  void Survey(InstId inst) {
    const Op op = module_.op(inst);
    for (const ValueId operand : module_.operands(inst)) ++lowered_[operand].uses;
    if (Has(op, kControl)) lowered_[inst].is_lowered = !AsShortCircuit(module_, inst);
    if (op != Op::kExitLoop && op != Op::kBreakIf) return;
    const Values results = module_.results(JumpView(module_, inst).target());
    for (size_t at = 0; at < results.size(); ++at) {
      const ValueId given = op == Op::kExitLoop ? module_.operands(inst)[at] : results[at];
      ValueId& source = lowered_[results[at]].source;
      source = !source || source == given ? given : results[at];
    }
  }

  void DeclareResults(InstId control) {
    ForwardResults(control);
    for (uint32_t at = 0; at < module_.results(control).size(); ++at) {
      const ValueId result = module_.results(control)[at];
      if (!VariableOf(result) && !ShareWithParameter(control, result)) Declare(result, {});
    }
  }

  // A result whose only use is the `exit_if` or `exit_switch` right after it shares the variable of
  // the outer result, which keeps `else if` flat.
  void ForwardResults(InstId control) {
    const auto exit = As<JumpView>(module_, module_[control].next);
    if (!exit || (exit->op() != Op::kExitIf && exit->op() != Op::kExitSwitch)) return;
    for (size_t at = 0; at < exit->arguments().size(); ++at) {
      const ValueId given = exit->arguments()[at];
      if (module_.op(given) == Op::kResult && module_[given].aux == control.index &&
          lowered_[given].uses == 1) {
        lowered_[given].variable = VariableOf(module_.results(exit->target())[at]);
      }
    }
  }

  // A result that is always a parameter's last value is its variable, which keeps `while` a
  // `while`.
  bool ShareWithParameter(InstId control, ValueId result) {
    const ValueId param = lowered_[result].source;
    if (module_.op(param) != Op::kParam) return false;
    const LoopView loop(module_, control);
    const InstId start = module_[loop.initializer()].last;
    if (module_[param].block != loop.body() || module_.op(start) != Op::kNextIteration)
      return false;
    const ValueId first = JumpView(module_, start).arguments()[module_.index_of(param)];
    if (module_.DefiningBlock(first) == loop.initializer()) return false;
    if (!VariableOf(param)) Declare(param, Read(first));
    lowered_[result].variable = VariableOf(param);
    return true;
  }

  void LowerJump(InstId jump) {
    const InstId target = JumpView(module_, jump).target();
    const auto loop = As<LoopView>(module_, target);
    copies_.clear();
    ValueId condition;
    switch (module_.op(jump)) {
      case Op::kBreakIf: {
        const BreakIfView break_if(module_, jump);
        Assign(loop->results(), break_if.exit_arguments());
        Assign(module_.params(loop->body()), break_if.next_arguments());
        condition = Read(break_if.condition());
        break;
      }
      case Op::kContinue: Assign(module_.params(loop->continuing()), module_.operands(jump)); break;
      case Op::kNextIteration:
        if (module_[jump].block == loop->initializer()) return DeclareParameters(*loop, jump);
        Assign(module_.params(loop->body()), module_.operands(jump));
        break;
      default: Assign(module_.results(target), module_.operands(jump));
    }
    for (Copy& copy : copies_) copy.from = Read(copy.from);
    for (const Copy& copy : copies_) b_.Store(copy.to, copy.from);
    module_.SetOperands(jump, {&condition, condition ? 1U : 0U});
  }

  void Assign(Values to, Values from) {
    for (size_t at = 0; at < to.size(); ++at) {
      const ValueId variable = VariableOf(to[at]);
      if (variable != VariableOf(from[at])) copies_.push_back({variable, from[at]});
    }
  }

  void DeclareParameters(const LoopView& loop, InstId start) {
    for (uint32_t at = 0; at < module_.params(loop.continuing()).size(); ++at) {
      Declare(module_.params(loop.continuing())[at], {});
    }
    for (uint32_t at = 0; at < module_.params(loop.body()).size(); ++at) {
      const ValueId param = module_.params(loop.body())[at];
      if (!VariableOf(param)) Declare(param, Read(module_.operands(start)[at]));
    }
    module_.SetOperands(start, {});
  }

  Module& module_;
  Builder b_;
  IdMap<InstId, Lowered> lowered_;
  std::vector<Copy> copies_;
};

}  // namespace

void LowerBlockValues(Module& module) {
  BlockValueLowering lowering(module);
  for (const FunctionId function : module.functions()) lowering.Run(module[function].body);
}

}  // namespace loopguard::wgsl_writer
