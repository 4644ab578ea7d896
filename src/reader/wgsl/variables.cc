#include "src/reader/wgsl/variables.h"

#include <optional>
#include <span>

#include "src/reader/wgsl/address_spaces.h"
#include "src/reader/wgsl/attribute_reader.h"
#include "src/reader/wgsl/values.h"
#include "src/support/inlining.h"

namespace loopguard::wgsl {
namespace {

class VariableReader {
 public:
  VariableReader(Context& c, Evaluator& evaluator, const Variable& variable)
      : c_(c), evaluator_(evaluator), variable_(variable) {}

  bool Const(Operand& meaning) {
    if (!TypeAndInitializer(Phase::kConstant)) return false;
    // A table keeps its name. Numbers do not, since each is shared by all its uses.
    if (c_.types[type_].kind > TypeKind::kMatrix)
      c_.module.SetName(initializer_, c_.Text(variable_.name));
    meaning = Operand::Value(type_, initializer_, Phase::kConstant);
    return true;
  }

  LOOPGUARD_INLINE bool Let(Operand& meaning) {
    if (!TypeAndInitializer(Phase::kRuntime)) return false;
    meaning = Operand::Value(type_, Emit(Op::kLet, type_), Phase::kRuntime);
    return true;
  }

  bool Override(Operand& meaning) {
    AttributeValues attributes;
    if (!ReadAttributes(c_, evaluator_, variable_.attributes, Site::kOverride, attributes) ||
        !TypeAndInitializer(Phase::kOverride)) {
      return false;
    }
    if (!IsScalar(type_)) return Fail("an override must be a scalar");
    meaning = Operand::Value(type_, Emit(Op::kOverride, type_), Phase::kOverride);
    c_.module.SetAttributes(meaning.value, attributes.interface);
    return true;
  }

  bool Var(Operand& meaning) {
    const std::optional<Memory> memory = Qualifiers();
    if (!memory || !TypeAndInitializer(c_.in_function ? Phase::kRuntime : Phase::kOverride) ||
        !CheckStorable(c_, *memory, type_, variable_.name.offset)) {
      return false;
    }
    const ValueId pointer = Emit(Op::kVar, c_.PointerTo(memory->space, type_, memory->access));
    meaning = Operand::Reference(memory->space, type_, memory->access, pointer);
    return c_.in_function || FinishGlobal(memory->space, pointer);
  }

 private:
  bool Fail(std::string_view message) { return c_.Fail(variable_.name.offset, "{}", message); }

  // Only a constant may stay abstract.
  LOOPGUARD_INLINE bool TypeAndInitializer(Phase latest) {
    if (!variable_.type.empty()) {
      type_ = evaluator_.Type(variable_.type);
      if (!type_) return false;
    }
    if (variable_.initializer.empty()) {
      return type_ || Fail("this declaration needs a type or an initializer");
    }
    Operand* value = evaluator_.One(variable_.initializer);
    if (value == nullptr || !RequirePhase(c_, *value, latest, "this initializer")) return false;
    if (type_ ? !Convert(c_, *value, type_)
              : latest != Phase::kConstant && !Concretize(c_, *value)) {
      return false;
    }
    type_ = value->type;
    initializer_ = ValueOf(c_, *value);
    return true;
  }

  std::optional<Memory> Qualifiers() {
    if (variable_.qualifiers.empty()) {
      return c_.in_function ? Memory() : Memory{AddressSpace::kHandle, Access::kRead};
    }
    const std::span<Operand> words = evaluator_.All(variable_.qualifiers);
    if (words.size() > 2) c_.Fail(words[2].offset, "too many template arguments for 'var'");
    if (!c_.errors.ok()) return std::nullopt;
    const std::optional<Memory> memory =
        ReadMemory(c_, words[0], words.size() == 2 ? &words[1] : nullptr);
    if (!memory || (memory->space == AddressSpace::kFunction) == c_.in_function) return memory;
    c_.Fail(words[0].offset, "a {} variable cannot be declared here", Spelling(memory->space));
    return std::nullopt;
  }

  bool FinishGlobal(AddressSpace space, ValueId pointer) {
    if (initializer_ && space != AddressSpace::kPrivate) {
      return Fail("only function and private variables can have an initializer");
    }
    if (c_.types.layout(type_).runtime_sized && space != AddressSpace::kStorage) {
      return Fail("only storage variables can be runtime-sized");
    }
    const bool is_resource = space == AddressSpace::kStorage || space == AddressSpace::kUniform ||
                             space == AddressSpace::kHandle;
    AttributeValues attributes;
    const Site site = is_resource ? Site::kResource : Site::kOtherVariable;
    if (!ReadAttributes(c_, evaluator_, variable_.attributes, site, attributes)) return false;
    if (is_resource && (!attributes.interface.group || !attributes.interface.binding)) {
      return Fail("a resource needs '@group' and '@binding'");
    }
    c_.module.SetAttributes(pointer, attributes.interface);
    return true;
  }

  LOOPGUARD_INLINE ValueId Emit(Op op, TypeId type) {
    const ValueId value = c_.code.Emit(op, type, Values(&initializer_, initializer_ ? 1 : 0));
    if (value) c_.module.SetName(value, c_.Text(variable_.name));
    return value;
  }

  Context& c_;
  Evaluator& evaluator_;
  const Variable& variable_;
  TypeId type_;
  ValueId initializer_;
};

}  // namespace

bool ReadVariable(Context& c, Evaluator& evaluator, TokenKind keyword, const Variable& variable,
                  Operand& meaning) {
  VariableReader reader(c, evaluator, variable);
  switch (keyword) {
    case TokenKind::kConst: return reader.Const(meaning);
    case TokenKind::kOverride: return reader.Override(meaning);
    default: return reader.Var(meaning);
  }
}

bool ReadLocal(Context& c, Evaluator& evaluator, TokenKind keyword, const Variable& variable) {
  Operand meaning;
  const bool ok = keyword == TokenKind::kLet
                      ? VariableReader(c, evaluator, variable).Let(meaning)
                      : ReadVariable(c, evaluator, keyword, variable, meaning);
  return ok && DeclareLocal(c, variable.name, meaning);
}

bool DeclareLocal(Context& c, Name name, const Operand& meaning) {
  if (!c.CheckName(name)) return false;
  return c.scope.Declare(name.symbol, meaning) ||
         c.Fail(name.offset, "'{}' is already declared", c.Text(name));
}

bool CheckAssertion(Context& c, Evaluator& evaluator, Expr condition) {
  Operand* value = evaluator.One(condition);
  return value != nullptr && RequirePhase(c, *value, Phase::kConstant, "an assertion") &&
         Convert(c, *value, kBool) &&
         (c.module.bits(value->value) != 0 || c.Fail(value->offset, "this assertion is false"));
}

}  // namespace loopguard::wgsl
