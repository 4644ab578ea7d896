#include "test/reference/bytecode.h"

#include <string>
#include <utility>

#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "test/reference/carried.h"
#include "test/reference/instruction_compiler.h"

namespace loopguard::reference {
namespace {

class Compiler : InstructionCompiler {
 public:
  Compiler(const Module& module, const BytecodeOptions& options)
      : InstructionCompiler(module, options),
        targets_(module.inst_bound()),
        is_left_(module.inst_bound()) {}

  absl::StatusOr<Bytecode> Run() {
    if (!MeasureTypes()) return absl::UnimplementedError("the module is too large to interpret");
    code_.steps.reserve(2 * module_.inst_bound());
    code_.runtime_array_length = options_.runtime_array_length;
    zero_ = Constant(0);
    code_.regions.emplace_back();  // So that 0 is no variable's.
    AllocateVariables();
    code_.functions = IdMap<FunctionId, FunctionCode>(module_.function_bound());
    for (const FunctionId function : module_.functions()) {
      code_.functions[function].params = AllocateAll(module_.params(module_[function].body));
      code_.functions[function].result = Allocate(module_[function].return_type);
    }
    Block(Module::root());
    Emit(Code::kReturn);
    for (const FunctionId function : module_.functions()) {
      code_.functions[function].entry = Here();
      ZeroVariablesOf(function);
      ObserveAll(module_.params(module_[function].body));
      Block(module_[function].body);
    }
    for (Step& step : code_.steps) {
      if (step.code == Code::kCall) step.out = code_.functions[FunctionId(step.out)].entry;
      if (step.code >= Code::kJump && step.code < Code::kCall) step.out = labels_[step.out];
    }
    code_.first_cell = std::move(cell_);
    if (unknown_ == Op::kNone) return std::move(code_);
    return absl::UnimplementedError("cannot interpret " + std::string(Spelling(unknown_)));
  }

 private:
  // The labels of a control instruction follow each other.
  enum Label : uint8_t { kEnd, kLeave, kBody, kContinuing, kLabelCount };

  uint32_t NewLabels(uint32_t count) {
    labels_.resize(labels_.size() + count);
    return labels_.size() - count;
  }
  void Bind(uint32_t label) { labels_[label] = Here(); }

  void Observe(ValueId value) {
    if (options_.observe && module_.type_info(value).kind == TypeKind::kInt) {
      Emit(Code::kObserve, value.index, {cell_[value]});
    }
  }
  void ObserveAll(Values values) {
    for (const ValueId value : values) Observe(value);
  }

  void Block(BlockId block) {
    const bool was_past_guard = past_guard_;
    for (const InstId inst : InstsOf(module_, block)) {
      if (Has(module_.op(inst), kTerminator)) {
        Terminator(inst);
      } else if (Has(module_.op(inst), kControl)) {
        Control(inst);
        past_guard_ |= is_left_[inst] == 0 && barred_returns_ == 0;
      } else {
        Plain(inst);
        Observe(inst);
      }
    }
    past_guard_ = was_past_guard;
  }

  // An initializer or a continuing block.
  void BlockThatCannotReturn(BlockId block) {
    ++barred_returns_;
    Block(block);
    --barred_returns_;
  }

  // --- Control flow.

  void Control(InstId inst) {
    targets_[inst] = NewLabels(kLabelCount);
    const Cells results = AllocateAll(module_.results(inst));
    if (module_.op(inst) == Op::kLoop) {
      Loop({module_, inst}, results);
    } else {
      Branch(inst);
    }
    Bind(targets_[inst] + kEnd);
    ObserveAll(module_.results(inst));
  }

  void Branch(InstId inst) {
    const IdRange<BlockId> blocks = module_.blocks(inst);
    const uint32_t first = NewLabels(blocks.size());
    const uint32_t selector = Use(module_.operands(inst)[0]);
    if (module_.op(inst) == Op::kIf) {
      Emit(Code::kJumpUnless, first + 1, {selector});
    } else {
      uint32_t otherwise = 0;
      Emit(Code::kSettle, 0, {selector});
      for (uint32_t at = 0; at < blocks.size(); ++at) {
        for (const ValueId value : module_.selectors(blocks[at])) {
          if (value) Emit(Code::kJumpIfEqual, first + at, {selector, Use(value)});
          if (!value) otherwise = at;
        }
      }
      Emit(Code::kJump, first + otherwise);
    }
    for (uint32_t at = 0; at < blocks.size(); ++at) {
      Bind(first + at);
      Block(blocks[at]);
    }
  }

  void Loop(const LoopView& loop, Cells results) {
    const uint32_t labels = targets_[loop.id()];
    const uint32_t number = code_.loops.size();
    code_.loops.push_back({loop.id(), AllocateAll(module_.params(loop.body()))});
    AllocateAll(module_.params(loop.continuing()));
    open_loops_.push_back(number);
    Emit(Code::kEnterLoop, number);
    BlockThatCannotReturn(loop.initializer());
    Bind(labels + kBody);
    Emit(Code::kTopOfBody, number);
    ObserveAll(module_.params(loop.body()));
    Block(loop.body());
    Bind(labels + kContinuing);
    Emit(Code::kTrip, number);
    ObserveAll(module_.params(loop.continuing()));
    BlockThatCannotReturn(loop.continuing());
    open_loops_.pop_back();
    code_.loops[number].guard_exit = Here();
    for (uint32_t at = 0; at < results.count; ++at) Copy(results.first + at, zero_, 1);
    Emit(Code::kJump, labels + kEnd);
    Bind(labels + kLeave);
    Emit(Code::kLeaveLoop, number);
  }

  void Jump(InstId control, Label label, Values arguments, Values to) {
    Assign(arguments, to);
    if (label == kEnd || label == kLeave) is_left_[control] = 1;
    Emit(Code::kJump, targets_[control] + label);
  }

  void Take(const JumpView& jump) {
    const InstId target = jump.target();
    const Values arguments = jump.arguments();
    const std::optional<LoopView> loop = As<LoopView>(module_, target);
    if (!loop) return Jump(target, kEnd, arguments, module_.results(target));
    if (jump.op() == Op::kExitLoop) return Jump(target, kLeave, arguments, loop->results());
    if (jump.op() == Op::kContinue) {
      return Jump(target, kContinuing, arguments, module_.params(loop->continuing()));
    }
    Jump(target, kBody, arguments, module_.params(loop->body()));
  }

  void BreakIf(const BreakIfView& test) {
    const LoopView loop(module_, test.target());
    const uint32_t stay = NewLabels(1);
    Emit(Code::kJumpUnless, stay, {Use(test.condition())});
    Jump(loop.id(), kLeave, test.exit_arguments(), loop.results());
    Bind(stay);
    Jump(loop.id(), kBody, test.next_arguments(), module_.params(loop.body()));
  }

  void Terminator(InstId inst) {
    if (const auto test = As<BreakIfView>(module_, inst)) return BreakIf(*test);
    if (const auto jump = As<JumpView>(module_, inst)) return Take(*jump);
    const std::optional<ReturnView> ret = As<ReturnView>(module_, inst);
    if (!ret) return Stop(inst);
    if (ret->value()) Copy(ResultOf(inst).first, Use(ret->value()), ResultOf(inst).count);
    Return();
  }

  Cells ResultOf(InstId inst) const {
    return code_.functions[module_[module_[inst].block].function].result;
  }
  void Return(Code leave = Code::kLeaveLoop) {
    for (const uint32_t number : open_loops_) Emit(leave, number);
    Emit(Code::kReturn);
  }
  void Choose(Cells cells) {
    for (uint32_t at = 0; at < cells.count; ++at) Emit(Code::kChoose, cells.first + at);
  }

  void Stop(InstId inst) {
    // This stands in for hardening, as the interpreter's own guards do.
    if (module_.op(inst) == Op::kUnreachable && past_guard_ && barred_returns_ == 0) {
      Emit(Code::kZero, ResultOf(inst).first, {0, ResultOf(inst).count});
      return Return(Code::kAbandonLoop);
    }
    const uint32_t returns = NewLabels(1);
    Emit(Code::kStop, inst.index, {module_.op(inst) == Op::kTerminate});
    Emit(Code::kJump, returns);
    FallOut(module_[inst].block);
    Bind(returns);
    Choose(ResultOf(inst));
    Return();
  }

  // Leaves a control instruction's block by its own way out, with any values.
  void FallOut(BlockId block) {
    const InstId control = module_[block].parent;
    if (!control) return;
    const auto jump = [&](Label label, Values to) {
      for (const ValueId value : to) Choose({cell_[value], SizeOf(value)});
      Jump(control, label, {}, {});
    };
    const std::optional<LoopView> loop = As<LoopView>(module_, control);
    if (!loop) return jump(kEnd, module_.results(control));
    if (block == loop->body()) return jump(kContinuing, module_.params(loop->continuing()));
    jump(kBody, module_.params(loop->body()));
  }

  IdMap<InstId, uint32_t> targets_;  // A control instruction's first label.
  IdMap<InstId, uint8_t> is_left_;   // Whether a jump leads to what follows a control instruction.
  std::vector<uint32_t> labels_;
  std::vector<uint32_t> open_loops_;
  bool past_guard_ = false;  // Whether only the guard of a loop can lead here.
  uint32_t barred_returns_ = 0;
};

}  // namespace

absl::StatusOr<Bytecode> Compile(const Module& module, const BytecodeOptions& options) {
  bool needs_spelling = false;
  ForEachInst(module, [&](InstId inst) { needs_spelling |= NeedsSpelling(module.op(inst)); });
  if (!needs_spelling) return Compiler(module, options).Run();
  const absl::StatusOr<Module> plain = SpellOutCarried(module);
  if (!plain.ok()) return plain.status();
  return Compiler(*plain, options).Run();
}

}  // namespace loopguard::reference
