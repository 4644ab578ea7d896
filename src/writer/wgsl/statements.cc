#include "src/writer/wgsl/statements.h"

#include <algorithm>
#include <utility>

#include "src/wgsl/fragile.h"

namespace loopguard::wgsl_writer {
namespace {

// Dawn takes 127 levels of statements. A loop uses up to four, with the braces around it.
constexpr uint32_t kMaxDepthForExtraScopes = 30;

std::pair<InstId, BlockId> ScopeOf(const ScopedFilter* filter) {
  return {filter->block ? InstId() : filter->control, filter->block};
}

bool ByScope(const ScopedFilter* a, const ScopedFilter* b) { return ScopeOf(a) < ScopeOf(b); }

// Whether the instructions from `inst` up to `end` may set off a diagnostic.
bool MayNeedFilter(const Module& module, InstId inst, InstId end) {
  for (; inst != end; inst = module[inst].next) {
    if (Has(module.op(inst), kConvergent | kControl)) return true;
  }
  return false;
}

}  // namespace

void WriteFilter(const DiagnosticFilter& filter, Output& out) {
  out << "diagnostic(" << Spelling(filter.severity) << ", " << filter.rule << ')';
}

StatementWriter::StatementWriter(const Module& module, const Plan& plan, Names& names,
                                 ExpressionWriter& expressions, Output& out, Marks* marks)
    : module_(module),
      plan_(plan),
      names_(names),
      expressions_(expressions),
      out_(out),
      marks_(marks) {
  frames_.reserve(plan.depth());
  for (const ScopedFilter& filter : module.scoped_filters()) filters_.push_back(&filter);
  std::sort(filters_.begin(), filters_.end(), [](const ScopedFilter* a, const ScopedFilter* b) {
    return std::pair(ScopeOf(a), a) < std::pair(ScopeOf(b), b);
  });
}

void StatementWriter::Body(const Function& function) {
  Filters({}, function.body);
  MarkHere({}, function.body);
  out_ << "{\n";
  for (InstId inst = module_[function.body].first; inst || !frames_.empty();) {
    inst = inst ? Statements(inst) : Advance();
  }
  const InstId last = module_[function.body].last;
  // Text that is compared with the author's goes without what naga has made them write already.
  if (module_.op(last) == Op::kUnreachable && function.return_type != kVoid &&
      (plan_.IsReached(last) || (marks_ == nullptr && FollowsLoop(module_, last)))) {
    Line();
    MarkHere(last);
    out_ << "return ";
    expressions_.Zero(function.return_type);
    out_ << ";\n";
  }
  out_ << '}';
}

// Writes statements up to the end of their block, or the start of another.
InstId StatementWriter::Statements(InstId inst) {
  const InstId in_head = frames_.empty() ? InstId() : frames_.back().head.initializer;
  for (;; inst = module_[inst].next) {
    inst = plan_.NextStatement(inst);
    const Op op = module_.op(inst);
    if (Has(op, kTerminator)) break;
    if (Has(op, kControl) && !plan_.IsExpression(inst)) return Open(inst);
    if (inst == in_head) continue;
    Line();
    Simple(inst);
    out_ << ";\n";
  }
  // In the author's text, dead code may follow a `return` that a pass has put at a function's end.
  const bool is_shown = !IsSilent(inst) || (marks_ != nullptr && module_.op(inst) == Op::kReturn &&
                                            module_.position(inst).line == 0);
  if (is_shown && !IsDead(inst)) Terminator(inst);
  return {};
}

InstId StatementWriter::Open(InstId control) {
  const Op op = module_.op(control);
  const Frame frame = {control, module_[control].next};
  if (op == Op::kLoop) return OpenLoop(frame);
  Line();
  if (const ShortCircuit logical = AsShortCircuit(module_, control)) {
    return OpenShortCircuit(frame, logical);
  }
  Filters(control);
  return op == Op::kIf ? OpenIf(frame) : OpenSwitch(frame);
}

InstId StatementWriter::Advance() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  switch (module_.op(frame.control)) {
    case Op::kIf: return AfterIfBlock(frame);
    case Op::kSwitch: return AfterCase(frame);
    default: return AfterLoopBlock(frame);
  }
}

// --- Statements without blocks.

void StatementWriter::Simple(InstId inst) {
  MarkHere(inst);
  switch (module_.op(inst)) {
    case Op::kLet: return Declaration(inst, false, UnaryView(module_, inst).operand());
    case Op::kVar: return Declaration(inst, true, VarView(module_, inst).initializer());
    case Op::kStore:
    case Op::kStoreLane: return Assignment(inst);
    default: return Evaluation(inst);
  }
}

[[gnu::noinline]] void StatementWriter::Evaluation(InstId inst) {
  const Op op = module_.op(inst);
  if (op == Op::kDiscard) {
    out_ << "discard";
    return;
  }
  if (op == Op::kPhony) {
    out_ << "_ = ";
    return expressions_.Value(UnaryView(module_, inst).operand());
  }
  const ValueId value = op == Op::kIf ? module_.results(inst)[0] : inst;
  if (IsDeclaration(inst)) return Declaration(value, false, value);
  const bool stands_alone = op == Op::kCall   ? !module_[CallView(module_, inst).callee()].must_use
                            : Has(op, kNamed) ? module_.type_of(inst) == kVoid
                                              : Has(op, kBuiltin) && !Has(op, kMustUse);
  if (!stands_alone) out_ << "_ = ";
  expressions_.Definition(value);
}

bool StatementWriter::IsDeclaration(InstId inst) const {
  const Op op = module_.op(inst);
  if (op == Op::kVar || op == Op::kLet) return true;
  const ValueId value = op == Op::kIf && plan_.IsExpression(inst) ? module_.results(inst)[0] : inst;
  return module_.type_of(value) != kVoid &&
         (!IsHandle(module_.type_info(value)) || Has(op, kNamed)) &&
         (plan_.uses(value) != 0 || !module_.name(value).empty());
}

// A variable's zero is spelled out, because some implementations clear it on the first trip only.
void StatementWriter::Declaration(ValueId value, bool is_variable, ValueId initializer) {
  (is_variable ? out_ << "var " : out_ << "let ") << names_.Choose(value);
  if (initializer && !(is_variable && expressions_.IsZeroComposite(initializer))) {
    out_ << " = ";
    initializer == value ? expressions_.Definition(value) : expressions_.Value(initializer);
  } else if (const TypeId type = VarView(module_, value).stored_type();
             module_.types().layout(type).constructible) {
    out_ << " = ";
    expressions_.Zero(type);
  } else {
    out_ << ": ";
    expressions_.TypeName(type);
  }
  names_.Bind(value);
}

void StatementWriter::Assignment(InstId inst) {
  const MemoryView store(module_, inst);
  if (!plan_.IsUpdate(inst)) {
    expressions_.Target(store, false);
    out_ << " = ";
    return expressions_.Value(store.stored());
  }
  const BinaryView update(module_, store.stored());
  const Operator& op = OperatorOf(update.op());
  const TypeId type = module_.type_of(update.id());
  if (op.rank == Rank::kSum && (type == kI32 || type == kU32 || type == kI64 || type == kU64) &&
      module_.IsConstant(update.rhs()) && module_.bits(update.rhs()) == 1) {
    expressions_.Target(store, true);
    update.op() == Op::kAdd ? out_ << "++" : out_ << "--";
    return;
  }
  expressions_.Target(store, false);
  out_ << op.assigning;
  expressions_.Value(update.rhs());
}

bool StatementWriter::IsSilent(InstId terminator) const {
  switch (module_.op(terminator)) {
    case Op::kUnreachable:
    case Op::kNextIteration: return true;
    case Op::kExitIf: return module_.operands(terminator).empty();
    case Op::kExitSwitch:
      // Text that is compared with the author's has the `break` if they wrote it.
      if (IsFragileEndOfCase(module_, terminator) &&
          (plan_.spells_out() || module_.position(terminator).line != 0)) {
        return false;
      }
      [[fallthrough]];
    case Op::kContinue: return module_.Parent(terminator) == JumpView(module_, terminator).target();
    case Op::kReturn: return !module_.Parent(terminator) && module_.operands(terminator).empty();
    default: return false;
  }
}

// WGSL warns of a jump that it cannot reach. One that names something stays, as a static use.
bool StatementWriter::IsDead(InstId terminator) const {
  const Values operands = module_.operands(terminator);
  return !plan_.IsReached(terminator) && (operands.empty() || IsLiteral(module_, operands[0]));
}

void StatementWriter::Terminator(InstId inst) {
  Line();
  MarkHere(inst);
  switch (module_.op(inst)) {
    case Op::kContinue: out_ << "continue"; break;
    case Op::kBreakIf: out_ << "break if "; break;
    case Op::kReturn: module_.operands(inst).empty() ? out_ << "return" : out_ << "return "; break;
    case Op::kExitIf:
      out_ << names_.Use(module_.results(JumpView(module_, inst).target())[0]) << " = ";
      break;
    default: out_ << "break";
  }
  for (const ValueId operand : module_.operands(inst)) expressions_.Value(operand);
  out_ << ";\n";
}

// --- `if`.

InstId StatementWriter::OpenIf(Frame frame) {
  const IfView branch(module_, frame.control);
  if (IsCompoundStatement(module_, frame.control)) return Enter(frame, branch.true_block());
  frame.has_else = !IsEmpty(branch.false_block());
  const bool inverted =
      frame.has_else && IsEmpty(branch.true_block()) && !ElseIf(branch.false_block());
  frame.has_else &= !inverted;
  out_ << "if ";
  inverted ? expressions_.Negation(branch.condition()) : expressions_.Value(branch.condition());
  out_ << ' ';
  return Enter(frame, inverted ? branch.false_block() : branch.true_block());
}

// For `&&` or `||` whose right operand needs statements.
InstId StatementWriter::OpenShortCircuit(Frame frame, const ShortCircuit& logical) {
  const ValueId result = module_.results(frame.control)[0];
  MarkHere(frame.control);
  Declaration(result, true, logical.left);
  out_ << ";\n";
  Line();
  Filters(frame.control);
  logical.rank == Rank::kLogicalAnd ? out_ << "if " : out_ << "if !";
  out_ << names_.Use(result) << ' ';
  return Enter(frame, logical.block);
}

InstId StatementWriter::AfterIfBlock(Frame frame) {
  CloseBrace();
  if (!frame.has_else) {
    out_ << '\n';
    return frame.resume;
  }
  const BlockId otherwise = IfView(module_, frame.control).false_block();
  out_ << " else ";
  if (const InstId chained = ElseIf(otherwise)) return OpenIf({chained, frame.resume});
  frame.has_else = false;
  return Enter(frame, otherwise);
}

// The `if` that is all of a false block, or none.
InstId StatementWriter::ElseIf(BlockId block) const {
  const InstId first = First(block);
  const bool chains = module_.op(first) == Op::kIf && module_.results(first).empty() &&
                      IsSilent(After(first)) && !IsCompoundStatement(module_, first) &&
                      FiltersOf(first).empty() && FiltersOf({}, block).empty();
  return chains ? first : InstId();
}

// --- `switch`.

InstId StatementWriter::OpenSwitch(Frame frame) {
  const SwitchView choice(module_, frame.control);
  MarkHere(frame.control);
  out_ << "switch ";
  expressions_.Value(choice.selector());
  out_ << ' ';
  OpenBrace();
  return OpenCase(frame, choice.blocks()[0]);
}

InstId StatementWriter::OpenCase(Frame frame, BlockId block) {
  const Values selectors = module_.selectors(block);
  Line();
  std::string_view separator = selectors.size() == 1 && !selectors[0] ? "" : "case ";
  for (const ValueId selector : selectors) {
    out_ << std::exchange(separator, ", ");
    selector ? expressions_.Value(selector) : static_cast<void>(out_ << "default");
  }
  out_ << ": ";
  return Enter(frame, block);
}

InstId StatementWriter::AfterCase(Frame frame) {
  CloseBrace();
  out_ << '\n';
  const IdRange<BlockId> cases = module_.blocks(frame.control);
  const uint32_t next = frame.block.index - cases[0].index + 1;
  if (next < cases.size()) return OpenCase(frame, cases[next]);
  CloseBrace();
  out_ << '\n';
  return frame.resume;
}

// --- Loops. The head of a `for` takes the initializer's last statement. The rest precede the loop.

InstId StatementWriter::OpenLoop(Frame frame) {
  const LoopView loop(module_, frame.control);
  frame.head = HeadOf(loop);
  frame.block = loop.initializer();
  const InstId first = First(loop.initializer());
  const bool spills = first != frame.head.initializer && !IsSilent(first);
  const bool filtered = !FiltersOf(loop.id()).empty() || !FiltersOf({}, frame.block).empty();
  frame.has_own_scope = spills && (filtered || plan_.depth() <= kMaxDepthForExtraScopes);
  if (frame.has_own_scope) {
    Line();
    Filters(loop.id());
    if (FiltersOf(loop.id()).empty()) Filters({}, frame.block);
    MarkHere(loop.id(), frame.block);
    OpenBrace();
  }
  frames_.push_back(frame);
  return first;
}

// Whether `inst` is the `if condition {} else { break; }` of a `for` or `while`.
bool StatementWriter::IsExitTest(InstId inst) const {
  if (module_.op(inst) != Op::kIf || !FiltersOf(inst).empty()) return false;
  const IfView branch(module_, inst);
  const InstId stay = First(branch.true_block());
  return module_.op(stay) == Op::kExitIf && IsSilent(stay) &&
         module_.op(First(branch.false_block())) == Op::kExitLoop;
}

StatementWriter::ForHead StatementWriter::HeadOf(const LoopView& loop) const {
  const auto is_simple = [&](InstId inst) {
    const Op op = module_.op(inst);
    return op != Op::kDiscard && (!Has(op, kControl | kTerminator) || plan_.IsExpression(inst));
  };
  if (!FiltersOf({}, loop.continuing()).empty()) return {};
  ForHead head;
  if (const InstId step = First(loop.continuing()); !IsSilent(step)) {
    if (!is_simple(step) || IsDeclaration(step) || !IsSilent(After(step)) ||
        plan_.ContinuingUsesBody(loop)) {
      return {};
    }
    head.step = step;
  }
  if (const InstId test = First(loop.body()); IsExitTest(test)) head.test = test;
  // A filter on the body covers the test and the step too, which one on a `for`'s body would not.
  if (!FiltersOf({}, loop.body()).empty() &&
      (MayNeedFilter(module_, module_[loop.continuing()].first, {}) ||
       (head.test && MayNeedFilter(module_, module_[loop.body()].first, head.test)))) {
    return {};
  }
  InstId last = module_[module_[loop.initializer()].last].prev;
  while (plan_.IsNested(last)) last = module_[last].prev;
  if (last && is_simple(last)) head.initializer = last;
  head.usable = head.test || head.initializer;
  return head.usable ? head : ForHead();
}

InstId StatementWriter::OpenLoopBody(Frame frame) {
  const ForHead& head = frame.head;
  const auto test = [&] {
    MarkHere(head.test);
    expressions_.Value(IfView(module_, head.test).condition());
  };
  Line();
  if (!frame.has_own_scope) Filters(frame.control);
  names_.OpenScope();
  if (!head.usable) {
    out_ << "loop ";
  } else if (!head.initializer && !head.step) {
    out_ << "while ";
    test();
    out_ << ' ';
  } else {
    out_ << "for (";
    if (head.initializer) Simple(head.initializer);
    head.test ? out_ << "; " : out_ << ';';
    if (head.test) test();
    head.step ? out_ << "; " : out_ << ';';
    if (head.step) Simple(head.step);
    out_ << ") ";
  }
  const InstId first = Enter(frame, LoopView(module_, frame.control).body());
  if (plan_.LacksExit(frame.control)) Line() << "if false { break; }\n";
  return head.test ? module_[head.test].next : first;
}

InstId StatementWriter::AfterLoopBlock(Frame frame) {
  const LoopView loop(module_, frame.control);
  if (frame.block == loop.initializer()) return OpenLoopBody(frame);
  if (frame.block == loop.body() && !frame.head.usable && !IsEmpty(loop.continuing())) {
    Line() << "continuing ";
    return Enter(frame, loop.continuing());
  }
  if (frame.block == loop.continuing()) {
    CloseBrace();
    out_ << '\n';
  }
  CloseBrace();
  out_ << '\n';
  names_.CloseScope();
  if (frame.has_own_scope) {
    CloseBrace();
    out_ << '\n';
  }
  return frame.resume;
}

// --- Braces and filters.

InstId StatementWriter::Enter(const Frame& frame, BlockId block) {
  frames_.emplace_back(frame).block = block;
  Filters({}, block);
  MarkHere(frame.control, block);
  OpenBrace();
  return module_[block].first;
}

void StatementWriter::AddMark(InstId inst, BlockId block) {
  const std::optional<LoopView> loop = As<LoopView>(module_, inst);
  marks_->push_back({static_cast<uint32_t>(out_.size()), inst, block,
                     inst ? module_.position(inst) : SourcePosition(),
                     loop && block == loop->body()});
}

void StatementWriter::OpenBrace() {
  out_ << "{\n";
  ++indent_;
  names_.OpenScope();
}

void StatementWriter::CloseBrace() {
  names_.CloseScope();
  --indent_;
  Line() << '}';
}

std::span<const ScopedFilter* const> StatementWriter::FindFilters(InstId control,
                                                                  BlockId block) const {
  const ScopedFilter scope = {control, block};
  const auto [first, last] = std::equal_range(filters_.begin(), filters_.end(), &scope, ByScope);
  return {first, last};
}

void StatementWriter::WriteFilters(InstId control, BlockId block) {
  for (const ScopedFilter* scoped : FindFilters(control, block)) {
    WriteFilter(scoped->filter, out_ << '@');
    out_ << ' ';
  }
}

}  // namespace loopguard::wgsl_writer
