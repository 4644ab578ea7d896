#include "src/reader/wgsl/statements.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "src/reader/wgsl/attribute_reader.h"
#include "src/reader/wgsl/simple_statements.h"
#include "src/reader/wgsl/values.h"
#include "src/reader/wgsl/variables.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {
namespace {

// The ways in which a statement can end, as in the specification's behavior analysis. An error
// gives any set: the first one stops the translation.
using Behavior = uint32_t;
constexpr Behavior kNext = 1, kBreaks = 2, kContinues = 4, kReturns = 8;

// The blocks of an `if` and of a `loop`.
constexpr uint32_t kThenBlock = 0, kElseBlock = 1;
constexpr uint32_t kInitializerBlock = 0, kBodyBlock = 1, kContinuingBlock = 2;

// Where `break` and `continue` go. Op::kNone forbids one.
struct Targets {
  Op break_op = Op::kNone;
  InstId breakable = {};
  Op continue_op = Op::kNone;
  InstId loop = {};
  bool in_continuing = false;
};

struct FilterScope {
  InstId control = {};
  BlockId block = {};
};

struct OpenIf {
  InstId control;
  Behavior then;
};

// Statements are named by their index. Blocks recur, as deep as the parser allowed.
class BodyReader {
 public:
  BodyReader(Context& c, Evaluator& evaluator, FunctionId function)
      : c_(c), code_(c.code), evaluator_(evaluator), function_(function) {}

  bool Run(const Decl& decl) {
    const BlockId body = c_.module[function_].body;
    code_.MoveTo(body);
    const uint32_t mark = c_.scope.Open();
    uint32_t index = 0;
    for (const Variable& parameter : c_.syntax.Variables(decl.variables)) {
      const ValueId value = c_.module.params(body)[index++];
      DeclareLocal(c_, parameter.name,
                   Operand::Value(c_.module.type_of(value), value, Phase::kRuntime));
    }
    Filter(At(decl.body).attributes, {.block = body});
    const Behavior behavior = Sequence(decl.body + 1, At(decl.body).end);
    c_.scope.Close(mark);
    const TypeId result = c_.module[function_].return_type;
    if ((behavior & kNext) != 0 && result != kVoid) {
      if (!c_.consumer.has_wgpu_wgsl || !EndsInDiscard(decl.body)) {
        c_.Fail(decl.head.name.offset, "'{}' can end without a 'return'", c_.Text(decl.head.name));
      }
      code_.Terminate(Op::kReturn, {}, {c_.module.Zero(result)});
    }
    code_.Terminate(Op::kReturn);
    return c_.errors.ok();
  }

 private:
  const Stmt& At(uint32_t stmt) const { return c_.syntax.stmts[stmt]; }

  // Whether each way through a statement ends in a `discard` or a `return`, which naga takes alike.
  bool EndsInDiscard(uint32_t stmt) const {
    const StmtKind kind = At(stmt).kind;
    if (kind == StmtKind::kDiscard || kind == StmtKind::kReturn) return true;
    if (kind != StmtKind::kBlock && kind != StmtKind::kIf && kind != StmtKind::kSwitch)
      return false;
    uint32_t last = 0;
    for (uint32_t child = stmt + 1; child < At(stmt).end; child = At(child).end) {
      if (kind != StmtKind::kBlock && !EndsInDiscard(child)) return false;
      last = child;
    }
    if (kind == StmtKind::kBlock) return last != 0 && EndsInDiscard(last);
    return kind == StmtKind::kSwitch || At(last).first.empty();  // An `if` needs an `else`.
  }

  static Behavior Then(Behavior first, Behavior second) {
    return (first & kNext) != 0 ? (first & ~kNext) | second : first;
  }

  [[gnu::noinline]] Behavior Sequence(uint32_t begin, uint32_t end) {
    Behavior behavior = kNext;
    for (uint32_t stmt = begin; stmt < end && c_.errors.ok(); stmt = At(stmt).end) {
      behavior = Then(behavior, Statement(stmt));
    }
    return behavior;
  }

  Behavior Scoped(uint32_t block) {
    const uint32_t mark = c_.scope.Open();
    const Behavior behavior = Sequence(block + 1, At(block).end);
    c_.scope.Close(mark);
    return behavior;
  }

  // Reads `block` as one of the blocks of `control`, and leaves by `exit` if its end is reached.
  Behavior Fill(InstId control, uint32_t index, uint32_t block, Op exit) {
    code_.Enter(control, index);
    Filter(At(block).attributes, {.block = code_.block()});
    const Behavior behavior = Scoped(block);
    if (exit == Op::kExitSwitch) c_.module.SetPosition({});  // Unlike a `break` that is written.
    code_.Terminate(exit, control);
    return behavior;
  }

  // Goes on after `control`.
  Behavior Finish(InstId control, Behavior behavior) {
    code_.Leave(control);
    if ((behavior & kNext) == 0) code_.Terminate(Op::kUnreachable);
    return behavior;
  }

  // Gives the diagnostic filters among `attributes` to the control or the block of `scope`.
  void Filter(Range attributes, FilterScope scope) {
    if (!attributes.empty()) AddFilters(attributes, scope);
  }

  [[gnu::noinline]] void AddFilters(Range attributes, FilterScope scope) {
    AttributeValues values;
    ReadAttributes(c_, evaluator_, attributes, Site::kStatement, values);
    if (!scope.control && !scope.block) return;
    for (DiagnosticFilter& filter : values.filters) {
      c_.module.scoped_filters().push_back({scope.control, scope.block, std::move(filter)});
    }
  }

  // Gives filters that have no block of their own the true block of an `if true`.
  template <typename Read>
  Behavior Filtered(Range attributes, const Read& read) {
    if (attributes.empty()) return read();
    const InstId branch = code_.Control(Op::kIf, {c_.module.Bool(true)}, 2);
    code_.Enter(branch, kElseBlock);
    code_.Terminate(Op::kUnreachable);
    code_.Enter(branch, kThenBlock);
    Filter(attributes, {.block = code_.block()});
    const Behavior behavior = read();
    code_.Terminate(Op::kExitIf, branch);
    return Finish(branch, behavior);
  }

  ValueId Evaluate(Expr expr, TypeId type) {
    Operand* value = evaluator_.One(expr);
    return value != nullptr && Convert(c_, *value, type) ? value->value : ValueId();
  }

  LOOPGUARD_INLINE Behavior Statement(uint32_t index) {
    const Stmt& stmt = At(index);
    c_.Locate(stmt.offset);
    if (!IsSimple(stmt.kind)) return ControlFlow(index);
    ReadSimpleStatement(c_, evaluator_, stmt);
    return kNext;
  }

  Behavior ControlFlow(uint32_t index) {
    const Stmt& stmt = At(index);
    switch (stmt.kind) {
      case StmtKind::kBlock: return Filtered(stmt.attributes, [&] { return Scoped(index); });
      case StmtKind::kIf: return If(index);
      case StmtKind::kSwitch:
        if (stmt.body_attributes.empty()) return Switch(index, stmt.attributes);
        return Filtered(stmt.attributes, [&] { return Switch(index, stmt.body_attributes); });
      case StmtKind::kLoop:
      case StmtKind::kFor: return Loop(index);
      case StmtKind::kBreak: return Jump(stmt, "break", targets_.break_op, targets_.breakable);
      case StmtKind::kContinue: return Jump(stmt, "continue", targets_.continue_op, targets_.loop);
      case StmtKind::kBreakIf:
        code_.Terminate(Op::kBreakIf, targets_.loop, {Evaluate(stmt.first, kBool)});
        return kBreaks | kNext;
      default: return Return(stmt);
    }
  }

  Behavior Jump(const Stmt& stmt, std::string_view keyword, Op op, InstId target) {
    if (op == Op::kNone) {
      c_.Fail(stmt.offset, "'{}' {}", keyword,
              targets_.in_continuing ? "cannot leave a continuing block" : "has no loop to leave");
      return kNext;
    }
    code_.Terminate(op, target);
    has_continue_ |= op == Op::kContinue;
    return op == Op::kContinue ? kContinues : kBreaks;
  }

  Behavior Return(const Stmt& stmt) {
    const TypeId type = c_.module[function_].return_type;
    if (targets_.in_continuing) c_.Fail(stmt.offset, "'return' cannot leave a continuing block");
    if (stmt.first.empty() != (type == kVoid)) {
      c_.Fail(stmt.offset, "this function returns {}",
              type == kVoid ? "nothing" : TypeText(c_, type));
    } else if (type == kVoid) {
      code_.Terminate(Op::kReturn);
    } else {
      code_.Terminate(Op::kReturn, {}, {Evaluate(stmt.first, type)});
    }
    return kReturns;
  }

  // Each `else if` is an `if` in the last one's false block. A loop opens them all, and another
  // closes them, since a chain may be of any length.
  Behavior If(uint32_t index) {
    const uint32_t outer = open_ifs_.size();
    const uint32_t end = At(index).end;
    uint32_t branch = index + 1;
    for (; branch < end && !At(branch).first.empty(); branch = At(branch).end) {
      if (branch != index + 1) c_.Locate(At(branch).offset);
      const InstId control = code_.Control(Op::kIf, {Evaluate(At(branch).first, kBool)}, 2);
      if (!c_.errors.ok() || !c_.CheckRoom(At(branch).offset)) return kNext;
      if (branch == index + 1) Filter(At(index).attributes, {.control = control});
      const Behavior behavior = Fill(control, kThenBlock, branch, Op::kExitIf);
      if (!c_.errors.ok()) return kNext;
      open_ifs_.push_back({control, behavior});
      code_.Enter(control, kElseBlock);
    }
    Behavior behavior = kNext;
    if (branch < end) behavior = Fill(open_ifs_.back().control, kElseBlock, branch, Op::kExitIf);
    for (; open_ifs_.size() > outer; open_ifs_.pop_back()) {
      const auto [control, then] = open_ifs_.back();
      code_.Terminate(Op::kExitIf, control);
      behavior = Finish(control, behavior | then);
    }
    return behavior;
  }

  Behavior Switch(uint32_t index, Range attributes) {
    const InstId control = OpenSwitch(index);
    if (!c_.errors.ok() || !c_.CheckRoom(At(index).offset)) return kNext;
    Filter(attributes, {.control = control});
    const Targets outer = targets_;
    targets_.break_op = Op::kExitSwitch;
    targets_.breakable = control;
    Behavior behavior = 0;
    uint32_t block = 0;
    for (uint32_t clause = index + 1; clause < At(index).end; clause = At(clause).end) {
      behavior |= Fill(control, block++, clause, Op::kExitSwitch);
    }
    targets_ = outer;
    return Finish(control, (behavior & kBreaks) != 0 ? (behavior & ~kBreaks) | kNext : behavior);
  }

  // The value that a switch tests, and then all its selectors, converted to one type.
  std::vector<Operand> SwitchOperands(uint32_t index, std::vector<size_t>& clause_ends) {
    std::vector<Operand> operands;
    const auto append = [&](Expr expr) {
      if (!c_.errors.ok()) return;
      const std::span<const Operand> more = evaluator_.All(expr);
      operands.insert(operands.end(), more.begin(), more.end());
    };
    append(At(index).first);
    for (uint32_t clause = index + 1; clause < At(index).end; clause = At(clause).end) {
      append(At(clause).first);
      clause_ends.push_back(operands.size());
    }
    TypeId type = kAbstractInt;
    for (const Operand& operand : operands) {
      if (!IsInteger(operand.type)) {
        c_.Fail(operand.offset, "expected an integer, found {}", TypeText(c_, operand.type));
      }
      if (type == kAbstractInt) type = operand.type;
    }
    for (Operand& operand : operands) Convert(c_, operand, type == kAbstractInt ? kI32 : type);
    return operands;
  }

  InstId OpenSwitch(uint32_t index) {
    std::vector<size_t> clause_ends;
    const std::vector<Operand> operands = SwitchOperands(index, clause_ends);
    if (!c_.errors.ok()) return {};
    const auto count = static_cast<uint32_t>(clause_ends.size());
    const InstId control = code_.Control(Op::kSwitch, {operands[0].value}, count);
    absl::flat_hash_set<ValueId> seen;
    std::vector<ValueId> selectors;
    size_t next = 1;
    for (uint32_t block = 0, clause = index + 1; block < count; ++block, clause = At(clause).end) {
      selectors.clear();
      for (; next < clause_ends[block]; ++next) {
        const Operand& selector = operands[next];
        if (!RequirePhase(c_, selector, Phase::kConstant, "a case")) return {};
        if (!seen.insert(selector.value).second)
          c_.Fail(selector.offset, "this case appears twice");
        selectors.push_back(selector.value);
      }
      if (At(clause).op == TokenKind::kDefault) selectors.emplace_back();
      if (control) c_.module.SetSelectors(code_.BlockOf(control, block), selectors);
    }
    return control;
  }

  Behavior Loop(uint32_t index) {
    if (!c_.CheckRoom(At(index).offset) || !c_.CountLoop(At(index).offset)) return kNext;
    const InstId loop = code_.Control(Op::kLoop, {}, 3);
    Filter(At(index).attributes, {.control = loop});
    const Targets outer = targets_;
    const bool outer_has_continue = std::exchange(has_continue_, false);
    targets_ = {Op::kExitLoop, loop, Op::kContinue, loop, outer.in_continuing};
    const uint32_t mark = c_.scope.Open();
    code_.Enter(loop, kInitializerBlock);
    Behavior behavior =
        At(index).kind == StmtKind::kFor ? ForParts(index, loop) : LoopParts(index + 1, loop);
    code_.Terminate(Op::kNextIteration, loop);
    c_.scope.Close(mark);
    has_continue_ = outer_has_continue;
    targets_ = outer;

    behavior = (behavior & kReturns) | ((behavior & kBreaks) != 0 ? kNext : 0);
    if (behavior == 0 && !c_.consumer.has_wgpu_wgsl)
      c_.Fail(At(index).offset, "this loop has no exit");
    return Finish(loop, behavior);
  }

  bool HasCall(Expr expr) const {
    return std::ranges::any_of(c_.syntax.Nodes(expr),
                               [](const Node& node) { return node.kind == NodeKind::kCall; });
  }

  Behavior ForParts(uint32_t index, InstId loop) {
    const uint32_t initializer = index + 1, update = index + 2, body = index + 3;
    if (!ReadSimpleStatement(c_, evaluator_, At(initializer))) return kBreaks;
    code_.Terminate(Op::kNextIteration, loop);
    code_.Enter(loop, kBodyBlock);
    const Expr condition = At(index).first;
    if (!condition.empty()) {
      const InstId test = code_.Control(Op::kIf, {Evaluate(condition, kBool)}, 2);
      code_.Enter(test, kThenBlock);
      code_.Terminate(Op::kExitIf, test);
      code_.Enter(test, kElseBlock);
      code_.Terminate(Op::kExitLoop, loop);
    }
    // A filter on the loop's body block would cover the test and the step too, which only a call
    // there can tell.
    Behavior behavior = 0;
    if (!At(body).attributes.empty() &&
        (HasCall(condition) || HasCall(At(update).first) || HasCall(At(update).second))) {
      code_.Enter(loop, kBodyBlock);
      behavior = ControlFlow(body);
      code_.Terminate(Op::kContinue, loop);
    } else {
      behavior = Fill(loop, kBodyBlock, body, Op::kContinue);
    }
    if (!c_.errors.ok()) return kBreaks;
    EnterContinuing(loop, behavior);
    if (At(update).kind != StmtKind::kEmpty) Statement(update);
    return condition.empty() ? behavior : behavior | kBreaks;
  }

  // The continuing block of a `loop` is in the scope of its body.
  Behavior LoopParts(uint32_t body, InstId loop) {
    code_.Terminate(Op::kNextIteration, loop);
    code_.Enter(loop, kBodyBlock);
    Filter(At(body).attributes, {.block = code_.block()});
    Behavior behavior = kNext;
    std::optional<uint32_t> first_skipped;
    uint32_t stmt = body + 1;
    for (; stmt < At(body).end && At(stmt).kind != StmtKind::kContinuing; stmt = At(stmt).end) {
      if (!c_.errors.ok()) return kBreaks;
      behavior = Then(behavior, Statement(stmt));
      if (has_continue_ && !first_skipped) first_skipped = c_.scope.size();
    }
    code_.Terminate(Op::kContinue, loop);
    EnterContinuing(loop, behavior);
    if (stmt == At(body).end) return behavior;
    if (first_skipped) c_.scope.SkipFrom(*first_skipped);
    targets_ = {.loop = loop, .in_continuing = true};
    Filter(At(stmt).attributes, {.block = code_.block()});
    const Behavior continuing = Scoped(stmt);
    return behavior == kReturns ? behavior : behavior | continuing;
  }

  // If the body never gets there, the continuing block is unreachable code, and stays empty.
  void EnterContinuing(InstId loop, Behavior body) {
    code_.Enter(loop, kContinuingBlock);
    if ((body & (kNext | kContinues)) == 0) code_.Terminate(Op::kNextIteration, loop);
  }

  Context& c_;
  Emitter& code_;
  Evaluator& evaluator_;
  const FunctionId function_;
  Targets targets_;
  bool has_continue_ = false;  // The innermost loop has had one, reachable or not.
  absl::InlinedVector<OpenIf, 16> open_ifs_;
};

}  // namespace

bool ReadBody(Context& c, Evaluator& evaluator, const Decl& decl, FunctionId function) {
  return BodyReader(c, evaluator, function).Run(decl);
}

}  // namespace loopguard::wgsl
