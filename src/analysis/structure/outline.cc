#include "src/analysis/structure/outline.h"

#include <utility>

#include "loopguard/ir/walker.h"
#include "src/ir/types/op_table.h"

namespace loopguard::analysis {

// What an operation is to the outline, from least to most.
enum class Role : uint8_t { kLoads, kComputes, kStepsPointer, kActs, kControls };

namespace {

constexpr Role RoleOf(Op op) {
  if (op == Op::kLoad || op == Op::kLoadLane) return Role::kLoads;
  if (op == Op::kAccess || op == Op::kLet) return Role::kStepsPointer;
  if (Has(op, kControl)) return Role::kControls;
  const bool acts = Has(op, kWrites | kTerminator | kConvergent | kForeign);
  return acts || op == Op::kVar ? Role::kActs : Role::kComputes;
}

constexpr auto kRoles = TableOfOps(RoleOf);

}  // namespace

class Outline::Walker : public Visitor {
 public:
  Walker(Outline& outline, const Guarantees& guarantees, Arena& arena)
      : out_(outline),
        module_(outline.module_),
        pointers_escape_(!guarantees.pointers_are_plain),
        ignored_(pointers_escape_ ? Role::kLoads : Role::kComputes),
        open_(arena, 0, 16) {}

  void EnterBlock(BlockId block) {
    const InstId control = module_[block].parent;
    out_.blocks_[block].begin = ++position_;
    if (!control) {
      EnterFunction(block);
    } else if (module_.op(control) == Op::kIf) {
      EnterArm(IfView(module_, control), block);
    } else if (module_.op(control) == Op::kSwitch) {
      EnterCase(SwitchView(module_, control), block);
    } else {
      EnterLoopBlock(LoopView(module_, control), block);
    }
    out_.blocks_[block].loop = loop_;
  }

  // Gives each instruction its position, and deals with all but control instructions.
  InstId Skip(InstId inst) {
    const Inst* const records = &module_[InstId()];
    ValueOutline* const values = &out_.values_[InstId()];
    const Role ignored = ignored_;
    Position position = position_;
    for (; inst; inst = records[inst.index].next) {
      values[inst.index].position = ++position;
      const Role role = kRoles[records[inst.index].op];
      if (role <= ignored) continue;
      if (role == Role::kStepsPointer) {
        values[inst.index].root = values[AccessView(module_, inst).base().index].root;
      } else if (role == Role::kControls) {
        break;
      } else {
        Act(inst, records[inst.index].op);
      }
    }
    position_ = position;
    return inst;
  }

  Position position() const { return position_; }

  void Visit(InstId control) {
    ExitsOf(control).before = here_.tests;
    open_.push_back(here_);
  }

  void LeaveBlock(BlockId block) { out_.blocks_[block].end = ++position_; }

  void LeaveControl(InstId control) {
    const Join& exits = ExitsOf(control);
    here_ = open_.back();
    open_.pop_back();
    // Hardening makes an `unreachable` after a loop return, where a `ret` may stand.
    if (exits.edges.count == 0 && here_.may_return) here_.reachable = false;
    if (module_.op(control) == Op::kLoop) {
      // A guard may add an exit that has met no test, so the loop's own tell nothing.
      LoopOutline& loop = out_.loops_[loop_];
      loop.end = position_;
      out_.inner_first_.push_back(loop_);
      loop_ = loop.parent;
      loop.own_positions += loop.end - loop.begin;
      out_.loops_[loop_].own_positions -= loop.end - loop.begin;
      out_.loops_[loop_].nested_return |= loop.nested_return || (loop.behaviors & kMayReturn) != 0;
    } else if (exits.edges.count != 0) {
      here_.tests = exits.common;
      if (module_.op(control) == Op::kSwitch && exits.common == exits.before) {
        PassCasesThatLeave(SwitchView(module_, control), exits);
      }
    }
    for (const ValueId result : module_.results(control)) out_.values_[result].position = position_;
  }

 private:
  struct State {
    TestId tests = {};
    bool reachable = true;
    bool may_return = true;  // False in an initializer or a continuing block, at any depth.
  };

  Join& ExitsOf(InstId control) { return out_.blocks_[module_.blocks(control)[0]].join; }
  Join& ContinuesOf(InstId loop) { return out_.blocks_[LoopView(module_, loop).continuing()].join; }

  TestId AddTest(TestId parent, Test test) {
    const Test& up = out_[parent];
    const Test& far = out_[up.skip];
    test.parent = parent;
    test.depth = up.depth + 1;
    test.skip = up.depth - far.depth == far.depth - out_[far.skip].depth ? far.skip : parent;
    return out_.tests_.Add(test);
  }

  TestId CommonAncestor(TestId a, TestId b) const {
    if (a != b && out_[a].parent == out_[b].parent) return out_[a].parent;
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

  void Append(SiteList& list, Site site) {
    const LinkId link = out_.links_.Add({site});
    (list.count++ == 0 ? list.first : out_.links_[list.last].next) = link;
    list.last = link;
  }

  void AddEdge(Join& join, Site site) {
    join.common = join.edges.count == 0 ? site.tests : CommonAncestor(join.common, site.tests);
    Append(join.edges, site);
  }

  RootOutline& AddRoot(ValueId value) {
    const bool is_own = module_.type_info(value).space <= AddressSpace::kPrivate;
    const RootId root = out_.roots_.Add({.value = value, .is_own = is_own});
    out_.values_[value].root = root;
    return out_.roots_[root];
  }

  void EnterFunction(BlockId body) {
    function_ = module_[body].function;
    here_ = {};
    for (const ValueId param : module_.params(body)) {
      out_.values_[param].position = position_;
      if (module_.type_info(param).kind == TypeKind::kPointer) AddRoot(param);
    }
  }

  void EnterArm(const IfView& branch, BlockId block) {
    const bool holds = block == branch.true_block();
    const ValueId condition = branch.condition();
    here_ = open_.back();
    here_.tests =
        AddTest(here_.tests, {.branch = branch.id(), .condition = condition, .holds = holds});
    if (module_.IsConstant(condition) && (module_.bits(condition) != 0) != holds) {
      here_.reachable = false;
    }
  }

  void EnterCase(const SwitchView& branch, BlockId block) {
    here_ = open_.back();
    const Values selectors = module_.selectors(block);
    if (selectors.size() != 1) return;
    const auto meet = [&](ValueId selector, bool holds) {
      here_.tests = AddTest(here_.tests, {.branch = branch.id(),
                                          .condition = branch.selector(),
                                          .equals = selector,
                                          .holds = holds});
    };
    if (selectors[0]) return meet(selectors[0], true);
    uint32_t others = 0;
    for (const BlockId other : branch.blocks()) {
      for (const ValueId selector : module_.selectors(other)) {
        if (selector && others++ < kMaxDefaultTests) meet(selector, false);
      }
    }
  }

  // After a switch, its selector is not that of a case which never comes out at its end.
  void PassCasesThatLeave(const SwitchView& branch, const Join& exits) {
    if (branch.blocks().size() > kMaxDefaultTests || exits.edges.count > kMaxEdges) return;
    for (const BlockId block : branch.blocks()) {
      const Values selectors = module_.selectors(block);
      bool comes_out = false;
      for (const Site& edge : out_[exits.edges]) {
        const Position at = out_.position(edge.inst);
        comes_out |= out_[block].begin < at && at < out_[block].end;
      }
      if (comes_out || selectors.size() != 1 || !selectors[0]) continue;
      here_.tests =
          AddTest(here_.tests,
                  {.branch = branch.id(), .condition = branch.selector(), .equals = selectors[0]});
    }
  }

  void EnterLoopBlock(const LoopView& loop, BlockId block) {
    for (const ValueId param : module_.params(block)) out_.values_[param].position = position_;
    if (block == loop.initializer()) {
      here_.may_return = false;
    } else if (block == loop.body()) {
      here_.may_return = open_.back().may_return;
      loop_ = out_.loops_.Add({.inst = loop.id(),
                               .parent = loop_,
                               .body = block,
                               .begin = position_,
                               .entry_tests = here_.tests});
      ContinuesOf(loop.id()).before = here_.tests;
    } else {
      const Join& continues = ContinuesOf(loop.id());
      const bool reachable = continues.edges.count != 0;
      here_ = {reachable ? continues.common : continues.before, reachable, /*may_return=*/false};
    }
  }

  void Act(InstId inst, Op op) {
    const Site site = {inst, here_.tests};
    const InstId target = Has(op, kJump) ? JumpView(module_, inst).target() : InstId();
    switch (op) {
      case Op::kVar: {
        RootOutline& root = AddRoot(inst);
        if (function_) Append(root.writes, site);
        break;
      }
      case Op::kStore:
      case Op::kStoreLane: return VisitStore(MemoryView(module_, inst), site);
      case Op::kCall:
        ++out_.functions_[function_].calls;
        return Append(out_.functions_[CallView(module_, inst).callee()].callers, site);
      case Op::kExitLoop: Append(out_.loops_[loop_].exits, site); [[fallthrough]];
      case Op::kExitIf:
      case Op::kExitSwitch: AddEdge(ExitsOf(target), site); break;
      case Op::kContinue: AddEdge(ContinuesOf(target), site); break;
      case Op::kNextIteration:
        if (module_[inst].block == LoopView(module_, target).continuing()) LeadBack(target, site);
        break;
      case Op::kBreakIf: VisitBreakIf(BreakIfView(module_, inst)); break;
      case Op::kReturn:
        Append(out_.functions_[function_].returns, site);
        if (loop_) Append(out_.loops_[loop_].exits, site);
        Behave(kMayReturn);
        break;
      case Op::kUnreachable:
        out_.functions_[function_].has_unreachable = true;
        if (here_.reachable) FallOut(site);
        break;
      case Op::kTerminate: FallOut(site); break;
      case Op::kDiscard: Behave(kMayDiscard); break;
      case Op::kSpirvUnknown:
        Behave(kIsConvergent | kMayTerminate | kHasUnknownOp | kHidesOperands);
        break;
      case Op::kUnknown: Behave(kMayTerminate | kMayDiscard | kHasUnknownOp); [[fallthrough]];
      case Op::kUnknownConvergent: Behave(kIsConvergent); [[fallthrough]];
      case Op::kUnknownWrite: return NoteEscapes(inst);
      default:
        if (Has(op, kConvergent)) Behave(kIsConvergent);
    }
    if (pointers_escape_) NoteEscapes(inst);
  }

  void VisitStore(const MemoryView& store, Site site) {
    RootOutline& root = out_.roots_[out_.RootOf(store.pointer())];
    if (root.is_own) Append(root.writes, site);
    NoteEscape(store.stored());
  }

  void VisitBreakIf(const BreakIfView& branch) {
    Test test = {.branch = branch.id(), .condition = branch.condition()};
    LeadBack(branch.target(), {branch.id(), AddTest(here_.tests, test)});
    test.holds = true;
    const Site exit = {branch.id(), AddTest(here_.tests, test)};
    Append(out_.loops_[loop_].exits, exit);
    AddEdge(ExitsOf(branch.target()), exit);
  }

  void Behave(uint8_t behaviors) {
    out_.loops_[loop_].behaviors |= behaviors;
    out_.functions_[function_].behaviors |= behaviors;
  }

  void LeadBack(InstId loop, Site site) {
    if (ContinuesOf(loop).edges.count != 0) out_.loops_[loop_].back_edge = site;
  }

  // Adds the edge of the block's own way out.
  void FallOut(Site site) {
    Behave(kMayTerminate);
    const InstId control = module_.Parent(site.inst);
    if (!control) return;
    if (module_.op(control) != Op::kLoop) return AddEdge(ExitsOf(control), site);
    if (module_[site.inst].block == out_[loop_].body) return AddEdge(ContinuesOf(control), site);
    LeadBack(control, site);
  }

  void NoteEscapes(InstId inst) {
    // Debug information names variables, and makes nothing of them.
    if (module_.op(inst) == Op::kSpirvPure && module_.type_of(inst) == kVoid) return;
    for (const ValueId operand : module_.operands(inst)) NoteEscape(operand);
  }

  void NoteEscape(ValueId value) {
    if (const RootId root = out_.RootOf(value)) out_.roots_[root].escapes = true;
  }

  Outline& out_;
  const Module& module_;
  const bool pointers_escape_;
  const Role ignored_;  // Up to this one.
  Position position_ = 0;
  FunctionId function_;
  LoopId loop_;
  State here_;
  List<State> open_;  // The state before each control instruction that we are in.
};

// The capacities are guesses.
Outline::Outline(const Module& module, const Guarantees& guarantees, Arena& arena)
    : module_(module),
      values_(arena, module.inst_bound()),
      blocks_(arena, module.block_bound()),
      functions_(arena, module.function_bound()),
      loops_(arena, 1, module.block_bound() / 3),
      roots_(arena, 1, module.inst_bound() / 8),
      tests_(arena, 1, module.block_bound()),
      links_(arena, 1, module.inst_bound() / 2),
      inner_first_(arena, 0, module.block_bound() / 3) {
  Walker walker(*this, guarantees, arena);
  Walk(module, Module::root(), walker);
  for (const FunctionId function : module.functions()) Walk(module, module[function].body, walker);
  loops_[LoopId()].own_positions += walker.position();
}

}  // namespace loopguard::analysis
