// WGSL's behaviour analysis, which decides what it takes for reachable, and for a loop that ends.
#include <cstdint>

#include "loopguard/ir/views.h"
#include "src/writer/wgsl/plan.h"

namespace loopguard::wgsl_writer {
namespace {

// How a statement can end, by WGSL's behaviour analysis.
enum Behaviours : uint8_t {
  kNext = 1 << 0,
  kBreaksLoop = 1 << 1,
  kBreaksSwitch = 1 << 2,
  kContinues = 1 << 3,
  kReturns = 1 << 4,
};

// `unreachable` is written as nothing, since a `return` in its place could cost uniformity.
uint8_t BehavioursOf(Op terminator) {
  switch (terminator) {
    case Op::kExitLoop: return kBreaksLoop;
    case Op::kExitSwitch: return kBreaksSwitch;
    case Op::kContinue: return kContinues;
    case Op::kBreakIf: return kNext | kBreaksLoop;
    case Op::kReturn: return kReturns;
    default: return kNext;
  }
}

uint8_t Sequence(uint8_t first, uint8_t second) {
  return (first & kNext) != 0 ? (first & ~kNext) | second : first;
}

class BehaviourAnalysis {
 public:
  BehaviourAnalysis(const Module& module, NoteTable& notes)
      : module_(module), notes_(notes), controls_of_(module.block_bound(), kNext) {}

  // Takes the control instructions from the inside out, and those of one block from the last.
  void Prepend(InstId control) {
    const uint8_t whole = module_.op(control) == Op::kLoop ? OfLoop(control) : OfBranches(control);
    uint8_t& rest = controls_of_[module_[control].block];
    rest = Sequence(whole, rest);
  }

  // Only once its control instructions have been taken.
  uint8_t OfBlock(BlockId block) {
    const uint8_t controls = controls_of_[block];
    if ((controls & kNext) == 0) return controls;
    const InstId last = module_[block].last;
    notes_[last].flags |= Notes::kReached;
    return Sequence(controls, BehavioursOf(module_.op(last)));
  }

 private:
  uint8_t OfBranches(InstId control) {
    const IdRange<BlockId> blocks = module_.blocks(control);
    uint8_t all = 0;
    for (const BlockId block : blocks) all |= OfBlock(block);
    if (IsCompoundStatement(module_, control)) return OfBlock(blocks[0]);
    const bool caught = module_.op(control) == Op::kSwitch && (all & kBreaksSwitch) != 0;
    return caught ? (all & ~kBreaksSwitch) | kNext : all;
  }

  uint8_t OfLoop(InstId control) {
    const LoopView loop(module_, control);
    const uint8_t body = OfBlock(loop.body());
    const uint8_t continuing = OfBlock(loop.continuing());
    const bool continues = (body & (kNext | kContinues)) != 0;
    uint8_t exits = (body | (continues ? continuing : 0)) & (kBreaksLoop | kReturns);
    if (exits == 0) {
      notes_[control].flags |= Notes::kLacksExit;
      exits = kBreaksLoop;
    }
    return Sequence(OfBlock(loop.initializer()),
                    (exits & kReturns) | ((exits & kBreaksLoop) != 0 ? kNext : 0));
  }

  const Module& module_;
  NoteTable& notes_;
  IdMap<BlockId, uint8_t> controls_of_;  // The behaviours of a block without its terminator.
};

}  // namespace

void Plan::AnalyzeBehaviours() {
  BehaviourAnalysis analysis(module_, survey_.notes);
  for (size_t at = survey_.controls.size(); at-- > 0;) analysis.Prepend(survey_.controls[at]);
  for (const FunctionId function : module_.functions()) analysis.OfBlock(module_[function].body);
}

}  // namespace loopguard::wgsl_writer
