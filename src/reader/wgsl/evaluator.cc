#include "src/reader/wgsl/evaluator.h"

#include <algorithm>
#include <cstdint>

#include "src/reader/wgsl/calls.h"
#include "src/reader/wgsl/predeclared.h"
#include "src/reader/wgsl/values.h"

namespace loopguard::wgsl {

std::span<Operand> Evaluator::All(Expr expr) {
  stack_.clear();
  for (const Node& node : c_.syntax.Nodes(expr)) {
    if (!Step(node)) return {};
    if (node.use == Use::kAsIs) continue;
    Operand& result = stack_.back();
    const bool is_data =
        result.kind == Operand::Kind::kValue || result.kind == Operand::Kind::kReference;
    if ((is_data || node.use == Use::kValue) && !accessor_.ToValue(result)) return {};
  }
  return stack_;
}

TypeId Evaluator::Type(Expr expr) {
  const Operand* operand = One(expr);
  return operand != nullptr ? AsType(c_, *operand) : TypeId();
}

bool Evaluator::Step(const Node& node) {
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
      Pop(node.payload);
      break;
    case NodeKind::kMember: return accessor_.Member(stack_.back(), {node.payload, node.offset});
    case NodeKind::kIndex:
      ok = accessor_.Index(Top(2).front(), stack_.back());
      Pop(1);
      break;
    case NodeKind::kUnary: return Unary(node);
    case NodeKind::kBinary:
      ok = ApplyOperator(c_, node.op, Top(2), node.offset);
      Pop(1);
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

bool Evaluator::Literal(const Node& node) {
  static constexpr TypeId kTypes[] = {kAbstractInt, kI32, kU32, kAbstractFloat, kF32, kF16};
  const Number& number = c_.syntax.numbers[node.payload];
  const TypeId type = kTypes[static_cast<size_t>(number.type)];
  if (IsInteger(type)) {
    if ((type == kI32 && number.integer > INT32_MAX) ||
        (type == kU32 && number.integer > UINT32_MAX)) {
      return c_.Fail(node.offset, "{} does not fit in {}", number.integer, TypeText(c_, type));
    }
    const ValueId value = c_.module.Int(type, static_cast<uint64_t>(number.integer));
    stack_.push_back(Operand::Value(type, value, Phase::kConstant, node.offset));
    return true;
  }
  const ValueId exact = c_.module.Float(kAbstractFloat, number.real);
  stack_.push_back(Operand::Value(kAbstractFloat, exact, Phase::kConstant, node.offset));
  if (type == kAbstractFloat) return true;
  if (type == kF16 && !c_.Require(Extension::kF16, node.offset)) return false;
  if (!ConvertAbstract(c_, stack_.back(), type)) return false;
  return !number.is_hex || c_.unevaluated ||
         c_.module.float_value(stack_.back().value) == number.real ||
         c_.Fail(node.offset, "{} cannot hold this hexadecimal number exactly", TypeText(c_, type));
}

bool Evaluator::Lookup(const Node& node) {
  const Name name = {node.payload, node.offset};
  Binding& binding = c_.scope[name.symbol];
  const Operand::Kind kind = binding.meaning.kind;
  if (binding.decl != Binding::kNoDecl) {
    if (c_.in_function) {
      c_.uses.Add({binding.decl, name.offset, c_.code.reachable()});
    } else if (kind == Operand::Kind::kReference || kind == Operand::Kind::kFunction) {
      return c_.Fail(name.offset, "'{}' can be used only inside a function", c_.Text(name));
    }
  } else if (kind == Operand::Kind::kUnbound) {
    if (!LookUpPredeclared(c_, name, binding.meaning)) return false;
  } else if (kind == Operand::Kind::kSkipped) {
    return c_.Fail(name.offset, "a 'continue' skips the declaration of '{}'", c_.Text(name));
  }
  if (node.count == 0) {
    stack_.push_back(binding.meaning);
    stack_.back().offset = name.offset;
    return true;
  }
  Operand result = binding.meaning;
  result.offset = name.offset;
  const bool ok = Instantiate(c_, result, Top(node.count));
  Pop(node.count - 1);
  stack_.back() = result;
  Restore();
  return ok;
}

bool Evaluator::Unary(const Node& node) {
  Operand& operand = stack_.back();
  operand.offset = node.offset;
  if (node.op == TokenKind::kAnd) return accessor_.AddressOf(operand);
  if (node.op == TokenKind::kStar) return accessor_.Dereference(operand);
  return ApplyOperator(c_, node.op, Top(1), node.offset);
}

bool Evaluator::BeginRightSide(const Node& node) {
  Operand& left = stack_.back();
  if (!Convert(c_, left, kBool)) return false;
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
  Pop(1);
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

}  // namespace loopguard::wgsl
