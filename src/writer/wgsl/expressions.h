// Writes values, with all that is nested in them, and types.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loopguard/ir/module.h"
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
  // The memory that `pointer` points to, or one lane of it.
  void Reference(ValueId pointer, ValueId lane = {});
  // The same, in a form that `++`, a member or an index can follow.
  void PrimaryReference(ValueId pointer, ValueId lane = {});

  // --- constants.cc

  // Declares a `const` for each constant that is large and shared, or deeply nested.
  void DeclareConstants();
  void Zero(TypeId type, Suffix suffix = Suffix::kOmitted);

  // --- types.cc

  // Declares an alias for each type that is deeply nested, or sized by an expression: two such
  // types are the same only through one declaration.
  void NameAliases();
  void DeclareAliases();
  void TypeName(TypeId type);
  // False if entry points and overrides hide each of its spellings.
  bool CanSpell(TypeId id) const;

 private:
  struct ConstantFacts {
    uint8_t uses = 0;
    uint8_t size = 0;  // Scalars and zeros in its text, saturating.
    uint8_t depth = 0;
    bool is_zero = false;
    bool is_declared = false;
  };
  // One operator of a chain, with its right operand.
  struct Link {
    Operator op;
    ValueId left;
    ValueId right;
  };

  void Operand(ValueId value, bool parenthesised, Suffix suffix);
  void PrimaryValue(ValueId value);
  Suffix SuffixAmong(Values operands) const;
  Link LinkOf(ValueId value) const;
  void Chain(ValueId value);
  void Unary(ValueId value);
  void Arguments(Values arguments, Suffix suffix);
  void Builtin(ValueId value);
  void Conversion(ValueId value);
  void Path(TypeId type, Values indices);
  void Swizzle(ValueId value);

  void CountUsesOfParts(ValueId constant);
  void Measure(ValueId constant);
  bool IsZero(ValueId constant) const;
  void Constant(ValueId constant, Suffix suffix);
  void Composite(ValueId constant);
  void Scalar(TypeId type, uint64_t bits, Suffix suffix);
  void Float(TypeId type, double value, Suffix suffix);

  // Writes what stands before a constructor's arguments, and returns what they need.
  Suffix Constructor(TypeId type);
  void SpellType(TypeId id);
  void Numeric(TypeId type);
  void Texture(TypeId type);
  // Writes nothing, and returns false, if the count is known only at run time.
  bool Count(const Type& type, std::string_view prefix);
  void FailType(TypeId type);

  const Module& module_;
  const Types& types_;
  const Plan& plan_;
  Names& names_;
  Output& out_;
  uint32_t depth_ = 0;
  std::vector<Link> links_;
  IdMap<ValueId, ConstantFacts> constants_;  // Of arrays and structs. Empty if there are none.
  IdMap<TypeId, SymbolId> aliases_;
};

}  // namespace loopguard::wgsl_writer
