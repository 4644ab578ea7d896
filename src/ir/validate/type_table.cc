#include "src/ir/validate/type_table.h"

#include <algorithm>
#include <array>
#include <vector>

namespace loopguard::validator {
namespace {

constexpr uint8_t kAsAnyData = kAsValue | kAsData | kAsPlain | kAsPointee;

// The scalars and vectors, which are the same in every module.
constexpr auto kFixedSummaries = [] {
  std::array<TypeSummary, kFixedTypeBound> summaries = {};
  const auto add = [&](TypeId scalar, TypeKind kind) {
    summaries[scalar.index] = {.uses = kAsAnyData, .kind = kind};
    for (const uint32_t lanes : {2, 3, 4}) {
      summaries[VectorOf(scalar, lanes).index] = {scalar, kAsAnyData, TypeKind::kVector};
    }
  };
  add(kBool, TypeKind::kBool);
  for (const TypeId type : {kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64})
    add(type, TypeKind::kInt);
  for (const TypeId type : {kF16, kF32, kF64}) add(type, TypeKind::kFloat);
  return summaries;
}();

bool IsTexture(const Type& texture) {
  const TextureDim dim = texture.dim;
  const bool has_scalar =
      texture.element == kF32 || texture.element == kI32 || texture.element == kU32;
  if (dim > TextureDim::kCubeArray || texture.format > TexelFormat::kR64Uint) return false;
  switch (texture.texture) {
    case TextureKind::kSampled: return has_scalar;
    case TextureKind::kMultisampled: return has_scalar && dim == TextureDim::k2d;
    case TextureKind::kDepth: return dim != TextureDim::k1d && dim != TextureDim::k3d;
    case TextureKind::kDepthMultisampled: return dim == TextureDim::k2d;
    case TextureKind::kStorage:
      return dim <= TextureDim::k3d && texture.format != TexelFormat::kNone;
    case TextureKind::kExternal: return true;
    default: return false;
  }
}

}  // namespace

TypeTable::TypeTable(const Module& module, Capabilities capabilities)
    : module_(module),
      types_(module.types()),
      capabilities_(capabilities),
      is_wgsl_(module.dialect() == Dialect::kWgsl),
      bound_(types_.bound()),
      summaries_(bound_) {
  std::ranges::copy(kFixedSummaries, summaries_.begin());
  // A type's parts have smaller ids, so their uses are known by now.
  for (const TypeId id : IdRange<TypeId>(kFixedTypeBound, bound_)) {
    const Type& type = types_[id];
    uint8_t uses = UsesOf(id);
    if (uses == 0) continue;
    if (!is_wgsl_) uses |= kAsAnyData;
    summaries_[id.index] = {type.element, uses, type.kind, type.space, type.access};
  }
}

[[gnu::always_inline]] inline uint8_t TypeTable::UsesOf(TypeId id) const {
  constexpr uint8_t kAsOpaque = kAsValue | kAsHandle | kAsPointee;
  constexpr uint8_t kInMemory = kAsData | kAsPointee;
  const Type& type = types_[id];
  if (type.sized_by && (type.count != 0 || !IsSize(type.sized_by))) return 0;
  switch (type.kind) {
    case TypeKind::kMatrix: {
      const bool fits = IsVector(type.element) && type.count >= 2 && type.count <= 4 &&
                        types_[ScalarOf(type.element)].kind == TypeKind::kFloat;
      return fits ? kAsAnyData : 0;
    }
    case TypeKind::kArray:
      if (!Allows(type.element, kAsData)) return 0;
      if (is_wgsl_ && types_.layout(type.element).runtime_sized) return 0;
      if (type.sized_by) return kAsPointee;
      return types_.layout(id).constructible ? kAsAnyData : kInMemory;
    case TypeKind::kStruct: return UsesOfStruct(id);
    case TypeKind::kPointer: return UsesOfPointer(type);
    case TypeKind::kAtomic: {
      const bool fits = type.element == kI32 || type.element == kU32 ||
                        type.element == VectorOf(kU32, 2) || type.element == kI64 ||
                        type.element == kU64 || type.element == kF32;
      return fits ? kInMemory : 0;
    }
    case TypeKind::kSampler:
    case TypeKind::kComparisonSampler: return kAsOpaque;
    case TypeKind::kTexture: return IsTexture(type) ? kAsOpaque : 0;
    case TypeKind::kBuffer: return kAsPointee;
    case TypeKind::kOpaque: return is_wgsl_ ? 0 : kAsOpaque;
    case TypeKind::kUnknownValue: return IsUnknownType(id) ? kAsAnyData : 0;
    case TypeKind::kUnknownHandle: return IsUnknownType(id) ? kAsOpaque : 0;
    case TypeKind::kUnknownMemory: return IsUnknownType(id) ? kInMemory : 0;
    default: return 0;
  }
}

uint8_t TypeTable::UsesOfStruct(TypeId id) const {
  const std::vector<Member>& members = types_.structure(id).members;
  if (is_wgsl_ && members.empty()) return 0;
  const Layout& layout = types_.layout(id);
  for (const Member& member : members) {
    if (!Allows(member.type, kAsData)) return 0;
    if (layout.runtime_sized && is_wgsl_ && types_.layout(member.type).runtime_sized &&
        (&member != &members.back() || types_[member.type].kind != TypeKind::kArray)) {
      return 0;
    }
  }
  return layout.constructible ? kAsAnyData : kAsData | kAsPointee;
}

uint8_t TypeTable::UsesOfPointer(const Type& pointer) const {
  if (!Allows(pointer.element, kAsPointee)) return 0;
  uint8_t uses = kAsValue;
  if (pointer.access != Access::kWrite && Allows(pointer.element, kAsValue)) uses |= kAsSource;
  if (pointer.access != Access::kRead && Allows(pointer.element, kAsPlain)) uses |= kAsTarget;
  if (!is_wgsl_) return pointer.space <= AddressSpace::kOther ? uses : 0;
  const bool is_handle = Allows(pointer.element, kAsHandle);
  const bool writable = pointer.access == Access::kReadWrite;
  const bool read_only = pointer.access == Access::kRead;
  bool fits = false;
  switch (pointer.space) {
    case AddressSpace::kFunction:
    case AddressSpace::kPrivate:
    case AddressSpace::kTaskPayload:
    case AddressSpace::kRayPayload:
    case AddressSpace::kIncomingRayPayload:
    case AddressSpace::kWorkgroup: fits = !is_handle && writable; break;
    case AddressSpace::kUniform:
    case AddressSpace::kPushConstant:
    case AddressSpace::kImmediate: fits = !is_handle && read_only; break;
    case AddressSpace::kOther:
    case AddressSpace::kStorage: fits = !is_handle && (writable || read_only); break;
    case AddressSpace::kHandle: fits = is_handle; break;
    default: break;
  }
  return fits ? uses : 0;
}

bool TypeTable::IsUnknownType(TypeId id) const {
  const Type& type = types_[id];
  const TypeUse part = type.kind == TypeKind::kUnknownHandle  ? kAsHandle
                       : type.kind == TypeKind::kUnknownValue ? kAsPlain
                                                              : kAsData;
  return is_wgsl_ && HasArguments(types_.unknown_name(id)) &&
         (!type.element || Allows(type.element, part));
}

bool TypeTable::HasArguments(const UnknownName& name) const {
  return std::all_of(name.arguments.begin(), name.arguments.end(), [&](const auto& argument) {
    return !argument.type || (*this)[argument.type].uses != 0;
  });
}

bool TypeTable::IsSize(ValueId size) const {
  if (size.index >= module_.inst_bound()) return false;
  const Inst& inst = module_[size];
  return IsScalar(inst.type) && types_[inst.type].kind == TypeKind::kInt &&
         (inst.op == Op::kConstant || (inst.block == Module::root() && capabilities_.overrides));
}

}  // namespace loopguard::validator
