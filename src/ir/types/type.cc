#include "loopguard/ir/type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "src/support/tables.h"

namespace loopguard {
namespace {

constexpr uint32_t Saturate(uint64_t size) {
  return static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX));
}

constexpr uint64_t RoundUp(uint64_t size, uint32_t align) {
  return (size + align - 1) / align * align;
}

// Adds to `whole` what it inherits from a part.
constexpr void Inherit(Layout& whole, const Layout& part) {
  whole.depth = std::max<uint16_t>(whole.depth, std::min(part.depth + 1, UINT16_MAX));
  whole.constructible &= part.constructible;
  whole.abstract |= part.abstract;
  whole.runtime_sized |= part.runtime_sized;
  whole.has_atomic |= part.has_atomic;
  whole.has_bool |= part.has_bool;
  whole.has_unknown |= part.has_unknown;
}

uint64_t HashOf(const Type& type) {
  uint64_t hash = 0;
  for (const uint64_t word : std::bit_cast<std::array<uint64_t, 3>>(type)) {
    hash = InternTable<TypeId>::Mix(hash, word);
  }
  return hash;
}

uint64_t HashOf(const UnknownName& name) {
  const std::hash<std::string> hash_word;
  uint64_t hash = InternTable<TypeId>::Mix(0, hash_word(name.word));
  for (const auto& [type, word] : name.arguments) {
    hash = InternTable<TypeId>::Mix(hash, hash_word(word) + type.index);
  }
  return hash;
}

}  // namespace

constinit const std::array<Types::Entry, kFixedTypeBound> Types::kFixed = [] {
  std::array<Entry, kFixedTypeBound> table = {};
  const auto add = [&](TypeId id, TypeKind kind, uint8_t bits, bool is_signed) {
    const uint32_t size = kind == TypeKind::kBool ? 4 : bits / 8;
    const Layout layout = {.size = size,
                           .align = size,
                           .constructible = true,
                           .abstract = id == kAbstractInt || id == kAbstractFloat,
                           .has_bool = id == kBool};
    table[id.index] = {{.kind = kind, .bits = bits, .is_signed = is_signed}, layout};
    for (uint32_t lanes = 2; lanes <= 4; ++lanes) {
      Entry& vector = table[VectorOf(id, lanes).index] = table[id.index];
      vector.type.kind = TypeKind::kVector;
      vector.type.element = id;
      vector.type.count = lanes;
      vector.layout.size = size * lanes;
      vector.layout.align = size * (lanes == 2 ? 2 : 4);
      vector.layout.depth = 1;
    }
  };
  add(kBool, TypeKind::kBool, 1, false);
  add(kAbstractInt, TypeKind::kAbstractInt, 64, true);
  add(kAbstractFloat, TypeKind::kAbstractFloat, 64, false);
  for (const auto& [id, bits] : {std::pair{kF16, 16}, {kF32, 32}, {kF64, 64}}) {
    add(id, TypeKind::kFloat, bits, false);
  }
  for (const auto& [id, bits] : {std::pair{kI8, 8}, {kI16, 16}, {kI32, 32}, {kI64, 64}}) {
    add(id, TypeKind::kInt, bits, true);
    add(TypeId(id.index + 4), TypeKind::kInt, bits, false);
  }
  return table;
}();

TypeId IntType(uint32_t bits, bool is_signed) {
  switch (bits) {
    case 8: return is_signed ? kI8 : kU8;
    case 16: return is_signed ? kI16 : kU16;
    case 32: return is_signed ? kI32 : kU32;
    case 64: return is_signed ? kI64 : kU64;
    default: return {};
  }
}

TypeId ChannelType(TexelFormat format) {
  if (format == TexelFormat::kR64Uint) return kU64;
  const std::string_view name = Spelling(format);
  if (name.ends_with("uint")) return kU32;
  return name.ends_with("sint") ? kI32 : kF32;
}

Types::Types() {
  constexpr size_t kTypical = 16;
  added_.reserve(kTypical);
  interned_.Reserve(kTypical);
  Link();
}

Types::Types(const Types& other)
    : added_(other.added_),
      structs_(other.structs_),
      builtin_structs_(other.builtin_structs_),
      interned_(other.interned_),
      names_(other.names_),
      interned_names_(other.interned_names_) {
  Link();
}

// Makes entries_ anew, whenever added_ has moved.
void Types::Link() {
  entries_ = {};
  entries_.reserve(kFixedTypeBound + added_.capacity());
  entries_.resize(kFixedTypeBound + added_.size());
  const Entry** link = &entries_[TypeId()];
  for (const Entry& entry : kFixed) *link++ = &entry;
  for (const Entry& entry : added_) *link++ = &entry;
}

TypeId Types::Add(const Entry& entry) {
  if (added_.size() == added_.capacity()) {
    added_.reserve((2 * added_.size()) + 1);
    Link();
  }
  return entries_.Add(&added_.emplace_back(entry));
}

TypeId Types::Part(TypeId composite, uint32_t index) const {
  const Type& type = (*this)[composite];
  switch (type.kind) {
    case TypeKind::kVector:
    case TypeKind::kMatrix:
    case TypeKind::kArray: return type.element;
    case TypeKind::kStruct:
      return index < type.count ? structure(composite).members[index].type : TypeId();
    default: return {};
  }
}

uint32_t Types::Stride(TypeId type) const {
  const Layout& element = layout((*this)[type].element);
  return Saturate(RoundUp(element.size, element.align));
}

Layout Types::LayOut(const Type& type) const {
  const Layout& element = layout(type.element);
  const bool runtime_sized = type.count == 0 && !type.sized_by;
  Layout result;
  switch (type.kind) {
    case TypeKind::kMatrix:
    case TypeKind::kArray:
      result = {.size = Saturate(uint64_t{Saturate(RoundUp(element.size, element.align))} *
                                 std::max(type.count, 1U)),
                .align = element.align,
                .constructible = type.count != 0,
                .runtime_sized = runtime_sized};
      Inherit(result, element);
      break;
    case TypeKind::kAtomic:
      result = {.size = element.size, .align = element.align, .has_atomic = true};
      break;
    case TypeKind::kBuffer: result = {.size = type.count, .runtime_sized = runtime_sized}; break;
    case TypeKind::kPointer:
      result.depth = static_cast<uint16_t>(std::min(element.depth + 1, UINT16_MAX));
      break;
    case TypeKind::kUnknownValue:
    case TypeKind::kUnknownHandle:
    case TypeKind::kUnknownMemory: {
      const UnknownNameId name(type.identity);
      LOOPGUARD_CHECK(contains(name) && type.count == 0 && !type.sized_by);
      Layout parts = {.depth = 1};
      for (const auto& argument : (*this)[name].arguments) Inherit(parts, layout(argument.type));
      result = {.size = 4,
                .align = 4,
                .depth = parts.depth,
                .constructible = type.kind == TypeKind::kUnknownValue,
                .has_unknown = true};
      break;
    }
    default: break;
  }
  return result;
}

TypeId Types::Intern(const Type& type) {
  LOOPGUARD_CHECK(type.kind > TypeKind::kVector && type.kind != TypeKind::kStruct);
  LOOPGUARD_CHECK(entries_.contains(type.element));
  const auto intern = [&](const Type& key, const auto& add) {
    return interned_.Intern(HashOf(key), [&](TypeId other) { return (*this)[other] == key; }, add);
  };
  if (interned_.empty()) {
    for (const TypeId id : IdRange<TypeId>(kFixedTypeBound, bound())) {
      intern((*this)[id], [id] { return id; });
    }
  }
  return intern(type, [&] { return Add({type, LayOut(type)}); });
}

TypeId Types::Matrix(TypeId scalar, uint32_t columns, uint32_t rows) {
  return Intern({.kind = TypeKind::kMatrix, .element = VectorOf(scalar, rows), .count = columns});
}

TypeId Types::Array(TypeId element, uint32_t count) {
  return Intern({.kind = TypeKind::kArray, .element = element, .count = count});
}

TypeId Types::Pointer(AddressSpace space, TypeId pointee, Access access) {
  return Intern({.kind = TypeKind::kPointer, .space = space, .access = access, .element = pointee});
}

TypeId Types::Atomic(TypeId value) { return Intern({.kind = TypeKind::kAtomic, .element = value}); }

TypeId Types::Unknown(TypeKind kind, const UnknownName& name, TypeId element) {
  LOOPGUARD_CHECK(IsUnknown(kind));
  return Intern({.kind = kind, .element = element, .identity = InternName(name).index});
}

UnknownNameId Types::InternName(const UnknownName& name) {
  LOOPGUARD_CHECK(!name.word.empty());
  for (const auto& [type, word] : name.arguments) {
    LOOPGUARD_CHECK(entries_.contains(type) && static_cast<bool>(type) == word.empty());
  }
  return interned_names_.Intern(
      HashOf(name), [&](UnknownNameId other) { return (*this)[other] == name; },
      [&] {
        names_.push_back(name);
        return UnknownNameId(static_cast<uint32_t>(names_.size()));
      });
}

TypeId Types::AddStruct(Struct structure) {
  Layout whole = {.constructible = true};
  uint64_t end = structure.start;
  for (Member& member : structure.members) {
    LOOPGUARD_CHECK(entries_.contains(member.type));
    const Layout& part = layout(member.type);
    const uint32_t align = member.align != 0 ? member.align : part.align;
    member.offset = Saturate(RoundUp(end, align));
    end = uint64_t{member.offset} + (member.size != 0 ? member.size : part.size);
    whole.align = std::max(whole.align, align);
    Inherit(whole, part);
  }
  whole.size = Saturate(RoundUp(end, whole.align));
  const TypeId id = Add({{.kind = TypeKind::kStruct,
                          .count = static_cast<uint32_t>(structure.members.size()),
                          .identity = static_cast<uint32_t>(structs_.size())},
                         whole});
  if (structure.name.starts_with("__")) builtin_structs_.push_back(id);
  structs_.push_back(std::move(structure));
  return id;
}

TypeId Types::FindBuiltinStruct(std::string_view name) const {
  for (const TypeId type : builtin_structs_) {
    if (structure(type).name == name) return type;
  }
  return {};
}

void Types::ShrinkToFit() {
  interned_ = {};
  *this = Types(*this);  // A copy has no spare room.
}

size_t Types::bytes() const {
  size_t total = HeapBytes(added_) + entries_.bytes() + HeapBytes(structs_) +
                 HeapBytes(builtin_structs_) + interned_.bytes() + HeapBytes(names_) +
                 interned_names_.bytes();
  for (const UnknownName& name : names_) {
    total += HeapBytes(name.word) + HeapBytes(name.arguments);
    for (const auto& argument : name.arguments) total += HeapBytes(argument.word);
  }
  for (const Struct& structure : structs_) {
    total += HeapBytes(structure.name) + HeapBytes(structure.members);
    for (const Member& member : structure.members) {
      total += HeapBytes(member.name) + HeapBytes(member.attributes.unknown);
    }
  }
  return total;
}

}  // namespace loopguard
