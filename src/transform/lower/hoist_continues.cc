// Turns each `continue` inside a `switch` into an exit from it and a `continue` after it. FXC
// refuses the former, and SPIRV-Cross prints a switch of one case as a `do` loop, which would catch
// it.
#include <vector>

#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"
#include "src/transform/lower/subset.h"

namespace loopguard::spirv {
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
    const ValueVector arguments = b_.operands(jump);
    if (!inner.flag) {
      b_.Before(inner.control);
      inner.loop = JumpView(module_, jump).target();
      inner.flag = b_.Var("continued", b_.Bool(false));
      for (const ValueId value : arguments)
        inner.arguments.push_back(b_.Temporary(b_.type_of(value)));
    }
    const std::optional<IfView> branch = BareIfOf(module_, jump);
    b_.Before(branch ? branch->id() : jump);
    for (size_t at = 0; at < arguments.size(); ++at) b_.Store(inner.arguments[at], arguments[at]);
    const ValueId taken = branch ? branch->condition() : b_.Bool(true);
    const bool is_else = branch && module_[jump].block == branch->false_block();
    b_.Store(inner.flag, is_else ? b_.Not(taken) : taken);
    ValueVector unused;
    for (size_t at = 0; at < module_.results(inner.control).size(); ++at) {
      unused.push_back(b_.Zero(b_.type_of(module_.results(inner.control)[at])));
    }
    module_.Replace(jump, Op::kExitSwitch, unused, inner.control.index);
  }

  Rewriter b_;
  Module& module_;
  std::vector<Breakable> open_;
};

}  // namespace

absl::Status HoistContinues(Module& module, Lowering& /*lowering*/) {
  ContinueHoister hoister(module);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, hoister);
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
