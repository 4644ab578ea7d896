// Writes values, with all that is nested in them, and types.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"
#include "loopguard/ir/views.h"
#include "src/wgsl/early_operands.h"
#include "src/writer/wgsl/names.h"
#include "src/writer/wgsl/output.h"
#include "src/writer/wgsl/plan.h"
#include "src/writer/wgsl/syntax.h"

namespace loopguard::wgsl_writer {

// Whether the context gives an abstract number the type i32 or f32, so that it needs no suffix.
enum class Suffix : uint8_t { kOmitted, kWritten };

class ExpressionWriter {
 public:
  ExpressionWriter(const Module& module, const Plan& plan, Names& names, Output& out);

  // --- expressions.cc

  // A use of `value`: its name, a literal, or its expression if it is nested.
  void Value(ValueId value, Suffix suffix = Suffix::kOmitted);
  // The expression that computes an instruction, nested or not.
  void Definition(ValueId value);
  void Negation(ValueId condition);
  // The memory that a store writes. If `primary`, in a form that `++` can follow.
  void Target(const MemoryView& store, bool primary);

  // --- constants.cc

  // Declares a `const` for each constant that is large and shared, or deeply nested.
  void DeclareConstants();
  bool IsZeroComposite(ValueId value) const {
    return module_.IsConstant(value) && !IsScalar(module_.type_of(value)) && IsZero(value);
  }
  // If naga may fold a part out of it, which would be a `vec3f()`, a small one has all its parts.
  void Zero(TypeId type, Suffix suffix = Suffix::kOmitted, bool may_be_folded = false);

  // --- types.cc

  // Declares an alias for each type that is deeply nested, or sized by an expression: two such
  // types are the same only through one declaration.
  void NameAliases();
  void DeclareAliases();
  void TypeName(TypeId type);
  // False if entry points and overrides hide each of its spellings.
  bool CanSpell(TypeId id) const;

 private:
  struct ConstantNotes {
    uint8_t uses = 0;
    uint8_t size = 0;  // Scalars and zeros in its text, saturating.
    uint8_t depth = 0;
    bool is_zero = false;
    bool is_declared = false;
  };
  // One operator of a chain, with its operands.
  struct Link {
    const Operator* op;
    ValueId left;
    ValueId right;
  };

  void Leaf(ValueId value, Suffix suffix);
  void Name(ValueId value);
  void Address(ValueId variable);
  void OverrideExpression(ValueId value);
  void Operand(ValueId value, bool parenthesised, Suffix suffix) {
    parenthesised ? Parenthesised(value, suffix) : Value(value, suffix);
  }
  void Parenthesised(ValueId value, Suffix suffix);
  void PrimaryValue(ValueId value);
  // The memory that `pointer` points to.
  void Reference(ValueId pointer);
  // The same, in a form that a member or an index can follow.
  void PrimaryReference(ValueId pointer);
  void IndirectReference(ValueId pointer);
  void Element(ValueId base, Values indices);
  void AccessPath(ValueId value);
  void Call(ValueId value);
  void Construction(ValueId value);
  Suffix SuffixAmong(Values operands) const;
  Link LinkOf(ValueId value) const;
  void Chain(ValueId value);
  void StartOfChain(ValueId value);
  void RightHalf(const Link& link, Suffix suffix);
  void Unary(ValueId value);
  void Arguments(Values arguments, Suffix suffix);
  void Builtin(ValueId value);
  void UnknownCall(ValueId value);
  void Conversion(ValueId value);
  void Path(TypeId type, Values indices);
  void Swizzle(ValueId value);

  // Whether a constant of this type may be declared. Below, such a one is an aggregate. A vector of
  // two or three lanes never is: inside a longer one, naga would take its name for one lane.
  bool MayDeclare(TypeId type) const {
    return out_.terse() ? !IsScalarOrVector(type) || LanesOf(type) == 4 : IsAggregate(types_[type]);
  }
  std::vector<ValueId> FindAggregates();
  Values AggregateParts(ValueId constant) const;
  void CountUsesOfParts(ValueId constant);
  void Measure(ValueId constant);
  bool IsZero(ValueId constant) const;
  void Constant(ValueId constant, Suffix suffix);
  void NonScalar(ValueId constant);
  void Composite(ValueId constant);
  void Floats(Values constants);
  void Scalar(TypeId type, uint64_t bits, Suffix suffix);
  void RareScalar(TypeId type, uint64_t bits);

  // Writes what stands before a constructor's arguments, and returns what they need.
  Suffix Constructor(TypeId type);
  bool IsWorthAnAlias(TypeId id) const;
  void SpellType(TypeId id);
  void Numeric(TypeId type);
  void Texture(TypeId type);
  void Spell(const UnknownName& name);
  // Writes nothing, and returns false, if the count is known only at run time.
  bool Count(const Type& type, std::string_view prefix);
  void FailType(TypeId type);

  const Module& module_;
  const Types& types_;
  const Plan& plan_;
  Names& names_;
  Output& out_;
  const bool has_overrides_ = HasOverrides(module_);
  uint32_t depth_ = 0;          // Within an override expression.
  std::vector<ValueId> links_;  // The operators of open chains whose right operands are to come.
  absl::flat_hash_map<ValueId, ConstantNotes> constants_;  // Of the arrays and structs in use.
  IdMap<TypeId, SymbolId> aliases_;
};

}  // namespace loopguard::wgsl_writer
