// The names that every shader has, and the types that templates make from them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/operand.h"

namespace loopguard::wgsl {

// A predeclared name of a type, or of a family of types.
struct Generator {
  std::string_view name;
  TypeKind kind;
  uint8_t rows = 0;  // A vector's lanes too.
  uint8_t columns = 0;
  TextureKind texture = TextureKind::kSampled;
  TextureDim dim = TextureDim::k1d;
};

const Generator& GeneratorOf(const Operand& generator);

// The meaning of a name that the shader does not declare.
bool LookUpPredeclared(Context& c, Name name, Operand& meaning);

// Applies template arguments to `name`, in place.
bool Instantiate(Context& c, Operand& name, std::span<Operand> arguments);

// The type that `operand` names.
TypeId AsType(Context& c, const Operand& operand);

// A `count` of 0 is runtime-sized, unless `sized_by` gives it.
TypeId MakeArray(Context& c, TypeId element, uint32_t count, ValueId sized_by, uint32_t offset);

// Whether a structure or an array may have a part of this type.
bool CheckPartType(Context& c, TypeId type, uint32_t offset);
// Whether a new structure or array is within the limits.
bool CheckTypeSize(Context& c, TypeId type, uint32_t offset);

}  // namespace loopguard::wgsl
