#include "src/transform/respelling_obstacles.h"

#include <algorithm>

#include "loopguard/ir/walker.h"
#include "src/transform/join_jumps.h"

namespace loopguard::transform {
namespace {

// Dawn takes 127 levels of statements, so this many of blocks. A function's body is one level, and
// a statement and its block are two more.
constexpr uint32_t kMaxStatementLevels = 126;
constexpr uint32_t kLevelsPerStatement = 2;
// In instructions: a step that may be copied, and all copies in a module.
constexpr size_t kMaxCopiedStep = 48;
constexpr size_t kMaxStepCopies = 65536;

}  // namespace

class RespellingObstacles::Surveyor : public Visitor {
 public:
  explicit Surveyor(RespellingObstacles& out) : module_(out.module_), out_(out) {}

  void EnterBlock(BlockId block) {
    const InstId control = module_[block].parent;
    uint32_t own = 1;
    if (control) {
      const std::optional<LoopView> loop = As<LoopView>(module_, control);
      const bool is_deeper = loop ? block == loop->continuing() : module_.op(control) != Op::kIf;
      own = out_.levels_[module_[control].block].own + kLevelsPerStatement + (is_deeper ? 1 : 0);
      own += out_.filtered_controls_.Get(control);  // The writer may add a scope for the filter.
    }
    out_.levels_[block] = {own, own};
  }
  void Visit(InstId inst) { out_.needs_uniformity_ |= Has(module_.op(inst), kConvergent); }
  void LeaveBlock(BlockId block) {
    const InstId control = module_[block].parent;
    if (!control) return;
    uint32_t& deepest = out_.levels_[module_[control].block].deepest;
    deepest = std::max(deepest, out_.levels_[block].deepest);
  }

 private:
  const Module& module_;
  RespellingObstacles& out_;
};

RespellingObstacles::RespellingObstacles(const Module& module, const LoopAnalysis& analysis)
    : module_(module),
      analysis_(analysis),
      levels_(module.block_bound()),
      copies_left_(kMaxStepCopies) {
  for (const ScopedFilter& scoped : module.scoped_filters()) {
    scoped.block ? filtered_blocks_.Set(scoped.block, 1)
                 : filtered_controls_.Set(scoped.control, 1);
  }
  Surveyor surveyor(*this);
  for (const FunctionId function : module.functions())
    Walk(module, module[function].body, surveyor);
}

std::string_view RespellingObstacles::Admit(const LoopInfo& info, Respelling::Form form,
                                            bool opens_with_test) {
  const LoopView& loop = info.loop;
  if (module_.dialect() != Dialect::kWgsl || info.may_terminate) {
    return "left to Dawn's counter: it holds what WGSL cannot say";
  }
  if (!loop.results().empty() || !module_.params(loop.body()).empty() ||
      !module_.params(loop.continuing()).empty()) {
    return "left to Dawn's counter: its jumps carry values";
  }
  if (filtered_blocks_.Get(loop.continuing()) != 0) {
    return "left to Dawn's counter: a diagnostic filter stands on its continuing block";
  }

  if (LevelsNeeded(loop, form) > kMaxStatementLevels) {
    return "left to Dawn's counter: it is nested too deeply";
  }
  if (needs_uniformity_ && !opens_with_test && MayLoseUniformity(info)) {
    return "left to Dawn's counter: a test at its top could make control flow less uniform";
  }
  const std::optional<size_t> cost = CostOfMovingStep(info);
  if (!cost || *cost > copies_left_) {
    return "left to Dawn's counter: its step cannot be copied to each `continue`";
  }
  copies_left_ -= *cost;
  if (form == Respelling::Form::kRounds) has_rounds_.Set(loop.id(), 1);
  return {};
}

// The deepest level that the new form adds or pushes down. A test that leaves the head becomes an
// `if`, and so does a `break if`, wherever the body continues. Rounds are a loop around it all.
uint32_t RespellingObstacles::LevelsNeeded(const LoopView& loop, Respelling::Form form) const {
  const Levels body = levels_[loop.body()];
  if (body.own > kMaxStatementLevels) return body.own;
  const uint32_t rounds = form == Respelling::Form::kRounds ? 1 : 0;
  const uint32_t breaks = module_.op(module_[loop.continuing()].last) == Op::kBreakIf ? 1 : 0;
  uint32_t level = body.own + (form == Respelling::Form::kCounted ? 0 : kLevelsPerStatement);
  if (rounds + breaks != 0) {
    level = std::max(body.deepest, levels_[loop.continuing()].deepest) +
            (kLevelsPerStatement * (rounds + breaks));
  }
  for (InstId outer = loop.id(); outer; outer = module_.Parent(outer)) {
    level += kLevelsPerStatement * has_rounds_.Get(outer);
  }
  return level;
}

// The instructions that are added by putting the step before each `continue`, if that can be done.
std::optional<size_t> RespellingObstacles::CostOfMovingStep(const LoopInfo& info) const {
  const LoopView& loop = info.loop;
  const bool breaks = module_.op(module_[loop.continuing()].last) == Op::kBreakIf;
  size_t early = 0;
  bool can_copy = true;
  for (const InstId top : InstsOf(module_, loop.body())) {
    ForEachOutsideLoops(module_, top, [&](InstId inst, bool in_switch) {
      if (module_.op(inst) != Op::kContinue || inst == top) return;
      ++early;
      can_copy &= !(breaks && in_switch);  // There a `break` would leave only the switch.
    });
  }
  if (early == 0) return 0;
  size_t size = 0;
  ForEachInst(module_, loop.continuing(), [&](InstId inst) {
    const Op op = module_.op(inst);
    ++size;
    // Invocations that continue in different places would run different copies.
    can_copy &= !Has(op, kConvergent) && !(op == Op::kCall && info.convergent);
    can_copy &= !Has(op, kControl) || (op == Op::kIf && !module_.results(inst).empty());
  });
  return can_copy && size <= kMaxCopiedStep ? std::optional(early * size) : std::nullopt;
}

// WGSL's analysis of uniformity takes the new test for a way past the body. On it a variable keeps
// a value that the loop would have replaced, and a loop that could only return goes on.
bool RespellingObstacles::MayLoseUniformity(const LoopInfo& info) const {
  bool may_lose =
      std::ranges::all_of(info.exits, [&](InstId exit) { return module_.op(exit) == Op::kReturn; });
  for (const BlockId block : {info.loop.body(), info.loop.continuing()}) {
    ForEachInst(module_, block, [&](InstId inst) { may_lose |= MayReplaceValue(inst, info); });
  }
  return may_lose;
}

// Whether `inst` may give a function variable from before the loop a value that owes nothing to its
// old one. `x += 1` and `x[0] = 1` do not.
bool RespellingObstacles::MayReplaceValue(InstId inst, const LoopInfo& info) const {
  const auto is_whole_variable = [&](ValueId value) {
    const Type& type = module_.type_info(value);
    const Op op = module_.op(value);
    return type.kind == TypeKind::kPointer && type.space == AddressSpace::kFunction &&
           op != Op::kAccess && !(op == Op::kVar && analysis_.IsInside(value, info));
  };
  const Op op = module_.op(inst);
  if (op == Op::kCall) return std::ranges::any_of(module_.operands(inst), is_whole_variable);
  if (op != Op::kStore) return false;
  const MemoryView store(module_, inst);
  const auto is_old_value = [&](ValueId value) {
    return module_.op(value) == Op::kLoad &&
           MemoryView(module_, value).pointer() == store.pointer();
  };
  const bool updates = Has(module_.op(store.stored()), kPure) &&
                       std::ranges::any_of(module_.operands(store.stored()), is_old_value);
  return is_whole_variable(store.pointer()) && !updates;
}

}  // namespace loopguard::transform
