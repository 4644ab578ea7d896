// Interned types: two types are the same exactly when their ids are.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "loopguard/ir/attributes.h"
#include "loopguard/ir/id.h"

namespace loopguard {

enum class TypeKind : uint8_t {
  kVoid,
  kBool,
  kInt,
  kFloat,
  kAbstractInt,  // The abstract kinds serve a front end's constants. No valid module uses them.
  kAbstractFloat,
  kVector,
  kMatrix,
  kArray,
  kStruct,
  kPointer,
  kAtomic,
  kSampler,
  kComparisonSampler,
  kTexture,
  kBuffer,  // Untyped bytes, reached through bufferView.
  kOpaque,  // A SPIR-V type that we only carry.
  // Types that we do not know, by what may be done with them. See Types::Unknown.
  kUnknownValue,   // Loaded, stored and made as a zero, like a subgroup matrix.
  kUnknownHandle,  // Like a texture.
  kUnknownMemory,  // Only pointed to, like a ray query.
};

constexpr bool IsUnknown(TypeKind kind) { return kind >= TypeKind::kUnknownValue; }

// How an unknown type or operation is spelled: `binding_array<S, 4>` is
// `{"binding_array", {{.type = s}, {.word = "4"}}}`.
struct UnknownName {
  struct Argument {
    bool operator==(const Argument&) const = default;

    TypeId type = {};
    std::string word = {};  // An enumerant or a number, if there is no type.
  };
  bool operator==(const UnknownName&) const = default;

  std::string word;
  std::vector<Argument> arguments = {};
};

// A field that does not apply to the kind keeps its default.
struct Type {
  bool operator==(const Type&) const = default;

  TypeKind kind = TypeKind::kVoid;
  uint8_t bits = 0;        // Of a scalar, or of a vector's lane.
  bool is_signed = false;  // Of an integer, or of a vector's lane.
  AddressSpace space = AddressSpace::kFunction;
  Access access = Access::kReadWrite;  // Of a pointer or a storage texture.
  TextureKind texture = TextureKind::kSampled;
  TextureDim dim = TextureDim::k1d;
  TexelFormat format = TexelFormat::kNone;
  // The lane, column, array element, pointee, atomic's value or texture's sampled type.
  TypeId element = {};
  // Lanes, columns, elements, members or a buffer's bytes; 0 when fixed only later.
  uint32_t count = 0;
  // The override expression in the root block that gives an array's or a buffer's count.
  ValueId sized_by = {};
  // Tells apart types of one shape: a struct's number, an UnknownNameId, or a SPIR-V id.
  uint32_t identity = 0;
};

struct Member {
  std::string name;
  TypeId type = {};
  uint32_t offset = 0;
  uint32_t align = 0;  // @align, or 0.
  uint32_t size = 0;   // @size, or 0.
  Attributes attributes = {};
};

struct Struct {
  // A name that starts with two underscores is a builtin's result, which WGSL cannot spell.
  std::string name;
  std::vector<Member> members;
  uint32_t spirv_id = 0;
  uint32_t start = 0;  // The bytes before its first member. No writer can spell any.
};

// What follows from a type's parts, computed once so that no caller has to walk them.
struct Layout {
  uint32_t size = 0;  // By WGSL's rules, saturating. A count fixed only later is taken as 1.
  uint32_t align = 1;
  uint16_t depth = 0;          // Levels of composite and pointer nesting, saturating.
  bool constructible = false;  // It has a zero, and can be loaded, stored and returned.
  bool abstract = false;
  bool runtime_sized = false;
  bool has_atomic = false;
  bool has_bool = false;
  bool has_unknown = false;  // If so, its size and alignment are made up.
};

// Each scalar has a fixed id, and its vectors of 2, 3 and 4 lanes have the next three.
inline constexpr TypeId kVoid{1}, kBool{4}, kI32{8}, kU32{12}, kF32{16}, kF16{20}, kAbstractInt{24},
    kAbstractFloat{28}, kI8{32}, kU8{36}, kI16{40}, kU16{44}, kI64{48}, kU64{52}, kF64{56};
inline constexpr uint32_t kFixedTypeBound = kF64.index + 4;

constexpr bool IsScalarOrVector(TypeId type) {
  return type >= kBool && type.index < kFixedTypeBound;
}
constexpr bool IsScalar(TypeId type) { return IsScalarOrVector(type) && type.index % 4 == 0; }
constexpr bool IsVector(TypeId type) { return IsScalarOrVector(type) && type.index % 4 != 0; }
// These four take scalars and vectors. A scalar has one lane.
constexpr TypeId ScalarOf(TypeId type) { return TypeId(type.index & ~3U); }
constexpr uint32_t LanesOf(TypeId type) { return (type.index % 4) + 1; }
constexpr TypeId VectorOf(TypeId scalar, uint32_t lanes) {
  return TypeId(scalar.index + lanes - 1);
}
constexpr TypeId ShapedLike(TypeId scalar, TypeId shape) {
  return VectorOf(scalar, LanesOf(shape));
}

// The integer type of 8, 16, 32 or 64 bits.
TypeId IntType(uint32_t bits, bool is_signed);
// The scalar that a texel of this format is read as.
TypeId ChannelType(TexelFormat format);

// The types of one module. A type's parts have smaller ids than it has. Adding a type may move the
// others, so hold ids and not references.
class Types {
 public:
  Types();
  Types(const Types& other);
  Types(Types&&) = default;
  Types& operator=(const Types& other) { return *this = Types(other); }
  Types& operator=(Types&&) = default;

  const Type& operator[](TypeId type) const { return entries_[type]->type; }
  const Layout& layout(TypeId type) const { return entries_[type]->layout; }
  const Struct& structure(TypeId type) const { return structs_[(*this)[type].identity]; }
  IdRange<TypeId> all() const { return {1, entries_.size()}; }
  uint32_t bound() const { return entries_.size(); }

  // The type of part `index` of a vector, matrix, array or struct; else none.
  TypeId Part(TypeId composite, uint32_t index) const;
  // The distance in bytes between an array's elements or a matrix's columns.
  uint32_t Stride(TypeId type) const;

  // Any type but a scalar, a vector or a struct.
  TypeId Intern(const Type& type);
  TypeId Matrix(TypeId scalar, uint32_t columns, uint32_t rows);
  TypeId Array(TypeId element, uint32_t count);  // A count of 0 is runtime-sized.
  TypeId Pointer(AddressSpace space, TypeId pointee, Access access = Access::kReadWrite);
  TypeId Atomic(TypeId value);

  // A type of one of the unknown kinds. With an `element`, `access` indexes it, to any count.
  TypeId Unknown(TypeKind kind, const UnknownName& name, TypeId element = {});
  UnknownNameId InternName(const UnknownName& name);
  const UnknownName& operator[](UnknownNameId name) const { return names_[name.index - 1]; }
  const UnknownName& unknown_name(TypeId type) const {
    return (*this)[UnknownNameId((*this)[type].identity)];
  }
  bool contains(UnknownNameId name) const { return name && name.index <= names_.size(); }

  // Each call makes a new type. It sets the members' offsets, by WGSL's rules.
  TypeId AddStruct(Struct structure);
  // The struct with this name, or none. It searches, so it is meant for the builtins' few results.
  TypeId FindBuiltinStruct(std::string_view name) const;

  // The type as IR text spells it, which is also how WGSL does for most types.
  std::string Name(TypeId type) const;

  void ShrinkToFit();
  size_t bytes() const;

 private:
  struct Entry {
    Type type;
    Layout layout;
  };

  TypeId Add(const Entry& entry);
  void Link();
  Layout LayOut(const Type& type) const;

  static const std::array<Entry, kFixedTypeBound> kFixed;  // All modules share these.
  std::vector<Entry> added_;
  IdMap<TypeId, const Entry*> entries_;  // Into those two.
  std::vector<Struct> structs_;
  std::vector<TypeId> builtin_structs_;
  InternTable<TypeId> interned_;  // Empty after ShrinkToFit, until it is needed.
  std::vector<UnknownName> names_;
  InternTable<UnknownNameId> interned_names_;
};

}  // namespace loopguard
