#include "src/transform/lower/declare_types.h"

#include <iterator>

#include "absl/container/flat_hash_map.h"
#include "loopguard/ir/views.h"
#include "loopguard/ir/walker.h"
#include "src/transform/lower/annotator.h"
#include "src/transform/lower/passes.h"

namespace loopguard::spirv {
namespace {

// In the order of TexelFormat. SPIR-V has no BGRA: the image's own format decides.
// clang-format off
constexpr SpvImageFormat kImageFormats[] = {
    SpvImageFormatUnknown, SpvImageFormatUnknown,
    SpvImageFormatR8, SpvImageFormatR8Snorm, SpvImageFormatR8ui, SpvImageFormatR8i,
    SpvImageFormatRg8, SpvImageFormatRg8Snorm, SpvImageFormatRg8ui, SpvImageFormatRg8i,
    SpvImageFormatRgba8, SpvImageFormatRgba8Snorm, SpvImageFormatRgba8ui, SpvImageFormatRgba8i,
    SpvImageFormatR16, SpvImageFormatR16Snorm, SpvImageFormatR16ui, SpvImageFormatR16i,
    SpvImageFormatR16f,
    SpvImageFormatRg16, SpvImageFormatRg16Snorm, SpvImageFormatRg16ui, SpvImageFormatRg16i,
    SpvImageFormatRg16f,
    SpvImageFormatRgba16, SpvImageFormatRgba16Snorm, SpvImageFormatRgba16ui, SpvImageFormatRgba16i,
    SpvImageFormatRgba16f,
    SpvImageFormatR32ui, SpvImageFormatR32i, SpvImageFormatR32f,
    SpvImageFormatRg32ui, SpvImageFormatRg32i, SpvImageFormatRg32f,
    SpvImageFormatRgba32ui, SpvImageFormatRgba32i, SpvImageFormatRgba32f,
    SpvImageFormatRgb10a2ui, SpvImageFormatRgb10A2, SpvImageFormatR11fG11fB10f,
};
// clang-format on
static_assert(std::size(kImageFormats) == static_cast<size_t>(TexelFormat::kRg11B10Ufloat) + 1);

// In the order of TextureDim.
constexpr SpvDim kImageDims[] = {SpvDim1D, SpvDim2D, SpvDim2D, SpvDim3D, SpvDimCube, SpvDimCube};

bool IsExtendedFormat(SpvImageFormat format) {
  return (format >= SpvImageFormatRg32f && format <= SpvImageFormatR8Snorm) ||
         (format >= SpvImageFormatRg32i && format <= SpvImageFormatR8i) ||
         format >= SpvImageFormatRgb10a2ui;
}

class TypeDeclarer {
 public:
  TypeDeclarer(const Module& module, SpirvContext& context, Declarations& declarations,
               SpirvConsumer consumer)
      : for_hlsl_(consumer == SpirvConsumer::kHlsl),
        module_(module),
        types_(module.types()),
        context_(context),
        declarations_(declarations),
        notes_(context),
        uses_(types_.bound()),
        laid_out_(types_.bound()),
        has_f16_(types_.bound()) {}

  // Parts have smaller ids than their wholes, so uses spread in one sweep down, and declarations
  // follow in one sweep up.
  void Run() {
    FindUses();
    for (uint32_t index = types_.bound() - 1; index > 0; --index) SpreadUse(TypeId(index));
    for (const TypeId type : types_.all()) {
      if (uses_[type] == 0) continue;
      has_f16_[type] = IsScalarOrVector(type) && ScalarOf(type) == kF16 ? 1 : 0;
      ForEachPart(type, [&](TypeId part) { has_f16_[type] |= has_f16_[part]; });
      if (type == kF16) notes_.Require(SpvCapabilityFloat16);
      if ((uses_[type] & kAsValue) != 0) DeclarePlain(type);
      if ((uses_[type] & kInBuffer) != 0) laid_out_[type] = DeclareLaidOut(type);
    }
  }

 private:
  enum Use : uint8_t { kAsValue = 1, kInBuffer = 2, kAsBlock = 4 };

  template <typename Visit>
  void ForEachPart(TypeId type, const Visit& visit) const {
    if (types_[type].element) visit(types_[type].element);
    if (types_[type].kind != TypeKind::kStruct) return;
    for (const Member& member : types_.structure(type).members) visit(member.type);
  }

  void FindUses() {
    const auto use = [&](Values values) {
      for (const ValueId value : values) uses_[module_.type_of(value)] |= kAsValue;
    };
    for (const FunctionId function : module_.functions()) {
      use(module_.params(module_[function].body));
      ForEachInst(module_, module_[function].body, [&](InstId inst) {
        use({&inst, 1});
        use(module_.operands(inst));
        if (Has(module_.op(inst), kControl)) use(module_.results(inst));
      });
    }
    for (const InstId inst : InstsOf(module_, Module::root())) {
      if (module_.op(inst) != Op::kVar) continue;
      const VarView var(module_, inst);
      use({&inst, 1});
      if (IsBufferSpace(var.space())) uses_[var.stored_type()] |= kAsBlock;
    }
  }

  bool PointsIntoBuffer(TypeId type) const {
    return types_[type].kind == TypeKind::kPointer && IsBufferSpace(types_[type].space);
  }

  void SpreadUse(TypeId type) {
    if (uses_[type] == 0) return;
    const uint8_t use = PointsIntoBuffer(type) ? uint8_t{kInBuffer} : uses_[type] & ~kAsBlock;
    ForEachPart(type, [&](TypeId part) { uses_[part] |= use; });
  }

  // SPIR-V forbids two declarations of one such type, and WGSL tells more of them apart.
  uint32_t DeclareOnce(SpvOp opcode, Words operands) {
    uint32_t& id = handles_[{opcode, operands}];
    if (id == 0) Append(context_.sections[kGlobals], opcode, {id = context_.NewId()}, operands);
    return id;
  }

  uint32_t DeclareImage(const Type& type) {
    const bool storage = type.texture == TextureKind::kStorage;
    const bool both = type.texture == TextureKind::kDepthMultisampled;
    const bool arrayed = type.dim == TextureDim::k2dArray || type.dim == TextureDim::kCubeArray;
    // For HLSL, SPIRV-Cross would compare at each read of a depth texture, and would overload its
    // helpers on `unorm`, which DXC does not tell apart.
    const bool depth = !for_hlsl_ && (both || type.texture == TextureKind::kDepth);
    const bool formatless = for_hlsl_ && Spelling(type.format).ends_with("norm");
    const SpvImageFormat format =
        formatless ? SpvImageFormatUnknown : kImageFormats[static_cast<size_t>(type.format)];
    if (type.dim == TextureDim::k1d)
      notes_.Require(storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (type.dim == TextureDim::kCubeArray) notes_.Require(SpvCapabilitySampledCubeArray);
    if (IsExtendedFormat(format)) notes_.Require(SpvCapabilityStorageImageExtendedFormats);
    if (storage && format == SpvImageFormatUnknown) {
      if (type.access != Access::kWrite) notes_.Require(SpvCapabilityStorageImageReadWithoutFormat);
      if (type.access != Access::kRead) notes_.Require(SpvCapabilityStorageImageWriteWithoutFormat);
    }
    return DeclareOnce(
        SpvOpTypeImage,
        {declarations_.Type(type.element),
         static_cast<uint32_t>(kImageDims[static_cast<size_t>(type.dim)]), depth ? 1U : 0U,
         arrayed ? 1U : 0U, both || type.texture == TextureKind::kMultisampled ? 1U : 0U,
         storage ? 2U : 1U, static_cast<uint32_t>(format)});
  }

  void RequireForF16(AddressSpace space) {
    switch (space) {
      case AddressSpace::kUniform:
        notes_.Require(SpvCapabilityUniformAndStorageBuffer16BitAccess);
        break;
      case AddressSpace::kStorage: notes_.Require(SpvCapabilityStorageBuffer16BitAccess); break;
      case AddressSpace::kImmediate: notes_.Require(SpvCapabilityStoragePushConstant16); break;
      case AddressSpace::kIn:
      case AddressSpace::kOut: notes_.Require(SpvCapabilityStorageInputOutput16); break;
      default: break;
    }
  }

  uint32_t PlainId(TypeId id) {
    const Type& type = types_[id];
    switch (type.kind) {
      case TypeKind::kTexture: return DeclareImage(type);
      case TypeKind::kSampler:
      case TypeKind::kComparisonSampler: return DeclareOnce(SpvOpTypeSampler, {});
      // LowerTextures makes the only opaque types: a texture with its sampler.
      case TypeKind::kOpaque:
        return DeclareOnce(SpvOpTypeSampledImage, {declarations_.Type(type.element)});
      case TypeKind::kAtomic:
        if (IsScalar(type.element)) break;
        notes_.Require(SpvCapabilityInt64);
        notes_.Require(SpvCapabilityInt64Atomics);
        return declarations_.Type(kU64);
      case TypeKind::kPointer:
        if (has_f16_[id] != 0) RequireForF16(type.space);
        if (!PointsIntoBuffer(id)) break;
        return declarations_.Pointer(StorageClassOf(type.space), laid_out_[type.element]);
      default: break;
    }
    return declarations_.Type(id);
  }

  uint32_t DeclarePlain(TypeId type) {
    const uint32_t id = PlainId(type);
    context_.type_ids.Set(type, id);
    if (types_[type].kind == TypeKind::kStruct) NameStruct(id, type, "");
    return id;
  }

  void NameStruct(uint32_t id, TypeId type, const char* suffix) {
    const Struct& structure = types_.structure(type);
    notes_.Name(id, structure.name + suffix);
    for (uint32_t at = 0; at < structure.members.size(); ++at) {
      notes_.NameMember(id, at, structure.members[at].name);
    }
  }

  uint32_t DeclareLaidOut(TypeId type) {
    const Type& info = types_[type];
    if (info.kind == TypeKind::kStruct) return DeclareLaidOutStruct(type);
    if (info.kind != TypeKind::kArray) return DeclarePlain(type);
    Words operands = {laid_out_[info.element]};
    if (info.count != 0) operands.push_back(declarations_.U32(info.count));
    const uint32_t id = context_.NewId();
    Append(context_.sections[kGlobals], info.count != 0 ? SpvOpTypeArray : SpvOpTypeRuntimeArray,
           {id}, operands);
    notes_.Decorate(id, SpvDecorationArrayStride, {types_.Stride(type)});
    return id;
  }

  uint32_t DeclareLaidOutStruct(TypeId type) {
    const uint32_t id = context_.NewId();
    Words members;
    for (const Member& member : types_.structure(type).members) {
      const auto at = static_cast<uint32_t>(members.size());
      members.push_back(laid_out_[member.type]);
      notes_.DecorateMember(id, at, SpvDecorationOffset, {member.offset});
      TypeId inner = member.type;
      while (types_[inner].kind == TypeKind::kArray) inner = types_[inner].element;
      if (types_[inner].kind != TypeKind::kMatrix) continue;
      notes_.DecorateMember(id, at, SpvDecorationColMajor);
      notes_.DecorateMember(id, at, SpvDecorationMatrixStride, {types_.Stride(inner)});
    }
    Append(context_.sections[kGlobals], SpvOpTypeStruct, {id}, members);
    const bool is_block = (uses_[type] & kAsBlock) != 0;
    if (is_block) notes_.Decorate(id, SpvDecorationBlock);
    NameStruct(id, type, is_block ? "" : "_layout");
    return id;
  }

  bool for_hlsl_;
  const Module& module_;
  const Types& types_;
  SpirvContext& context_;
  Declarations& declarations_;
  Annotator notes_;
  IdMap<TypeId, uint8_t> uses_;
  IdMap<TypeId, uint32_t> laid_out_;
  IdMap<TypeId, uint8_t> has_f16_;
  absl::flat_hash_map<std::pair<SpvOp, Words>, uint32_t> handles_;
};

}  // namespace

void DeclareTypes(const Module& module, SpirvContext& context, Declarations& declarations,
                  SpirvConsumer consumer) {
  TypeDeclarer(module, context, declarations, consumer).Run();
}

}  // namespace loopguard::spirv
