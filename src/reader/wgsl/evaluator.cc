#include "src/reader/wgsl/evaluator.h"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "src/reader/wgsl/calls.h"
#include "src/reader/wgsl/operators.h"
#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/values.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {

LOOPGUARD_INLINE Operand* Evaluator::Push(Operand* top, const Operand& operand) {
  return new (stack_.RoomAt(top)) Operand(operand) + 1;
}

// Readies the node's result for its parent.
LOOPGUARD_INLINE Operand* Evaluator::Settle(const Node& node, Operand* top) {
  Operand& result = top[-1];
  if (node.use == Use::kAsIs || (result.kind == Operand::Kind::kValue && result.pending == 0)) {
    return top;
  }
  const bool may_stay =
      node.use == Use::kTemplateArgument && result.kind > Operand::Kind::kReference;
  return may_stay || accessor_.ToValue(result) ? top : nullptr;
}

LOOPGUARD_INLINE Operand* Evaluator::Literal(const Node& node, Operand* top) {
  const Number& number = numbers_[node.payload];
  static constexpr Operand kLiterals[] = {Operand::Value(kAbstractInt, {}, Phase::kConstant),
                                          Operand::Value(kAbstractFloat, {}, Phase::kConstant)};
  top = Push(top, kLiterals[number.is_float() ? 1 : 0]);
  top[-1].offset = node.offset;
  top[-1].id = node.payload;
  return !number.has_suffix() || ApplySuffix(top[-1], number) ? top : nullptr;
}

bool Evaluator::ApplySuffix(Operand& literal, const Number& number) {
  static constexpr TypeId kTypes[] = {kAbstractInt, kAbstractFloat, kI32, kF32, kU32,
                                      kF16,         kI64,           kF64, kU64};
  const TypeId type = kTypes[static_cast<size_t>(number.type)];
  if (type == kF16 && !c_.Require(Extension::kF16, literal.offset)) return false;
  if (number.is_long()) {
    literal.type = type;
    literal.value =
        type == kF64 ? c_.module.Float(type, number.real()) : c_.module.Int(type, number.bits);
    return c_.consumer.has_wgpu_wgsl || c_.Fail(literal.offset, "WGSL has no numbers of 64 bits");
  }
  // A literal is malformed whether or not it is evaluated.
  const bool unevaluated = std::exchange(c_.unevaluated, false);
  if (!ConvertAbstract(c_, literal, type)) return false;
  c_.unevaluated = unevaluated;
  return !number.is_hex || !number.is_float() || c_.module.bits(literal.value) == number.bits ||
         c_.Fail(literal.offset, "{} cannot hold this hexadecimal number exactly",
                 TypeText(c_, type));
}

LOOPGUARD_INLINE Operand* Evaluator::Lookup(const Node& node, Operand* top) {
  Binding& binding = bindings_[node.payload];
  if (binding.needs_care && !Resolve({node.payload, node.offset}, binding)) return nullptr;
  top = Push(top, binding.meaning);
  top[-1].offset = node.offset;
  return top;
}

bool Evaluator::Resolve(Name name, Binding& binding) {
  const Operand::Kind kind = binding.meaning.kind;
  if (kind == Operand::Kind::kSkipped) {
    return c_.Fail(name.offset, "a 'continue' skips the declaration of '{}'", c_.Text(name));
  }
  if (kind == Operand::Kind::kUnbound) {
    binding.needs_care = false;
    return LookUpPredeclared(c_, name, binding.meaning);
  }
  if (kind == Operand::Kind::kType || binding.meaning.is_constant()) {
    binding.needs_care = false;
    return true;
  }
  if (c_.in_function) {
    c_.uses.Add({binding.decl, name.offset, c_.code.reachable()});
    return true;
  }
  return (kind != Operand::Kind::kReference && kind != Operand::Kind::kFunction) ||
         c_.Fail(name.offset, "'{}' can be used only inside a function", c_.Text(name));
}

// A type belongs to the whole module, so its size is computed there, wherever it is written.
[[gnu::noinline]] void Evaluator::BeginTemplate() {
  Suspend();
  c_.code.MoveTo(Module::root());
  c_.unevaluated = false;
}

// The type takes the place of the first argument.
[[gnu::noinline]] Operand* Evaluator::EndTemplate(const Node& node, Operand* top) {
  top = Lookup(node, top);
  if (top == nullptr) return nullptr;
  Operand& name = top[-1];
  const std::span<Operand> arguments(&name - node.count, node.count);
  if (!Instantiate(c_, name, arguments)) return nullptr;
  arguments.front() = name;
  Restore();
  return Settle(node, top - node.count);
}

[[gnu::noinline]] bool Evaluator::Unary(const Node& node, Operand& operand) {
  operand.offset = node.offset;
  if (node.op == TokenKind::kAnd) return accessor_.AddressOf(operand);
  if (node.op == TokenKind::kStar) return accessor_.Dereference(operand);
  return ApplyUnary(c_, node.op, operand, node.offset);
}

// Whether it names a function of the shader.
bool Evaluator::RightSideCalls(const Node& logical_left) const {
  uint32_t open = 1;
  for (const Node* node = &logical_left + 1; open != 0; ++node) {
    if (node->kind == NodeKind::kLogicalLeft) ++open;
    if (node->kind == NodeKind::kLogicalRight) --open;
    if (node->kind == NodeKind::kName &&
        bindings_[node->payload].meaning.kind == Operand::Kind::kFunction) {
      return true;
    }
  }
  return false;
}

[[gnu::noinline]] bool Evaluator::BeginRightSide(const Node& node, Operand& left) {
  if (!Convert(c_, left, kBool) || !c_.CheckRoom(node.offset)) return false;
  const bool is_or = node.op == TokenKind::kOrOr;
  const bool is_settled = left.is_constant() && left.value == c_.module.Bool(is_or);
  if (is_settled && c_.consumer.lapses.short_circuits && RightSideCalls(node)) {
    left.phase = Phase::kRuntime;
  }
  Suspend();
  if (!left.is_constant()) {
    const InstId branch = suspended_.back().branch = c_.code.Control(Op::kIf, {left.value}, 2);
    c_.code.Enter(branch, is_or ? 0 : 1);
    c_.code.Terminate(Op::kExitIf, branch, {c_.module.Bool(is_or)});
    c_.code.Enter(branch, is_or ? 1 : 0);
  } else if (is_settled) {
    c_.code.MoveTo({});
    c_.unevaluated = true;
  }
  return true;
}

[[gnu::noinline]] bool Evaluator::EndRightSide(const Node& node, Operand& left, Operand& right) {
  if (!Convert(c_, right, kBool)) return false;
  if (left.is_constant()) {
    Restore();
    if (left.value == c_.module.Bool(node.op == TokenKind::kOrOr)) return true;
    left = Operand::Value(kBool, right.value, right.phase, left.offset);
    return true;
  }
  c_.code.Terminate(Op::kExitIf, suspended_.back().branch, {right.value});
  const InstId branch = Restore().branch;
  left.value = branch ? c_.module.AddResult(branch, kBool) : ValueId();
  left.phase = std::max(left.phase, right.phase);
  return true;
}

Evaluator::Resume Evaluator::Restore() {
  const Resume resume = suspended_.back();
  suspended_.pop_back();
  c_.code.MoveTo(resume.block);
  c_.unevaluated = resume.unevaluated;
  return resume;
}

LOOPGUARD_INLINE Operand* Evaluator::Step(const Node& node, Operand* top) {
  switch (node.kind) {
    case NodeKind::kNumber: return Literal(node, top);
    case NodeKind::kBool:
      return Push(top, Operand::Value(kBool, c_.module.Bool(node.op == TokenKind::kTrue),
                                      Phase::kConstant, node.offset));
    case NodeKind::kName:
      top = Lookup(node, top);
      return top != nullptr ? Settle(node, top) : nullptr;
    case NodeKind::kTemplatedName: return EndTemplate(node, top);
    case NodeKind::kWord: return top;
    case NodeKind::kCall:
      top -= node.payload;
      return Call(c_, top[-1], {top, node.payload}) ? Settle(node, top) : nullptr;
    case NodeKind::kMember:
      return accessor_.Member(top[-1], {node.payload, node.offset}) ? Settle(node, top) : nullptr;
    case NodeKind::kIndex:
      return accessor_.Index(top[-2], top[-1]) ? Settle(node, top - 1) : nullptr;
    case NodeKind::kUnary: return Unary(node, top[-1]) ? Settle(node, top) : nullptr;
    case NodeKind::kBinary:
      return ApplyBinary(c_, node.op, std::span<Operand, 2>(top - 2, 2), node.offset) ? top - 1
                                                                                      : nullptr;
    case NodeKind::kLogicalLeft: return BeginRightSide(node, top[-1]) ? top : nullptr;
    case NodeKind::kLogicalRight: return EndRightSide(node, top[-2], top[-1]) ? top - 1 : nullptr;
    case NodeKind::kTemplate: BeginTemplate(); return top;
  }
  LOOPGUARD_UNREACHABLE();
}

Operand* Evaluator::Run(Expr expr) {
  Operand* top = stack_.begin();
  for (const Node& node : std::span(nodes_ + expr.begin, nodes_ + expr.end)) {
    top = Step(node, top);
    if (top == nullptr) break;
  }
  return top;
}

TypeId Evaluator::Type(Expr expr) {
  // Most are a name that has been seen before.
  const Binding& named = bindings_[nodes_[expr.end - 1].payload];
  if (expr.size() == 1 && !named.needs_care && named.meaning.kind == Operand::Kind::kType) {
    return named.meaning.type;
  }
  const Operand* operand = One(expr);
  return operand != nullptr ? AsType(c_, *operand) : TypeId();
}

}  // namespace loopguard::wgsl
