// In SPIR-V a value may be used wherever it dominates. In the IR it may be used only in its own
// block, so one that outlives its block has to be handed out by the jumps that leave it.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/walker.h"
#include "src/reader/spirv/structure.h"
#include "src/spirv/carried.h"

namespace loopguard::spirv {
namespace {

// Many values that leave by many exits make a product. This bounds it, in steps for each word.
constexpr size_t kStepsPerWord = 16;
constexpr size_t kFreeSteps = size_t{1} << 16;

// Moments in a walk over the function. One that the walk has not come to is 0.
struct Interval {
  bool Contains(uint32_t moment) const { return begin <= moment && moment <= end; }
  uint32_t begin = 0;
  uint32_t end = 0;
};

class Scoper : public Visitor {
 public:
  Scoper(ReaderState& state, const FunctionOutline& outline)
      : state_(state),
        module_(state.module),
        outline_(outline),
        steps_left_(kFreeSteps + (kStepsPerWord * (outline.end - outline.begin))) {}

  void Run(BlockId body, InstId first_inst, BlockId first_block) {
    first_inst_ = first_inst.index;
    first_block_ = first_block.index;
    body_ = body;
    insts_.resize(module_.inst_bound() - first_inst_);
    blocks_.resize(module_.block_bound() - first_block_ + 1);
    all_jumps_.reserve(blocks_.size());
    Walk(module_, body, *this);
    if (work_.empty()) return;
    for (const InstId jump : all_jumps_) {
      jumps_[{JumpView(module_, jump).target(), module_.op(jump) == Op::kContinue}].push_back(jump);
    }
    std::erase_if(work_, [&](const Use& use) {
      return IsVisible(module_.operands(use.user)[use.index], Span(use.user).begin);
    });
    while (!work_.empty() && state_.ok()) {
      const Use use = work_.back();
      work_.pop_back();
      module_.SetOperand(use.user, use.index, Reach(use));
    }
  }

  void EnterBlock(BlockId block) { Span(block).begin = ++now_; }
  void LeaveBlock(BlockId block) { Span(block).end = ++now_; }
  void LeaveControl(InstId control) { Span(control).end = ++now_; }
  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    if (Has(op, kJump) && op != Op::kNextIteration) all_jumps_.push_back(inst);
    const Values operands = module_.operands(inst);
    for (uint32_t index = 0; index < operands.size(); ++index) {
      if (!IsInSight(operands[index])) work_.push_back({inst, index, IsGuess(inst)});
    }
    ++now_;
    Span(inst) = {now_, Has(op, kControl) ? 0 : now_};
  }

 private:
  struct Use {
    InstId user;
    uint32_t index;
    bool is_guess;  // It may not be a use at all, so it is no error if the value cannot get there.
  };
  // The exits of a control instruction, or with `true` its `continue`s.
  using Join = std::pair<InstId, bool>;

  Interval& Span(InstId inst) { return insts_[inst.index - first_inst_]; }
  Interval& Span(BlockId block) {
    return blocks_[block == body_ ? 0 : block.index - first_block_ + 1];
  }

  std::span<const InstId> JumpsTo(Join join) const {
    const auto found = jumps_.find(join);
    return found == jumps_.end() ? std::span<const InstId>() : found->second;
  }

  bool IsGuess(InstId inst) const {
    const std::optional<CarriedView> carried = As<CarriedView>(module_, inst);
    return carried && (carried->Is(kVerbatim) || carried->Is(kDebug));
  }

  uint32_t Birth(ValueId value) {
    const Inst& record = module_[value];
    if (record.op == Op::kParam) return Span(record.block).begin;
    return Span(record.op == Op::kResult ? InstId(record.aux) : value).end;
  }

  // During the walk: whether `value` has been met, in a block that has not yet been left. Nearly
  // all operands are, and only the others need the whole function's intervals.
  bool IsInSight(ValueId value) {
    const BlockId block = module_.DefiningBlock(value);
    return !block || block == Module::root() || (Span(block).end == 0 && Birth(value) != 0);
  }

  // The loop whose body is `block` and whose continuing block holds `moment`, or none.
  InstId ContinuedLoop(BlockId block, uint32_t moment) {
    const std::optional<LoopView> loop = As<LoopView>(module_, module_[block].parent);
    const bool found = loop && loop->body() == block && Span(loop->continuing()).Contains(moment);
    return found ? loop->id() : InstId();
  }

  bool IsVisible(ValueId value, uint32_t moment) {
    const BlockId block = module_.DefiningBlock(value);
    if (!block || block == Module::root()) return true;
    if (Span(block).Contains(moment)) return Birth(value) < moment;
    const InstId loop = ContinuedLoop(block, moment);
    if (!loop) return false;
    const std::span<const InstId> continues = JumpsTo({loop, true});
    return continues.empty() || Birth(value) < Span(continues[0]).begin;
  }

  // Queues those operands of `user`, from `first` on, that are out of its sight.
  void Require(InstId user, uint32_t first, bool is_guess) {
    const Values operands = module_.operands(user);
    for (uint32_t index = first; index < operands.size(); ++index) {
      if (!IsVisible(operands[index], Span(user).begin)) work_.push_back({user, index, is_guess});
    }
  }

  void Spend(size_t steps) {
    if (steps > steps_left_) {
      state_.binary.FailAt(
          outline_.begin,
          fmt::format("too many values outlive their constructs: passing them on takes more than "
                      "the limit of {} steps for each word of the function",
                      kStepsPerWord));
    }
    steps_left_ -= std::min(steps, steps_left_);
  }

  // A value that the user can see, and that equals its operand.
  ValueId Reach(const Use& use) {
    const ValueId value = module_.operands(use.user)[use.index];
    if (IsUnfitForPhi(value)) return Repeat(value, use);
    const uint32_t moment = Span(use.user).begin;
    for (BlockId block = module_.DefiningBlock(value); !Span(block).Contains(moment);) {
      Spend(1);
      const InstId control = module_[block].parent;
      if (ContinuedLoop(block, moment)) return HandOut({control, true}, value, use.is_guess);
      block = module_[control].block;
      if (Span(block).Contains(moment) && Span(control).end < moment) {
        return HandOut({control, false}, value, use.is_guess);
      }
    }
    if (!use.is_guess) FailDominance(value);
    return module_.Undef(module_.type_of(value));
  }

  void FailDominance(ValueId value) {
    const uint32_t id = module_.origin(value);
    const uint32_t offset = state_.binary[id].offset;
    state_.binary.FailAt(offset != 0 ? offset : outline_.begin,
                         "a value that is defined here is used where it does not dominate");
  }

  ValueId HandOut(Join join, ValueId value, bool is_guess) {
    ValueId& stand_in = stand_ins_[{join, value}];
    if (stand_in) return stand_in;
    const auto [control, continues] = join;
    const TypeId type = module_.type_of(value);
    stand_in = continues ? module_.AddParam(LoopView(module_, control).continuing(), type)
                         : module_.AddResult(control, type);
    Spend(JumpsTo(join).size());
    for (const InstId jump : JumpsTo(join)) {
      module_.AddOperand(jump, value);
      Require(jump, static_cast<uint32_t>(module_.operands(jump).size() - 1), is_guess);
    }
    return stand_in;
  }

  // Pointers and images. They come from instructions that can be run again instead.
  bool IsUnfitForPhi(ValueId value) const {
    if (module_.type_info(value).kind == TypeKind::kPointer) return true;
    const Op op = module_.op(value);
    if ((state_.type_marks.Get(module_.type_of(value)) & kHandle) == 0) return false;
    if (op != Op::kLoad) return IsRepeatable(op);
    return module_.type_info(MemoryView(module_, value).pointer()).space == AddressSpace::kHandle;
  }
  static bool IsRepeatable(Op op) { return Has(op, kPure) || op == Op::kSpirvEffect; }

  ValueId Repeat(ValueId value, const Use& use) {
    const Inst record = module_[value];
    const std::vector<ValueId> operands(module_.operands(value).begin(),
                                        module_.operands(value).end());
    const uint32_t moment = Span(use.user).begin;
    Spend(1 + operands.size() + (Has(record.op, kForeign) ? module_.words(record.aux).size() : 0));
    if (!(IsRepeatable(record.op) || record.op == Op::kLoad) || Birth(value) > moment) {
      state_.binary.FailAt(std::max(state_.binary[module_.origin(value)].offset, outline_.begin),
                           "a pointer or an image is used outside its construct, out of reach");
      return value;
    }
    const InstId copy = module_.NewInst(record.op, record.type, operands, record.aux);
    module_.Insert(module_[use.user].block, use.user, copy);
    module_.SetFlags(copy, record.flags);
    module_.SetOrigin(copy, module_.origin(value));
    insts_.resize(module_.inst_bound() - first_inst_);
    Span(copy) = Span(use.user);
    Require(copy, 0, use.is_guess);
    return copy;
  }

  ReaderState& state_;
  Module& module_;
  const FunctionOutline& outline_;
  size_t steps_left_;
  uint32_t now_ = 0;
  BlockId body_;
  uint32_t first_inst_ = 0;
  uint32_t first_block_ = 0;
  std::vector<Interval> insts_;
  std::vector<Interval> blocks_;
  std::vector<InstId> all_jumps_;
  absl::flat_hash_map<Join, std::vector<InstId>> jumps_;  // In program order.
  absl::flat_hash_map<std::pair<Join, ValueId>, ValueId> stand_ins_;
  std::vector<Use> work_;
};

}  // namespace

void ScopeValues(ReaderState& state, const FunctionOutline& outline, FunctionId function,
                 InstId first_inst, BlockId first_block) {
  // In a single block, each value was read before its uses and stays in view.
  if (first_block.index == state.module.block_bound()) return;
  Scoper(state, outline).Run(state.module[function].body, first_inst, first_block);
}

}  // namespace loopguard::spirv
