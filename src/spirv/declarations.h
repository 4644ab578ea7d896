// Gives IR types and constants their SPIR-V ids, and declares those that have none yet.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/module.h"
#include "src/spirv/context.h"

namespace loopguard::spirv {

// The storage class that a new pointer into this space gets.
uint32_t StorageClassOf(AddressSpace space);

// The literal words of a number of this type, from its encoding.
Words Literal(const Type& type, uint64_t bits);
// The encoding of a constant integer or float. A signed integer's is sign-extended.
uint64_t EncodeNumber(const Module& module, ValueId constant);

// It appends to the sections of `context`, and adds no decoration.
class Declarations {
 public:
  Declarations(const Module& module, SpirvContext& context);

  // An atomic is its value's type. The caller declares textures, samplers, opaque types and arrays
  // that an override sizes, and enters them in `type_ids`: without that this gives 0.
  uint32_t Type(TypeId type);
  uint32_t Pointer(uint32_t storage_class, uint32_t pointee);
  uint32_t StorageClass(uint32_t pointer_type) const;
  // `signature` is the return type and then the parameters' types.
  uint32_t FunctionType(WordSpan signature);

  // A constant or `undef`. One with an origin is declared already.
  uint32_t Constant(ValueId value);
  // A number that the module need not hold, by its encoding.
  uint32_t Scalar(TypeId type, uint64_t bits);
  uint32_t U32(uint32_t value) { return Scalar(kU32, value); }
  uint32_t Null(TypeId type);
  uint32_t Undef(TypeId type);

  // An extended instruction set, such as "GLSL.std.450".
  uint32_t Import(std::string_view name);

 private:
  // The id of the one declaration with these words. `type` is 0 for a type.
  uint32_t Intern(uint32_t opcode, uint32_t type, WordSpan operands);
  uint32_t DeclareType(TypeId type);
  uint32_t DeclareConstant(ValueId value);
  uint32_t KnownConstant(ValueId value) const;

  const Module& module_;
  SpirvContext& context_;
  IdMap<ValueId, uint32_t> constant_ids_;
  IdMap<ValueId, uint8_t> is_null_;
  absl::flat_hash_map<Words, uint32_t> interned_;
  absl::flat_hash_map<uint32_t, uint32_t> storage_classes_;
};

}  // namespace loopguard::spirv
