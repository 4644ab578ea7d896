#include "src/analysis/outline.h"

#include <utility>

#include "loopguard/ir/walker.h"

namespace loopguard::analysis {

class Outline::Walker : public Visitor {
 public:
  explicit Walker(Outline& outline) : out_(outline), module_(outline.module_) {}

  void EnterBlock(BlockId block) {
    const InstId control = module_[block].parent;
    out_.blocks_[block].begin = ++position_;
    if (!control) {
      function_ = module_[block].function;
      here_ = {};
    } else if (module_.op(control) == Op::kIf) {
      EnterArm(IfView(module_, control), block);
    } else if (module_.op(control) == Op::kSwitch) {
      EnterCase(SwitchView(module_, control), block);
    } else {
      EnterLoopBlock(LoopView(module_, control), block);
    }
    out_.blocks_[block].loop = loop_;
    for (const ValueId param : module_.params(block)) {
      const bool is_root = !control && module_.type_info(param).kind == TypeKind::kPointer;
      out_.values_[param] = {position_, is_root ? param : ValueId()};
    }
  }

  void Visit(InstId inst) {
    const Op op = module_.op(inst);
    out_.values_[inst].position = ++position_;
    if (op == Op::kAccess || op == Op::kLet) {
      out_.values_[inst].root = out_.root(module_.operands(inst)[0]);
    } else if (Has(op, kWrites | kControl | kTerminator | kConvergent | kForeign) ||
               op == Op::kVar) {
      VisitEffect(inst, op);
    } else if (module_.dialect() == Dialect::kSpirv && op != Op::kLoad && op != Op::kLoadLane) {
      NoteEscapes(inst);
    }
  }

  void LeaveBlock(BlockId block) { out_.blocks_[block].end = ++position_; }

  void LeaveControl(InstId control) {
    const Join& exits = ExitsOf(control);
    here_ = open_.back();
    open_.pop_back();
    // Hardening makes an `unreachable` after a loop return, which a continuing block cannot.
    if (exits.count == 0 && !here_.in_continuing) here_.reachable = false;
    if (module_.op(control) == Op::kLoop) {
      // A guard may add an exit that has passed no test, so the loop's own tell nothing.
      LoopOutline& loop = out_.loops_[loop_];
      loop.end = position_;
      out_.inner_first_.push_back(loop_);
      loop_ = loop.parent;
      out_.loops_[loop_].nested_return |= loop.nested_return || (loop.behaviors & kMayReturn) != 0;
    } else if (exits.count != 0) {
      here_.tests = exits.common;
    }
    for (const ValueId result : module_.results(control)) out_.values_[result].position = position_;
  }

 private:
  // A default case is told apart from at most this many other selectors.
  static constexpr uint32_t kMaxDefaultTests = 8;

  struct State {
    TestId tests = {};
    bool reachable = true;
    bool in_continuing = false;
  };

  Join& ExitsOf(InstId control) { return out_.blocks_[module_.blocks(control)[0]].join; }
  Join& ContinuesOf(InstId loop) { return out_.blocks_[LoopView(module_, loop).continuing()].join; }

  TestId Pass(TestId parent, Test test) {
    const Test& up = out_[parent];
    const Test& far = out_[up.skip];
    test.parent = parent;
    test.depth = up.depth + 1;
    test.skip = up.depth - far.depth == far.depth - out_[far.skip].depth ? far.skip : parent;
    return out_.tests_.Add(test);
  }

  TestId CommonAncestor(TestId a, TestId b) const {
    if (out_[a].depth < out_[b].depth) std::swap(a, b);
    const uint32_t depth = out_[b].depth;
    while (out_[a].depth > depth) {
      a = out_[out_[a].skip].depth >= depth ? out_[a].skip : out_[a].parent;
    }
    while (a != b) {
      const bool far = out_[a].skip != out_[b].skip;
      a = far ? out_[a].skip : out_[a].parent;
      b = far ? out_[b].skip : out_[b].parent;
    }
    return a;
  }

  void AddEdge(Join& join, Site site) {
    join.common = join.count++ == 0 ? site.tests : CommonAncestor(join.common, site.tests);
    join.last = out_.edges_.Add({site, join.last});
  }

  void EnterArm(const IfView& branch, BlockId block) {
    const bool holds = block == branch.true_block();
    const ValueId condition = branch.condition();
    here_ = open_.back();
    here_.tests =
        Pass(here_.tests, {.branch = branch.id(), .condition = condition, .holds = holds});
    if (module_.IsConstant(condition) && (module_.bits(condition) != 0) != holds) {
      here_.reachable = false;
    }
  }

  void EnterCase(const SwitchView& branch, BlockId block) {
    here_ = open_.back();
    const Values selectors = module_.selectors(block);
    if (selectors.size() != 1) return;
    const auto pass = [&](ValueId selector, bool holds) {
      here_.tests = Pass(here_.tests, {.branch = branch.id(),
                                       .condition = branch.selector(),
                                       .equals = selector,
                                       .holds = holds});
    };
    if (selectors[0]) return pass(selectors[0], true);
    uint32_t passed = 0;
    for (const BlockId other : branch.blocks()) {
      for (const ValueId selector : module_.selectors(other)) {
        if (selector && passed++ < kMaxDefaultTests) pass(selector, false);
      }
    }
  }

  void EnterLoopBlock(const LoopView& loop, BlockId block) {
    if (block == loop.body()) {
      loop_ = out_.loops_.Add({.inst = loop.id(),
                               .parent = loop_,
                               .body = block,
                               .begin = position_,
                               .entry_tests = here_.tests});
      ContinuesOf(loop.id()).before = here_.tests;
    } else if (block == loop.continuing()) {
      const Join& continues = ContinuesOf(loop.id());
      here_ = {continues.count != 0 ? continues.common : continues.before, continues.count != 0,
               /*in_continuing=*/true};
    }
  }

  // Kept out of the walk's loop, which most instructions only pass through.
  [[gnu::noinline]] void VisitEffect(InstId inst, Op op) {
    switch (op) {
      case Op::kVar:
        out_.values_[inst].root = inst;
        if (function_) out_.writes_.push_back(inst);
        break;
      case Op::kStore:
      case Op::kStoreLane: VisitStore(MemoryView(module_, inst)); return;
      case Op::kCall:
        out_.calls_.push_back(inst);
        out_.functions_[CallView(module_, inst).callee()].callers.push_back({inst, here_.tests});
        return;
      default:
        if (Has(op, kControl | kTerminator | kConvergent)) VisitFlow(inst, op);
    }
    if (module_.dialect() == Dialect::kSpirv) NoteEscapes(inst);
  }

  void VisitStore(const MemoryView& store) {
    const ValueId root = out_.root(store.pointer());
    if (root && module_.type_info(root).space <= AddressSpace::kPrivate) {
      out_.writes_.push_back(store.id());
    }
    if (const ValueId stored = out_.root(store.stored())) out_.escapes_.push_back(stored);
  }

  void Behave(uint8_t behaviors) {
    out_.loops_[loop_].behaviors |= behaviors;
    out_.functions_[function_].behaviors |= behaviors;
  }

  void VisitFlow(InstId inst, Op op) {
    const Site site = {inst, here_.tests};
    const InstId target = JumpView(module_, inst).target();
    switch (op) {
      case Op::kIf:
      case Op::kSwitch:
      case Op::kLoop:
        ExitsOf(inst).before = here_.tests;
        open_.push_back(here_);
        break;
      case Op::kExitLoop: out_.loops_[loop_].exits.push_back(site); [[fallthrough]];
      case Op::kExitIf:
      case Op::kExitSwitch: AddEdge(ExitsOf(target), site); break;
      case Op::kContinue: AddEdge(ContinuesOf(target), site); break;
      case Op::kNextIteration:
        if (module_[inst].block == LoopView(module_, target).continuing()) LeadBack(target, site);
        break;
      case Op::kBreakIf: {
        Test test = {.branch = inst, .condition = BreakIfView(module_, inst).condition()};
        LeadBack(target, {inst, Pass(here_.tests, test)});
        test.holds = true;
        out_.loops_[loop_].exits.push_back({inst, Pass(here_.tests, test)});
        AddEdge(ExitsOf(target), out_.loops_[loop_].exits.back());
        break;
      }
      case Op::kReturn:
        out_.functions_[function_].returns.push_back(site);
        if (loop_) out_.loops_[loop_].exits.push_back(site);
        Behave(kMayReturn);
        break;
      case Op::kUnreachable:
        out_.functions_[function_].has_unreachable = true;
        if (here_.reachable) FallThrough(site);
        break;
      case Op::kTerminate: FallThrough(site); break;
      case Op::kSpirvUnknown: Behave(kIsConvergent | kMayTerminate | kHasUnknownOp); break;
      default: Behave(kIsConvergent);
    }
  }

  void LeadBack(InstId loop, Site site) {
    if (ContinuesOf(loop).count != 0) out_.loops_[loop_].back_edge = site;
  }

  void FallThrough(Site site) {
    Behave(kMayTerminate);
    const InstId control = module_.Parent(site.inst);
    if (!control) return;
    const bool in_body = loop_ && out_[loop_].body == module_[site.inst].block;
    AddEdge(in_body ? ContinuesOf(control) : ExitsOf(control), site);
  }

  void NoteEscapes(InstId inst) {
    // Debug information names variables, and makes nothing of them.
    if (module_.op(inst) == Op::kSpirvPure && module_.type_of(inst) == kVoid) return;
    for (const ValueId operand : module_.operands(inst)) {
      if (const ValueId root = out_.root(operand)) out_.escapes_.push_back(root);
    }
  }

  Outline& out_;
  const Module& module_;
  Position position_ = 0;
  FunctionId function_;
  LoopId loop_;
  State here_;
  std::vector<State> open_;  // The state before each control instruction that we are in.
};

Outline::Outline(const Module& module)
    : module_(module),
      values_(module.inst_bound()),
      blocks_(module.block_bound()),
      functions_(module.function_bound()) {
  tests_.reserve(module.block_bound());
  edges_.reserve(module.block_bound());
  loops_.reserve(module.block_bound() / 3 + 1);
  writes_.reserve(module.inst_bound() / 4);
  Walker walker(*this);
  Walk(module, Module::root(), walker);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, walker);
}

std::vector<InstId> OwnInstructions(const Module& module, const LoopView& loop) {
  std::vector<InstId> own;
  std::vector<InstId> resume = {module[loop.continuing()].first, module[loop.body()].first};
  while (!resume.empty()) {
    const InstId inst = resume.back();
    resume.pop_back();
    if (!inst) continue;
    own.push_back(inst);
    resume.push_back(module[inst].next);
    if (module.op(inst) != Op::kIf && module.op(inst) != Op::kSwitch) continue;
    const IdRange<BlockId> blocks = module.blocks(inst);
    for (uint32_t n = blocks.size(); n-- > 0;) resume.push_back(module[blocks[n]].first);
  }
  return own;
}

}  // namespace loopguard::analysis
