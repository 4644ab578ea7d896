#include "src/reader/wgsl/evaluator.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "src/reader/wgsl/calls.h"
#include "src/reader/wgsl/inlining.h"
#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/values.h"

namespace loopguard::wgsl {

LOOPGUARD_INLINE bool Evaluator::Literal(const Node& node) {
  const Number& number = c_.syntax.numbers[node.payload];
  const TypeId abstract = number.is_float() ? kAbstractFloat : kAbstractInt;
  Operand& literal = stack_.push_back(Operand::Value(abstract, {}, Phase::kConstant, node.offset));
  literal.id = node.payload;
  return !number.has_suffix() || ApplySuffix(literal, number);
}

bool Evaluator::ApplySuffix(Operand& literal, const Number& number) {
  static constexpr TypeId kTypes[] = {kAbstractInt, kI32, kU32, kAbstractFloat, kF32, kF16};
  const TypeId type = kTypes[static_cast<size_t>(number.type)];
  if (type == kF16 && !c_.Require(Extension::kF16, literal.offset)) return false;
  // A literal is malformed whether or not it is evaluated.
  const bool unevaluated = std::exchange(c_.unevaluated, false);
  if (!ConvertAbstract(c_, literal, type)) return false;
  c_.unevaluated = unevaluated;
  return !number.is_hex || !number.is_float() || c_.module.bits(literal.value) == number.bits ||
         c_.Fail(literal.offset, "{} cannot hold this hexadecimal number exactly",
                 TypeText(c_, type));
}

LOOPGUARD_INLINE bool Evaluator::Lookup(const Node& node) {
  Binding& binding = c_.scope[node.payload];
  if (binding.needs_care && !Resolve({node.payload, node.offset}, binding)) return false;
  stack_.push_back(binding.meaning).offset = node.offset;
  return node.count == 0 || EndTemplate(node.count);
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

// The stack ends in `count` template arguments and then their name.
bool Evaluator::EndTemplate(uint32_t count) {
  Operand& name = stack_.back();
  const std::span<Operand> arguments = Top(count + 1).first(count);
  const bool ok = Instantiate(c_, name, arguments);
  arguments.front() = name;
  stack_.pop_back(count);
  Restore();
  return ok;
}

bool Evaluator::Unary(const Node& node) {
  Operand& operand = stack_.back();
  operand.offset = node.offset;
  if (node.op == TokenKind::kAnd) return accessor_.AddressOf(operand);
  if (node.op == TokenKind::kStar) return accessor_.Dereference(operand);
  return ApplyUnary(c_, node.op, operand, node.offset);
}

bool Evaluator::BeginRightSide(const Node& node) {
  Operand& left = stack_.back();
  if (!Convert(c_, left, kBool) || !c_.CheckRoom(node.offset)) return false;
  const bool is_or = node.op == TokenKind::kOrOr;
  Suspend();
  if (!left.is_constant()) {
    const InstId branch = suspended_.back().branch = c_.code.Control(Op::kIf, {left.value}, 2);
    c_.code.Enter(branch, is_or ? 0 : 1);
    c_.code.Terminate(Op::kExitIf, branch, {c_.module.Bool(is_or)});
    c_.code.Enter(branch, is_or ? 1 : 0);
  } else if (left.value == c_.module.Bool(is_or)) {
    c_.code.MoveTo({});
    c_.unevaluated = true;
  }
  return true;
}

bool Evaluator::EndRightSide(const Node& node) {
  Operand right = stack_.back();
  stack_.pop_back();
  if (!Convert(c_, right, kBool)) return false;
  Operand& left = stack_.back();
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

LOOPGUARD_INLINE bool Evaluator::Step(const Node& node) {
  bool ok = true;
  switch (node.kind) {
    case NodeKind::kNumber: return Literal(node);
    case NodeKind::kBool:
      stack_.push_back(Operand::Value(kBool, c_.module.Bool(node.op == TokenKind::kTrue),
                                      Phase::kConstant, node.offset));
      break;
    case NodeKind::kName: return Lookup(node);
    case NodeKind::kWord: break;
    case NodeKind::kCall:
      ok = Call(c_, Top(node.payload + 1).front(), Top(node.payload));
      stack_.pop_back(node.payload);
      break;
    case NodeKind::kMember: return accessor_.Member(stack_.back(), {node.payload, node.offset});
    case NodeKind::kIndex:
      ok = accessor_.Index(Top(2).front(), stack_.back());
      stack_.pop_back();
      break;
    case NodeKind::kUnary: return Unary(node);
    case NodeKind::kBinary:
      ok = ApplyBinary(c_, node.op, Top(2).first<2>(), node.offset);
      stack_.pop_back();
      break;
    case NodeKind::kLogicalLeft: return BeginRightSide(node);
    case NodeKind::kLogicalRight: return EndRightSide(node);
    case NodeKind::kTemplate:
      // A type belongs to the whole module, so its size is computed there, wherever it is written.
      Suspend();
      c_.code.MoveTo(Module::root());
      c_.unevaluated = false;
      break;
  }
  return ok;
}

std::span<Operand> Evaluator::All(Expr expr) {
  stack_.clear();
  for (const Node& node : c_.syntax.Nodes(expr)) {
    if (!Step(node)) return {};
    if (node.use == Use::kAsIs) continue;
    Operand& result = stack_.back();
    if (result.kind == Operand::Kind::kValue && result.pending == 0) continue;
    const bool may_stay =
        node.use == Use::kTemplateArgument && result.kind > Operand::Kind::kReference;
    if (!may_stay && !accessor_.ToValue(result)) return {};
  }
  return {stack_.begin(), stack_.end()};
}

TypeId Evaluator::Type(Expr expr) {
  // Most are a name that has been seen before.
  const Binding& named = c_.scope[c_.syntax.nodes[expr.end - 1].payload];
  if (expr.size() == 1 && !named.needs_care && named.meaning.kind == Operand::Kind::kType) {
    return named.meaning.type;
  }
  const Operand* operand = One(expr);
  return operand != nullptr ? AsType(c_, *operand) : TypeId();
}

}  // namespace loopguard::wgsl
