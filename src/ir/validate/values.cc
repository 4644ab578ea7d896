#include "src/ir/validate/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "src/ir/core/module_internals.h"
#include "src/ir/types/floats.h"

namespace loopguard::validator {
namespace {

constexpr uint8_t kAsAnyData = kAsValue | kAsData | kAsPlain | kAsPointee;

constexpr auto kFixedFacts = [] {
  std::array<TypeFacts, kFixedTypeBound> facts = {};
  for (TypeId type = kBool; IsScalarOrVector(type); ++type.index) {
    if (ScalarOf(type) == kAbstractInt || ScalarOf(type) == kAbstractFloat) continue;
    facts[type.index] = IsVector(type) ? TypeFacts{ScalarOf(type), kAsAnyData, TypeKind::kVector}
                                       : TypeFacts{.uses = kAsAnyData};
  }
  for (const TypeId type : {kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64}) {
    facts[type.index].kind = TypeKind::kInt;
  }
  return facts;
}();

}  // namespace

ValueTable::ValueTable(const Module& module, Capabilities capabilities, Fault& fault)
    : module_(module),
      types_(module.types()),
      capabilities_(capabilities),
      fault_(fault),
      is_wgsl_(module.dialect() == Dialect::kWgsl),
      type_bound_(types_.bound()),
      facts_storage_(type_bound_),
      visible_(module.inst_bound(), 0),
      defined_(module.inst_bound()),
      facts_(facts_storage_.data()),
      scope_(module, visible_.data(), defined_.data()) {
  // A front end leaves abstract types behind, so a malformed type is a fault only where it is used.
  std::copy(kFixedFacts.begin(), kFixedFacts.end(), facts_);
  for (TypeId id(kFixedFacts.size()); id.index < type_bound_; ++id.index) {
    const Type& type = types_[id];
    uint8_t uses = UsesOf(id);
    if (uses == 0) continue;
    if (!is_wgsl_) uses |= kAsAnyData;
    facts_[id.index] = {type.element, uses, type.kind, type.space, type.access};
  }
}

[[gnu::always_inline]] inline uint8_t ValueTable::UsesOf(TypeId id) const {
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
      const bool fits =
          type.element == kI32 || type.element == kU32 || type.element == VectorOf(kU32, 2);
      return fits ? kInMemory : 0;
    }
    case TypeKind::kSampler:
    case TypeKind::kComparisonSampler: return kAsOpaque;
    case TypeKind::kTexture: return IsTexture(type) ? kAsOpaque : 0;
    case TypeKind::kBuffer: return kAsPointee;
    case TypeKind::kOpaque: return is_wgsl_ ? 0 : kAsOpaque;
    default: return 0;
  }
}

uint8_t ValueTable::UsesOfStruct(TypeId id) const {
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

uint8_t ValueTable::UsesOfPointer(const Type& pointer) const {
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
    case AddressSpace::kWorkgroup: fits = !is_handle && writable; break;
    case AddressSpace::kUniform:
    case AddressSpace::kImmediate: fits = !is_handle && read_only; break;
    case AddressSpace::kStorage: fits = !is_handle && (writable || read_only); break;
    case AddressSpace::kHandle: fits = is_handle; break;
    default: break;
  }
  return fits ? uses : 0;
}

bool ValueTable::IsSize(ValueId size) const {
  if (!scope_.Exists(size)) return false;
  const Inst& inst = module_[size];
  return IsScalar(inst.type) && types_[inst.type].kind == TypeKind::kInt &&
         (inst.op == Op::kConstant || (inst.block == Module::root() && capabilities_.overrides));
}

bool ValueTable::IsTexture(const Type& texture) const {
  const TextureDim dim = texture.dim;
  const bool has_scalar =
      texture.element == kF32 || texture.element == kI32 || texture.element == kU32;
  if (dim > TextureDim::kCubeArray || texture.format > TexelFormat::kRg11B10Ufloat) return false;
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

// Constants are checked when they are first used, and are in scope from then on.
bool ValueTable::UseForTheFirstTime(ValueId value) {
  if (!value || !scope_.Exists(value)) {
    return fault_.Set(Rule::kIds, "an operand names no value");
  }
  const Inst& inst = module_[value];
  if (IsGoodWord(inst)) return Admit(value);
  if (inst.op == Op::kConstant && inst.inline_count != 0) return CheckComposite(value);
  if (inst.op == Op::kConstant || inst.op == Op::kUndef) return CheckLeaf(value, inst);
  if (inst.op == Op::kOverride && !capabilities_.overrides) {
    return fault_.Set(Rule::kCapability, "an override is used before it has been given a value");
  }
  if (inst.type == kVoid) return fault_.Set(Rule::kScope, "an operand yields no value");
  return fault_.Set(Rule::kScope, "an operand is not in scope here");
}

bool ValueTable::CheckLeaf(ValueId value, const Inst& constant) {
  if (!Allows(constant.type, kAsPlain)) {
    return fault_.Set(Rule::kTypes, "a constant's type is not one that constants may have");
  }
  const Type& type = types_[constant.type];
  bool fits = true;
  if (constant.op == Op::kUndef) {
    fits = constant.inline_count == 0;
  } else if (type.kind == TypeKind::kFloat) {
    const double real = module_.float_value(value);
    fits = std::isfinite(real) ? RoundToFloat(constant.type, real) == real : !is_wgsl_;
  } else if (IsScalar(constant.type)) {
    fits = (module_.bits(value) >> (type.bits - 1)) <= 1;
  } else {
    // SPIR-V's null of a type that has no parts.
    fits = !is_wgsl_ && module_.bits(value) == 0 && !types_.Part(constant.type, 0);
  }
  if (!fits) return fault_.Set(Rule::kConstants, "a constant is not a value of its type");
  return Admit(value);
}

// Each part has a shallower type than its whole, so there are no cycles to guard against. A
// constant is visible as soon as it is pending, since a fault in it ends the validation.
bool ValueTable::CheckComposite(ValueId whole) {
  Admit(whole);
  for (ValueId value = whole;;) {
    const Inst& constant = module_[value];
    if (!ModuleInternals::HasOperands(module_, constant)) {
      return fault_.Set(Rule::kIds, "a constant's parts lie outside the pool");
    }
    if (!Allows(constant.type, kAsPlain)) {
      return fault_.Set(Rule::kTypes, "a constant's type is not one that constants may have");
    }
    if (!CheckParts(constant, module_.operands(value))) return false;
    if (pending_.empty()) return true;
    value = pending_.back();
    pending_.pop_back();
  }
}

bool ValueTable::CheckParts(const Inst& whole, Values parts) {
  const Type& type = types_[whole.type];
  const bool is_struct = type.kind == TypeKind::kStruct;
  const bool has_parts = type.kind >= TypeKind::kVector && type.kind <= TypeKind::kStruct;
  if (!has_parts || parts.empty() || (parts.size() != type.count && parts.size() != 1)) {
    return fault_.Set(Rule::kConstants, "a constant has the wrong number of parts");
  }
  if (is_struct) {
    const std::vector<Member>& members = types_.structure(whole.type).members;
    for (uint32_t at = 0; at < type.count; ++at) {
      if (!CheckPart(parts[parts.size() == 1 ? 0 : at], members[at].type)) return false;
    }
    return true;
  }
  // The most common case has a loop of its own, since a table of numbers may be most of a shader.
  return type.element == kF32 ? CheckElements(parts, kF32) : CheckElements(parts, type.element);
}

[[gnu::always_inline]] inline bool ValueTable::CheckElements(Values parts, TypeId type) {
  const Inst leaf = {.op = Op::kConstant, .type = type};
  Scope scope = scope_;
  for (const ValueId part : parts) {
    // One comparison covers the operation, the number of operands and the type.
    if (scope.Exists(part) && std::memcmp(&scope[part], &leaf, offsetof(Inst, block)) == 0 &&
        IsGoodWord(type, std::bit_cast<uint64_t>(scope[part].slots))) [[likely]] {
      scope.Admit(part, type.index);
    } else if (!CheckPart(part, type)) {
      return false;
    }
  }
  return true;
}

bool ValueTable::CheckPart(ValueId part, TypeId type) {
  if (!scope_.Exists(part) || module_.type_of(part) != type || !module_.IsConstant(part)) {
    return fault_.Set(Rule::kConstants, "a constant's part is no constant of the right type");
  }
  if (IsVisible(part)) return true;
  if (module_[part].inline_count == 0) return CheckLeaf(part, module_[part]);
  pending_.push_back(part);
  return Admit(part);
}

}  // namespace loopguard::validator
