// Reads the parts of a line of IR text: types, constants and attributes.
#pragma once

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"
#include "src/reader/text/scanner.h"

namespace loopguard::text {

// Keys are parts of the source text.
template <typename Value>
using LabelMap = absl::flat_hash_map<std::string_view, Value>;

// Where an attribute stands, as a bit each.
enum Site : uint8_t {
  kOnStruct = 1 << 0,
  kOnMember = 1 << 1,
  kOnInterface = 1 << 2,  // Whatever has Attributes.
  kOnValue = 1 << 3,
  kOnScope = 1 << 4,  // A control instruction or a block.
  kOnCarried = 1 << 5,
};

struct AttributeList {
  Attributes interface;
  std::optional<uint32_t> offset;
  uint32_t align = 0;
  uint32_t size = 0;
  uint8_t flags = 0;
  std::vector<DiagnosticFilter> filters;
  std::vector<uint32_t> words;
};

// A word that we lack may be Tint's, but not if it is one slip of the hand from one of `known`.
void FailIfMistyped(Scanner& scanner, std::string_view what, std::string_view word,
                    std::span<const std::string_view> known);
// The unknown operation for a word that is no operation of ours, or none if it is no builtin's
// name.
Op InferBuiltin(Scanner& scanner, std::string_view word);
// Whether this is a use of one of our operations that only Tint has an overload for.
bool IsTintOverload(const Module& module, Op op, TypeId type, Values operands);

// After an error, a type is void and a constant is none.
class TermReader {
 public:
  // `values` holds the override expressions that an array's count may name.
  TermReader(Scanner& scanner, Module& module, const LabelMap<ValueId>& values)
      : scanner_(scanner), module_(module), values_(values) {}

  TypeId ReadType() { return ReadType(/*is_handle=*/false); }
  // `word`, with the template arguments that follow it, if any.
  UnknownName ReadName(std::string_view word, bool of_handle = false);
  ValueId ReadConstant();
  // Adds attributes to `list` for as long as there are any. Commas may separate them.
  void ReadAttributes(uint8_t sites, AttributeList& list);
  // The part in parentheses.
  DiagnosticFilter ReadFilter();

  void ReadTypeDeclaration();
  void ReadConstantDeclaration();

  // Structs stand before the root block, so a member's count is named before it is declared. This
  // gives the record that was set aside for it, or none.
  ValueId TakePromisedCount(std::string_view label);
  void CheckCountsWereDeclared();

 private:
  template <typename Enum>
  Enum ReadEnum(std::string_view what);
  TypeId ReadType(bool is_handle);
  // None if we have no type of this name.
  TypeId ReadLeafType(std::string_view word);
  bool IsAtType() const;
  TypeId ReadUndeclaredType(std::string_view word, bool is_handle);
  TypeId ReadUnknownType();
  TypeId ReadStruct(std::string_view label);
  bool ReadUnknownAttribute(std::string_view name, Attributes& attributes);
  TypeId ReadScalarArgument();
  TypeId ReadTexture(std::string_view word);
  void ReadCount(Type& type);

  ValueId ReadLiteral();
  ValueId IntLiteral(std::string_view digits, TypeId type);
  ValueId FloatLiteral(std::string_view digits, TypeId type);
  ValueId ReadNonFinite(TypeId type);
  ValueId MakeComposite(size_t offset, TypeId type, Values parts);

  bool ReadInterfaceAttribute(std::string_view name, Attributes& attributes);
  uint32_t ReadArgument();
  void PlaceMembers(Struct& structure, uint32_t align, const std::vector<size_t>& lines,
                    const std::vector<std::optional<uint32_t>>& offsets);

  Scanner& scanner_;
  Module& module_;
  const LabelMap<ValueId>& values_;
  LabelMap<ValueId> promised_counts_;
  LabelMap<TypeId> declared_types_;
  IdMap<UnknownNameId, TypeId> undeclared_types_;
  uint32_t open_names_ = 0;
  LabelMap<ValueId> constants_;
  IdMap<TypeId, TypeId> common_member_;  // The type of a struct's members, if they all have one.
};

}  // namespace loopguard::text
