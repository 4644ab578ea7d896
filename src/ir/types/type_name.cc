// Spells types. Arrays and pointers may nest deeply, so their two halves are built in a loop.
#include <fmt/format.h>

#include <vector>

#include "loopguard/ir/type.h"
#include "src/ir/types/unknown.h"

namespace loopguard {
namespace {

std::string ScalarName(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBool: return "bool";
    case TypeKind::kAbstractInt: return "abstract-int";
    case TypeKind::kAbstractFloat: return "abstract-float";
    case TypeKind::kInt: return (type.is_signed ? "i" : "u") + std::to_string(type.bits);
    case TypeKind::kFloat: return "f" + std::to_string(type.bits);
    default: return "void";
  }
}

std::string TextureName(const Types& types, const Type& type) {
  const std::string_view dim = Spelling(type.dim);
  const std::string sampled = ScalarName(types[type.element]);
  switch (type.texture) {
    case TextureKind::kSampled: return fmt::format("texture_{}<{}>", dim, sampled);
    case TextureKind::kMultisampled:
      return fmt::format("texture_multisampled_{}<{}>", dim, sampled);
    case TextureKind::kDepth: return fmt::format("texture_depth_{}", dim);
    case TextureKind::kDepthMultisampled: return fmt::format("texture_depth_multisampled_{}", dim);
    case TextureKind::kStorage:
      return fmt::format("texture_storage_{}<{}, {}>", dim, Spelling(type.format),
                         Spelling(type.access));
    case TextureKind::kExternal: break;
  }
  return "texture_external";
}

// Empty if the count is fixed only at run time.
std::string CountName(const Type& type) {
  if (type.sized_by) return fmt::format("%{}", type.sized_by.index);
  return type.count == 0 ? "" : std::to_string(type.count);
}

// An argument that holds another unknown type is left out, which bounds the recursion.
std::string UnknownTypeName(const Types& types, TypeId id) {
  return SpellUnknown(types.unknown_name(id), [&](TypeId argument) {
    return types.layout(argument).has_unknown ? "..." : types.Name(argument);
  });
}

std::string LeafName(const Types& types, TypeId id) {
  const Type& type = types[id];
  const Type& element = types[type.element];
  switch (type.kind) {
    case TypeKind::kVector: return fmt::format("vec{}<{}>", type.count, ScalarName(element));
    case TypeKind::kMatrix:
      return fmt::format("mat{}x{}<{}>", type.count, element.count,
                         ScalarName(types[element.element]));
    case TypeKind::kStruct: return types.structure(id).name;
    case TypeKind::kSampler: return "sampler";
    case TypeKind::kComparisonSampler: return "sampler_comparison";
    case TypeKind::kTexture: return TextureName(types, type);
    case TypeKind::kBuffer: {
      const std::string count = CountName(type);
      return count.empty() ? "buffer" : fmt::format("buffer<{}>", count);
    }
    case TypeKind::kOpaque: return fmt::format("spirv.type<{}>", type.identity);
    default: return IsUnknown(type.kind) ? UnknownTypeName(types, id) : ScalarName(type);
  }
}

}  // namespace

std::string Types::Name(TypeId type) const {
  std::string name;
  std::vector<std::string> closers;
  for (;; type = (*this)[type].element) {
    const Type& outer = (*this)[type];
    if (outer.kind == TypeKind::kArray) {
      const std::string count = CountName(outer);
      name += "array<";
      closers.push_back(count.empty() ? ">" : fmt::format(", {}>", count));
    } else if (outer.kind == TypeKind::kPointer) {
      name += fmt::format("ptr<{}, ", Spelling(outer.space));
      closers.push_back(fmt::format(", {}>", Spelling(outer.access)));
    } else if (outer.kind == TypeKind::kAtomic) {
      name += "atomic<";
      closers.emplace_back(">");
    } else {
      break;
    }
  }
  name += LeafName(*this, type);
  for (; !closers.empty(); closers.pop_back()) name += closers.back();
  return name;
}

}  // namespace loopguard
