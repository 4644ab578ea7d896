#include "src/transform/hoist_continues.h"

#include <vector>

#include "loopguard/ir/walker.h"
#include "src/transform/editor.h"
#include "src/transform/open_ends.h"

namespace loopguard::transform {
namespace {

class ContinueHoister : public Visitor {
 public:
  explicit ContinueHoister(Module& module) : b_(module), module_(module) {}

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (op == Op::kLoop || op == Op::kSwitch) open_.push_back({.control = inst});
    if (op == Op::kContinue) HoistIfInSwitch(inst);
  }

  void LeaveControl(InstId control) {
    if (module_.op(control) == Op::kIf) return;
    const Breakable left = std::move(open_.back());
    open_.pop_back();
    if (!left.flag) return;
    InstId jump;
    b_.After(control);
    b_.If(b_.Load(left.flag), [&] {
      ValueVector arguments;
      for (const ValueId var : left.arguments) arguments.push_back(b_.Load(var));
      jump = b_.Continue(LoopView(module_, left.loop), arguments);
    });
    HoistIfInSwitch(jump);
  }

 private:
  // A loop or switch that the walk is in. The rest is for a switch with a `continue`.
  struct Breakable {
    InstId control;
    InstId loop = {};
    ValueId flag = {};
    ValueVector arguments = {};  // A variable for each argument of `continue`.
  };

  void HoistIfInSwitch(InstId jump) {
    Breakable& inner = open_.back();
    if (module_.op(inner.control) != Op::kSwitch) return;
    const ValueVector arguments = Copy(module_.operands(jump));
    if (!inner.flag) {
      b_.Before(inner.control);
      inner.loop = JumpView(module_, jump).target();
      inner.flag = b_.Var("continued", b_.Bool(false));
      for (const ValueId value : arguments)
        inner.arguments.push_back(b_.Var("", module_.type_of(value)));
    }
    const std::optional<IfView> branch = BareIfOf(module_, jump);
    b_.Before(branch ? branch->id() : jump);
    for (size_t at = 0; at < arguments.size(); ++at) b_.Store(inner.arguments[at], arguments[at]);
    const ValueId taken = branch ? branch->condition() : b_.Bool(true);
    const bool is_else = branch && module_[jump].block == branch->false_block();
    b_.Store(inner.flag, is_else ? b_.Not(taken) : taken);
    const ValueVector unused = ZerosFor(module_, module_.results(inner.control));
    module_.Replace(jump, Op::kExitSwitch, unused, inner.control.index);
  }

  Builder b_;
  Module& module_;
  std::vector<Breakable> open_;
};

}  // namespace

void HoistContinues(Module& module, FunctionId function) {
  ContinueHoister hoister(module);
  Walk(module, module[function].body, hoister);
}

std::optional<IfView> BareIfOf(const Module& module, InstId jump) {
  const std::optional<IfView> branch = As<IfView>(module, module.Parent(jump));
  if (!branch) return std::nullopt;
  const auto first = As<JumpView>(module, module[branch->true_block()].first);
  const auto second = As<JumpView>(module, module[branch->false_block()].first);
  if (!first || !second || first->target() == second->target()) return std::nullopt;
  const auto crosses = [&](const JumpView& arm) {
    return arm.op() == Op::kExitIf && arm.target() != branch->id();
  };
  return crosses(*first) || crosses(*second) ? branch : std::nullopt;
}

}  // namespace loopguard::transform
