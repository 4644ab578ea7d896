#include "src/ir/types/type_rules.h"

#include <algorithm>
#include <string>
#include <utility>

#include "src/ir/types/signatures.h"

namespace loopguard {
namespace {

using signatures::Form;
using signatures::Overload;
using signatures::Pattern;
using signatures::Scalar;

constexpr signatures::Table kSignatures = signatures::ParseAll();

constexpr std::span<const Overload> OverloadsOf(Op op) {
  const auto index = static_cast<uint16_t>(op);
  return {kSignatures.overloads.data() + kSignatures.first[index],
          kSignatures.overloads.data() + kSignatures.first[index + 1]};
}

// The member of `Scalars` that holds the lanes of a scalar or vector type.
constexpr uint8_t ClassOf(TypeId type) {
  switch (ScalarOf(type).index) {
    case kBool.index: return kBools;
    case kAbstractInt.index: return kAbstractInts;
    case kAbstractFloat.index: return kAbstractFloats;
    case kF32.index: return kF32s;
    case kF16.index:
    case kF64.index: return kOtherFloats;
    case kI8.index:
    case kI16.index:
    case kI32.index:
    case kI64.index: return kSignedConcrete;
    default: return kUnsigned;
  }
}

constexpr uint8_t kAbstracts = kAbstractInts | kAbstractFloats;

// Whether WGSL converts one scalar type to another without being asked.
constexpr bool Converts(TypeId from, TypeId to) {
  return from == to || (from == kAbstractInt && to != kBool) ||
         (from == kAbstractFloat && (ClassOf(to) & kFloats) != 0);
}

constexpr TypeId FixedScalar(Scalar scalar) {
  switch (scalar) {
    case Scalar::kBool: return kBool;
    case Scalar::kU32: return kU32;
    case Scalar::kF32: return kF32;
    default: return kI32;
  }
}

// The struct that a builtin returns.
struct ResultStruct {
  std::string_view prefix;
  std::array<std::string_view, 2> names;
  std::array<TypeId, 2> members;
};

ResultStruct ResultStructOf(Form form, TypeId type) {
  if (form == Form::kModfResult) return {"__modf_result_", {"fract", "whole"}, {type, type}};
  if (form == Form::kExchangeResult) {
    return {"__atomic_compare_exchange_result_", {"old_value", "exchanged"}, {type, kBool}};
  }
  const TypeId exponent = ScalarOf(type) == kAbstractFloat ? kAbstractInt : kI32;
  return {"__frexp_result_", {"fract", "exp"}, {type, ShapedLike(exponent, type)}};
}

bool IsResultStruct(const Types& types, TypeId type, const ResultStruct& wanted) {
  if (types[type].kind != TypeKind::kStruct || types[type].count != 2) return false;
  const Struct& found = types.structure(type);
  return found.name.starts_with(wanted.prefix) && found.members[0].type == wanted.members[0] &&
         found.members[1].type == wanted.members[1];
}

TypeId MakeResultStruct(Types& types, const ResultStruct& wanted) {
  const TypeId first = wanted.members[0];
  Struct made = {.name = std::string(wanted.prefix), .members = {}};
  if (IsVector(first)) made.name += "vec" + std::to_string(LanesOf(first)) + "_";
  made.name += ScalarOf(first) == kAbstractFloat ? "abstract" : types.Name(ScalarOf(first));
  if (const TypeId known = types.FindBuiltinStruct(made.name)) return known;
  for (size_t at = 0; at < 2; ++at) {
    made.members.push_back({.name = std::string(wanted.names[at]), .type = wanted.members[at]});
  }
  return types.AddStruct(std::move(made));
}

// One attempt to fit operands to an overload. It binds the overload's variables as it goes.
class Match {
 public:
  Match(const Types& types, const Overload& overload) : types_(types), overload_(overload) {}

  bool Operands(std::span<const TypeId> operands) {
    size_t at = 0;
    for (uint8_t index = 0; index < overload_.param_count; ++index) {
      const Pattern& param = overload_.params[index];
      if (param.form == Form::kLayer && !has_layers_) continue;
      if (at == operands.size()) return param.form == Form::kOffset;
      if (!Fits(param, operands[at])) return false;
      taken_[at++] = index;
    }
    return at == operands.size();
  }

  // Settles the shared scalar on the member of `allowed` that WGSL ranks first.
  bool ChooseScalar(uint8_t allowed) {
    if (!shared_ || (ClassOf(shared_) & allowed) != 0) return true;
    for (const TypeId candidate : {kI32, kU32, kAbstractFloat, kF32}) {
      if (Converts(shared_, candidate) && (ClassOf(candidate) & allowed) != 0) {
        shared_ = candidate;
        return true;
      }
    }
    return false;
  }

  const Pattern& param(size_t operand) const { return overload_.params[taken_[operand]]; }

  bool Is(const Pattern& pattern, TypeId type) const {
    if (pattern.form == Form::kVoid) return type == kVoid;
    if (pattern.form >= Form::kFrexpResult) {
      return IsResultStruct(types_, type, ResultStructOf(pattern.form, Vector(pattern)));
    }
    if (pattern.columns == signatures::kNoColumns) return type == Vector(pattern);
    const Type& matrix = types_[type];
    return matrix.kind == TypeKind::kMatrix && matrix.element == Vector(pattern) &&
           matrix.count == extents_[pattern.columns];
  }

  TypeId Make(Types& types, const Pattern& pattern) const {
    if (pattern.form == Form::kVoid) return kVoid;
    if (pattern.form >= Form::kFrexpResult) {
      return MakeResultStruct(types, ResultStructOf(pattern.form, Vector(pattern)));
    }
    if (pattern.columns == signatures::kNoColumns) return Vector(pattern);
    return types.Matrix(shared_, extents_[pattern.columns], extents_[pattern.lanes]);
  }

 private:
  // The scalar or vector that a pattern stands for, or its column.
  TypeId Vector(const Pattern& pattern) const {
    return VectorOf(pattern.scalar == Scalar::kShared ? shared_ : FixedScalar(pattern.scalar),
                    extents_[pattern.lanes]);
  }

  bool Fits(const Pattern& param, TypeId type) {
    switch (param.form) {
      case Form::kAtomicPointer: return FitsAtomicPointer(param, types_[type]);
      case Form::kTexture: return FitsTexture(types_[type]);
      case Form::kSampler: return types_[type].kind == TypeKind::kSampler;
      case Form::kComparisonSampler: return types_[type].kind == TypeKind::kComparisonSampler;
      case Form::kOffset: return takes_offset_ && FitsNumber(param, type);
      default: return FitsNumber(param, type);
    }
  }

  bool FitsNumber(const Pattern& param, TypeId type) {
    if (param.columns != signatures::kNoColumns) {
      const Type& matrix = types_[type];
      if (matrix.kind != TypeKind::kMatrix || !Bind(param.columns, matrix.count)) return false;
      type = matrix.element;
    }
    if (!IsScalarOrVector(type) || LanesOf(type) < param.min_lanes) return false;
    if (!Bind(param.lanes, LanesOf(type))) return false;
    const TypeId scalar = ScalarOf(type);
    if (param.scalar == Scalar::kShared) return Share(scalar);
    return Converts(scalar, FixedScalar(param.scalar)) ||
           (param.scalar == Scalar::kAnyInt && scalar == kU32);
  }

  bool FitsAtomicPointer(const Pattern& param, const Type& pointer) {
    const bool is_shared = pointer.space == AddressSpace::kStorage ||
                           (pointer.space == AddressSpace::kWorkgroup && param.lanes == 1);
    const Type& atomic = types_[pointer.element];
    return pointer.kind == TypeKind::kPointer && is_shared &&
           pointer.access == Access::kReadWrite && atomic.kind == TypeKind::kAtomic &&
           FitsNumber(param, atomic.element);
  }

  bool FitsTexture(const Type& texture) {
    if (texture.kind != TypeKind::kTexture) return false;
    uint32_t kinds = 1U << static_cast<int>(texture.texture);
    TypeId sampled = texture.element ? texture.element : kF32;
    if (texture.texture == TextureKind::kStorage) {
      if (texture.access == Access::kWrite) kinds = 0;
      if (texture.access != Access::kRead) kinds |= signatures::kWritableKind;
      sampled = ChannelType(texture.format);
    }
    // An external texture has no dimension of its own.
    const TextureDim dim =
        texture.texture == TextureKind::kExternal ? TextureDim::k2d : texture.dim;
    const bool is_cube = dim == TextureDim::kCube || dim == TextureDim::kCubeArray;
    const bool is_depth = texture.texture == TextureKind::kDepth ||
                          texture.texture == TextureKind::kDepthMultisampled;
    const uint8_t size_lanes = dim == TextureDim::k1d ? 1 : dim == TextureDim::k3d ? 3 : 2;
    extents_[signatures::kSizeLanes] = size_lanes;
    extents_[signatures::kCoordinates] = is_cube ? 3 : size_lanes;
    extents_[signatures::kTexelLanes] = is_depth ? 1 : 4;
    has_layers_ = dim == TextureDim::k2dArray || dim == TextureDim::kCubeArray;
    takes_offset_ = !is_cube && dim != TextureDim::k1d;
    return (kinds & overload_.texture_kinds) != 0 &&
           ((overload_.texture_dims >> static_cast<int>(dim)) & 1) != 0 && IsScalar(sampled) &&
           Share(sampled);
  }

  bool Bind(uint8_t extent, uint32_t value) {
    if (extents_[extent] == 0) extents_[extent] = static_cast<uint8_t>(value);
    return extents_[extent] == value;
  }

  bool Share(TypeId scalar) {
    if (!shared_ || Converts(shared_, scalar)) shared_ = scalar;
    return Converts(scalar, shared_);
  }

  const Types& types_;
  const Overload& overload_;
  TypeId shared_;
  std::array<uint8_t, signatures::kExtentCount> extents_ = {0, 1, 2, 3, 4};  // 0 until bound.
  std::array<uint8_t, kMaxOverloadOperands> taken_ = {};  // The parameter of each operand.
  bool has_layers_ = false;
  bool takes_offset_ = false;
};

// The builtins that take one pointer, and whose rule is about its pointee.
TypeId ResolvePointerBuiltin(const Types& types, Op op, std::span<const TypeId> operands) {
  if (operands.size() != 1 || types[operands[0]].kind != TypeKind::kPointer) return {};
  const Type& pointer = types[operands[0]];
  const Type& pointee = types[pointer.element];
  const Layout& layout = types.layout(pointer.element);
  switch (op) {
    case Op::kArrayLength:
      return pointee.kind == TypeKind::kArray && layout.runtime_sized ? kU32 : TypeId();
    case Op::kBufferLength: return pointee.kind == TypeKind::kBuffer ? kU32 : TypeId();
    case Op::kWorkgroupUniformLoad:
      if (pointer.space != AddressSpace::kWorkgroup) return {};
      if (pointee.kind == TypeKind::kAtomic) return pointee.element;
      return layout.constructible ? pointer.element : TypeId();
    default: return {};
  }
}

constexpr UniformOverload UniformOverloadOf(Op op) {
  if (OverloadsOf(op).empty()) return {};
  const Overload& first = OverloadsOf(op)[0];
  const Pattern& param = first.params[0];
  const Pattern& result = first.result;
  const auto* const end = first.params.data() + first.param_count;
  if (param.form != Form::kNumber || param.scalar != Scalar::kShared ||
      param.lanes != signatures::kShape || result.form != Form::kNumber ||
      std::count(first.params.data(), end, param) != first.param_count) {
    return {};
  }
  UniformOverload uniform = {.arity = first.param_count,
                             .mixes_scalars = InfoOf(op).signature.starts_with("TT:T VS:V SV:V")};
  for (TypeId type = kBool; IsScalarOrVector(type); ++type.index) {
    const bool allowed = (ClassOf(type) & InfoOf(op).scalars & ~kAbstracts) != 0;
    if (allowed && LanesOf(type) >= param.min_lanes) uniform.types |= uint64_t{1} << type.index;
  }
  // The low two bits of such an id count its lanes, and the others name its scalar.
  if (result.lanes == signatures::kShape) uniform.keep |= 3;
  if (result.scalar == Scalar::kShared) {
    uniform.keep |= static_cast<uint8_t>(~3U);
  } else {
    uniform.set = static_cast<uint8_t>(FixedScalar(result.scalar).index);
  }
  return uniform;
}

}  // namespace

constinit const OpTable<UniformOverload> kUniformOverloads = TableOfOps(UniformOverloadOf);

TypeId ResolveOverload(Types& types, Op op, std::span<TypeId> operands, bool keep_abstract) {
  if (const TypeId result = ResolveUniform(op, operands)) return result;
  const uint8_t allowed = InfoOf(op).scalars & (keep_abstract ? kAny : ~kAbstracts);
  // At most one overload fits, since they differ in shape and no conversion changes a shape.
  for (const Overload& overload : OverloadsOf(op)) {
    Match match(types, overload);
    if (!match.Operands(operands) || !match.ChooseScalar(allowed)) continue;
    for (size_t at = 0; at < operands.size(); ++at) {
      if (!types.layout(operands[at]).abstract) continue;
      if (keep_abstract && op == Op::kLdexp && at == 1) continue;  // It takes any exponent.
      operands[at] = match.Make(types, match.param(at));
    }
    return match.Make(types, overload.result);
  }
  return ResolvePointerBuiltin(types, op, operands);
}

bool MatchesSignature(const Types& types, Op op, std::span<const TypeId> operands, TypeId result) {
  for (const Overload& overload : OverloadsOf(op)) {
    Match match(types, overload);
    if (match.Operands(operands) && match.ChooseScalar(InfoOf(op).scalars)) {
      return match.Is(overload.result, result);
    }
  }
  return result && ResolvePointerBuiltin(types, op, operands) == result;
}

}  // namespace loopguard
