// The texture builtins. A sampler keeps an access in bounds by itself. Without one, a load is
// clamped to the texture and a store outside it is dropped.
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

constexpr TypeId kVec4F = VectorOf(kF32, 4);

// One call of a texture builtin. WGSL orders the arguments of all of them alike, so the methods
// take them one after another.
class TextureCall {
 public:
  TextureCall(Rewriter& b, InstId inst) : b_(b), result_(b.type_of(inst)), args_(b.operands(inst)) {
    if (IsScalar(b.type_of(args_[0]))) component_ = Next();
    texture_ = Next();
    type_ = b.module().type_info(texture_);
  }

  ValueId Lower(Op op) {
    switch (op) {
      case Op::kTextureDimensions: return Dimensions(Size(ClampLevel(Next())));
      case Op::kTextureNumLayers: return b_.Extract(Size({}), size_lanes() - 1);
      case Op::kTextureNumLevels: return b_.Pure(SpvOpImageQueryLevels, kU32, {texture_});
      case Op::kTextureNumSamples: return b_.Pure(SpvOpImageQuerySamples, kU32, {texture_});
      case Op::kTextureLoad: return LoadTexel();
      case Op::kTextureStore: return StoreTexel();
      default: return Sample(op);
    }
  }

 private:
  // The optional operands of an image instruction, which must be added in the order of their bits.
  struct ImageOperands {
    void Add(SpvImageOperandsMask bit, ValueId value) {
      if (!value) return;
      mask |= bit;
      values.push_back(value);
    }
    void AppendTo(WordVector& words) const {
      if (mask != 0) words.emplace_back(mask);
      words.insert(words.end(), values.begin(), values.end());
    }
    uint32_t mask = 0;
    ValueVector values;
  };

  ValueId Next() { return next_ < args_.size() ? args_[next_++] : ValueId(); }

  bool arrayed() const {
    return type_.dim == TextureDim::k2dArray || type_.dim == TextureDim::kCubeArray;
  }
  bool multisampled() const {
    return type_.texture == TextureKind::kMultisampled ||
           type_.texture == TextureKind::kDepthMultisampled;
  }
  bool is_storage() const { return type_.texture == TextureKind::kStorage; }
  bool has_levels() const { return !multisampled() && !is_storage(); }
  uint32_t size_lanes() const {
    if (type_.dim == TextureDim::k1d) return 1;
    return type_.dim == TextureDim::k3d || arrayed() ? 3 : 2;
  }

  // The extent of a level, the first by default, followed by any number of layers.
  ValueId Size(ValueId level) {
    const TypeId type = VectorOf(kU32, size_lanes());
    if (!has_levels()) return b_.Pure(SpvOpImageQuerySize, type, {texture_});
    return b_.Pure(SpvOpImageQuerySizeLod, type, {texture_, level ? level : b_.U32(0)});
  }
  ValueId Dimensions(ValueId size) { return arrayed() ? b_.Swizzle(size, {0, 1}) : size; }

  ValueId ClampBelow(ValueId index, ValueId count) {
    return b_.Min(index, b_.Sub(count, b_.Number(b_.type_of(count), 1)));
  }
  ValueId ClampToQuery(ValueId index, SpvOp query) {
    index = b_.AsUnsigned(index);
    return index == b_.U32(0) ? index : ClampBelow(index, b_.Pure(query, kU32, {texture_}));
  }
  ValueId ClampLevel(ValueId level) {
    if (!level || type_.dim == TextureDim::k1d) return b_.U32(0);  // WebGPU gives those one level.
    return ClampToQuery(level, SpvOpImageQueryLevels);
  }

  // SPIR-V takes the layer as one more coordinate.
  ValueId WithLayer(ValueId coordinates, ValueId layer) {
    const TypeId type = b_.type_of(coordinates);
    return b_.Construct(VectorOf(ScalarOf(type), LanesOf(type) + 1), {coordinates, layer});
  }
  ValueId TexelAddress() {
    const ValueId coordinates = b_.AsUnsigned(Next());
    return arrayed() ? WithLayer(coordinates, b_.AsUnsigned(Next())) : coordinates;
  }
  ValueId SampleAddress() {
    const ValueId coordinates = Next();
    if (!arrayed()) return coordinates;
    ValueId layer = Next();
    // Metal takes the layer as an unsigned integer, which a negative float does not convert to.
    if (b_.type_of(layer) == kI32) layer = b_.Max(layer, b_.I32(0));
    return WithLayer(coordinates, b_.Convert(kF32, layer));
  }

  // A depth is the first lane of a texel.
  ValueId ReadTexel(SpvOp opcode, const WordVector& words) {
    if (IsVector(result_)) return b_.Effect(opcode, result_, words);
    return b_.Extract(b_.Effect(opcode, kVec4F, words), 0);
  }

  ValueId LoadTexel() {
    const ValueId address = TexelAddress();
    ImageOperands optional;
    ValueId level;
    if (has_levels()) level = ClampLevel(Next());
    optional.Add(SpvImageOperandsLodMask, level);
    if (multisampled()) {
      optional.Add(SpvImageOperandsSampleMask, ClampToQuery(Next(), SpvOpImageQuerySamples));
    }
    WordVector words = {texture_, ClampBelow(address, Size(level))};
    optional.AppendTo(words);
    return ReadTexel(is_storage() ? SpvOpImageRead : SpvOpImageFetch, words);
  }

  ValueId StoreTexel() {
    const ValueId address = TexelAddress();
    const ValueId inside = b_.Apply(Op::kAll, {b_.Less(address, Size({}))});
    return b_.If(inside, [&] { b_.Effect(SpvOpImageWrite, kVoid, {texture_, address, Next()}); })
        .id();
  }

  // Keeps half a texel away from the edges, so that the sampler's wrapping never shows.
  ValueId ClampToEdge(ValueId coordinates) {
    const TypeId type = b_.type_of(coordinates);
    const ValueId size = b_.Convert(type, Size({}));
    const ValueId margin = b_.Div(b_.Number(type, 0.5), size);
    return b_.Apply(Op::kClamp, {coordinates, margin, b_.Sub(b_.Number(type, 1), margin)});
  }

  // Takes what `op` has between its coordinates and its offset, and returns its instruction.
  SpvOp TakeSamplingArguments(Op op, WordVector& words, ImageOperands& optional) {
    switch (op) {
      case Op::kTextureSampleBias:
        optional.Add(SpvImageOperandsBiasMask,
                     b_.Apply(Op::kClamp, {Next(), b_.F32(-16), b_.F32(15.99F)}));
        return SpvOpImageSampleImplicitLod;
      case Op::kTextureSampleLevel:
        optional.Add(SpvImageOperandsLodMask, b_.Convert(kF32, Next()));
        return SpvOpImageSampleExplicitLod;
      case Op::kTextureSampleBaseClampToEdge:
        words.back() = ClampToEdge(words.back().value);
        optional.Add(SpvImageOperandsLodMask, b_.F32(0));
        return SpvOpImageSampleExplicitLod;
      case Op::kTextureSampleGrad:
        optional.Add(SpvImageOperandsGradMask, Next());
        optional.Add(SpvImageOperandsGradMask, Next());
        return SpvOpImageSampleExplicitLod;
      case Op::kTextureSampleCompare:
        words.emplace_back(Next());
        return SpvOpImageSampleDrefImplicitLod;
      case Op::kTextureSampleCompareLevel:
        words.emplace_back(Next());
        optional.Add(SpvImageOperandsLodMask, b_.F32(0));
        return SpvOpImageSampleDrefExplicitLod;
      case Op::kTextureGather:
        words.emplace_back(component_ ? b_.AsUnsigned(component_) : b_.U32(0));
        return SpvOpImageGather;
      case Op::kTextureGatherCompare: words.emplace_back(Next()); return SpvOpImageDrefGather;
      default: return SpvOpImageSampleImplicitLod;
    }
  }

  ValueId Sample(Op op) {
    const ValueId sampler = Next();
    const TypeId pair =
        b_.types().Intern({.kind = TypeKind::kOpaque, .element = b_.type_of(texture_)});
    WordVector words = {b_.Effect(SpvOpSampledImage, pair, {texture_, sampler}), SampleAddress()};
    ImageOperands optional;
    const SpvOp opcode = TakeSamplingArguments(op, words, optional);
    optional.Add(SpvImageOperandsConstOffsetMask, Next());
    optional.AppendTo(words);
    const bool compares = op == Op::kTextureSampleCompare || op == Op::kTextureSampleCompareLevel;
    return compares ? b_.Effect(opcode, result_, words) : ReadTexel(opcode, words);
  }

  Rewriter& b_;
  TypeId result_;
  ValueVector args_;
  size_t next_ = 0;
  ValueId component_;  // textureGather's, which comes before the texture.
  ValueId texture_;
  Type type_;
};

}  // namespace

absl::Status LowerTextures(Module& module, Lowering& lowering) {
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    const Op op = module.op(inst);
    const bool takes_texture = op >= Op::kTextureDimensions && op <= Op::kTextureStore;
    return takes_texture ? TextureCall(b, inst).Lower(op) : ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
