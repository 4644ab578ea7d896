// All of a binary that comes before its functions: capabilities, entry points and variables.
#include <algorithm>
#include <memory>
#include <vector>

#include "src/spirv/carried.h"
#include "src/transform/lower/annotator.h"
#include "src/transform/lower/declare_types.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

struct BuiltinForm {
  SpvBuiltIn builtin;
  SpvCapability capability = SpvCapabilityShader;
};

BuiltinForm FormOf(BuiltinValue builtin, AddressSpace space) {
  constexpr SpvCapability kSubgroups = SpvCapabilityGroupNonUniform;
  switch (builtin) {
    case BuiltinValue::kClipDistances: return {SpvBuiltInClipDistance, SpvCapabilityClipDistance};
    case BuiltinValue::kFragDepth: return {SpvBuiltInFragDepth};
    case BuiltinValue::kFrontFacing: return {SpvBuiltInFrontFacing};
    case BuiltinValue::kGlobalInvocationId: return {SpvBuiltInGlobalInvocationId};
    case BuiltinValue::kInstanceIndex: return {SpvBuiltInInstanceIndex};
    case BuiltinValue::kLocalInvocationId: return {SpvBuiltInLocalInvocationId};
    case BuiltinValue::kLocalInvocationIndex: return {SpvBuiltInLocalInvocationIndex};
    case BuiltinValue::kNumSubgroups: return {SpvBuiltInNumSubgroups, kSubgroups};
    case BuiltinValue::kNumWorkgroups: return {SpvBuiltInNumWorkgroups};
    case BuiltinValue::kPosition:
      return {space == AddressSpace::kIn ? SpvBuiltInFragCoord : SpvBuiltInPosition};
    case BuiltinValue::kPrimitiveIndex: return {SpvBuiltInPrimitiveId, SpvCapabilityGeometry};
    case BuiltinValue::kSampleIndex: return {SpvBuiltInSampleId, SpvCapabilitySampleRateShading};
    case BuiltinValue::kSampleMask: return {SpvBuiltInSampleMask};
    case BuiltinValue::kSubgroupId: return {SpvBuiltInSubgroupId, kSubgroups};
    case BuiltinValue::kSubgroupInvocationId:
      return {SpvBuiltInSubgroupLocalInvocationId, kSubgroups};
    case BuiltinValue::kSubgroupSize: return {SpvBuiltInSubgroupSize, kSubgroups};
    case BuiltinValue::kVertexIndex: return {SpvBuiltInVertexIndex};
    case BuiltinValue::kWorkgroupId: return {SpvBuiltInWorkgroupId};
    case BuiltinValue::kNone:
    case BuiltinValue::kGlobalInvocationIndex:  // LowerStageInterface computes these two.
    case BuiltinValue::kWorkgroupIndex: break;
  }
  return {SpvBuiltInMax};
}

SpvCapability CapabilityOf(uint32_t opcode) {
  constexpr struct {
    SpvOp first;
    SpvOp last;
    SpvCapability capability;
  } kRanges[] = {
      {SpvOpImageQuerySizeLod, SpvOpImageQuerySamples, SpvCapabilityImageQuery},
      {SpvOpDPdxFine, SpvOpFwidthCoarse, SpvCapabilityDerivativeControl},
      {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform},
      {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote},
      {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBallot,
       SpvCapabilityGroupNonUniformBallot},
      {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffleXor,
       SpvCapabilityGroupNonUniformShuffle},
      {SpvOpGroupNonUniformShuffleUp, SpvOpGroupNonUniformShuffleDown,
       SpvCapabilityGroupNonUniformShuffleRelative},
      {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformBitwiseXor,
       SpvCapabilityGroupNonUniformArithmetic},
      {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap,
       SpvCapabilityGroupNonUniformQuad},
      {SpvOpDemoteToHelperInvocation, SpvOpDemoteToHelperInvocation,
       SpvCapabilityDemoteToHelperInvocation},
  };
  const auto op = static_cast<SpvOp>(opcode);
  for (const auto& range : kRanges) {
    if (op >= range.first && op <= range.last) return range.capability;
  }
  return SpvCapabilityShader;
}

class ModuleDeclarer {
 public:
  ModuleDeclarer(Module& module, SpirvContext& context)
      : module_(module), context_(context), declarations_(module, context), notes_(context) {}

  void Run(SpirvConsumer consumer) {
    LOOPGUARD_CHECK(declarations_.Import("GLSL.std.450") == kGlslImportId);
    notes_.Require(SpvCapabilityShader);
    Append(context_.sections[kMemoryModel], SpvOpMemoryModel,
           {SpvAddressingModelLogical, SpvMemoryModelGLSL450});
    ForEachInst(module_, [&](InstId inst) {
      if (Has(module_.op(inst), kForeign)) NoteCarried(CarriedView(module_, inst));
    });
    // Metal's and Direct3D's barriers order a workgroup's accesses without it.
    if (consumer != SpirvConsumer::kVulkan) ordered_memory_ = 0;
    DeclareTypes(module_, context_, declarations_, consumer);
    for (const InstId inst : InstsOf(module_, Module::root())) {
      if (module_.op(inst) == Op::kVar) DeclareVariable(VarView(module_, inst));
    }
    const std::vector<FunctionId> live = LiveFunctions(module_);
    for (const FunctionId function : module_.functions()) {
      if (module_[function].stage != Stage::kNone) DeclareEntryPoint(function);
      if (!std::binary_search(live.begin(), live.end(), function))
        context_.omitted.Set(function, 1);
    }
  }

 private:
  void NoteCarried(const CarriedView& carried) {
    const SpvCapability capability = CapabilityOf(carried.opcode());
    if (notes_.Require(capability) && capability == SpvCapabilityDemoteToHelperInvocation) {
      Append(context_.sections[kExtensions], SpvOpExtension, {},
             EncodeString("SPV_EXT_demote_to_helper_invocation"));
    }
    if (carried.opcode() == SpvOpControlBarrier)
      ordered_memory_ |= module_.bits(carried.operands().back());
  }

  void DeclareVariable(const VarView& var) {
    Words operands = {StorageClassOf(var.space())};
    if (var.initializer()) operands.push_back(declarations_.Constant(var.initializer()));
    const uint32_t type = declarations_.Type(module_.type_of(var.id()));
    const uint32_t id = context_.NewId();
    Append(context_.sections[kGlobals], SpvOpVariable, {type, id}, operands);
    module_.SetOrigin(var.id(), id);
    notes_.Name(id, module_.name(var.id()));

    const Attributes& attributes = module_.attributes(var.id());
    const auto decorate = [&](SpvDecoration decoration, std::optional<uint32_t> value) {
      if (value) notes_.Decorate(id, decoration, {*value});
    };
    decorate(SpvDecorationDescriptorSet, attributes.group);
    decorate(SpvDecorationBinding, attributes.binding);
    decorate(SpvDecorationLocation, attributes.location);
    decorate(SpvDecorationIndex, attributes.blend_src);
    DecorateStageValue(id, attributes, var.space());
    const Type& held = module_.types()[var.stored_type()];
    if (var.space() == AddressSpace::kStorage) {
      DecorateAccess(id, module_.type_info(var.id()).access, SpvMemorySemanticsUniformMemoryMask);
    } else if (held.kind == TypeKind::kTexture && held.texture == TextureKind::kStorage) {
      DecorateAccess(id, held.access, SpvMemorySemanticsImageMemoryMask);
    }
  }

  // In the GLSL450 memory model, a barrier orders only what is coherent.
  void DecorateAccess(uint32_t id, Access access, SpvMemorySemanticsMask memory) {
    if (access == Access::kRead) notes_.Decorate(id, SpvDecorationNonWritable);
    if (access == Access::kWrite) notes_.Decorate(id, SpvDecorationNonReadable);
    if (access == Access::kReadWrite && (ordered_memory_ & memory) != 0) {
      notes_.Decorate(id, SpvDecorationCoherent);
    }
  }

  void DecorateStageValue(uint32_t id, const Attributes& attributes, AddressSpace space) {
    if (attributes.builtin != BuiltinValue::kNone) {
      const BuiltinForm form = FormOf(attributes.builtin, space);
      notes_.Require(form.capability);
      notes_.Decorate(id, SpvDecorationBuiltIn, {static_cast<uint32_t>(form.builtin)});
    }
    if (attributes.invariant) notes_.Decorate(id, SpvDecorationInvariant);
    if (attributes.interpolation == Interpolation::kFlat) notes_.Decorate(id, SpvDecorationFlat);
    if (attributes.interpolation == Interpolation::kLinear)
      notes_.Decorate(id, SpvDecorationNoPerspective);
    if (attributes.sampling == Sampling::kCentroid) notes_.Decorate(id, SpvDecorationCentroid);
    if (attributes.sampling == Sampling::kSample) {
      notes_.Require(SpvCapabilitySampleRateShading);
      notes_.Decorate(id, SpvDecorationSample);
    }
  }

  // Only the entry point itself names its inputs and outputs.
  std::vector<ValueId> InterfaceOf(FunctionId function) const {
    std::vector<ValueId> vars;
    ForEachInst(module_, module_[function].body, [&](InstId inst) {
      for (const ValueId value : module_.operands(inst)) {
        if (module_.op(value) != Op::kVar) continue;
        const AddressSpace space = VarView(module_, value).space();
        if (space == AddressSpace::kIn || space == AddressSpace::kOut) vars.push_back(value);
      }
    });
    std::sort(vars.begin(), vars.end());
    vars.erase(std::unique(vars.begin(), vars.end()), vars.end());
    return vars;
  }

  void DeclareEntryPoint(FunctionId function_id) {
    Function& function = module_.edit(function_id);
    const uint32_t id = function.spirv_id = context_.NewId();
    const auto mode = [&](SpvExecutionMode which, const Words& operands = {}) {
      Append(context_.sections[kExecutionModes], SpvOpExecutionMode,
             {id, static_cast<uint32_t>(which)}, operands);
    };
    uint32_t model = SpvExecutionModelVertex;
    if (function.stage == Stage::kFragment) {
      model = SpvExecutionModelFragment;
      mode(SpvExecutionModeOriginUpperLeft);
    } else if (function.stage == Stage::kCompute) {
      model = SpvExecutionModelGLCompute;
      Words size;
      for (const ValueId axis : function.workgroup_size)
        size.push_back(static_cast<uint32_t>(module_.bits(axis)));
      mode(SpvExecutionModeLocalSize, size);
    }
    Words operands = EncodeString(function.name);
    for (const ValueId var : InterfaceOf(function_id)) {
      operands.push_back(module_.origin(var));
      const Attributes& attributes = module_.attributes(var);
      if (attributes.builtin == BuiltinValue::kFragDepth) mode(SpvExecutionModeDepthReplacing);
      if (attributes.depth_mode == DepthMode::kGreater) mode(SpvExecutionModeDepthGreater);
      if (attributes.depth_mode == DepthMode::kLess) mode(SpvExecutionModeDepthLess);
    }
    Append(context_.sections[kEntryPoints], SpvOpEntryPoint, {model, id}, operands);
    notes_.Name(id, function.name);
  }

  Module& module_;
  SpirvContext& context_;
  Declarations declarations_;
  Annotator notes_;
  uint64_t ordered_memory_ = 0;  // The memory semantics of all barriers.
};

}  // namespace

absl::Status DeclareModule(Module& module, Lowering& lowering) {
  // To the writer an origin is a SPIR-V id, and here it can only be a front end's number.
  for (const InstId inst : IdRange<InstId>(1, module.inst_bound())) {
    if (module.origin(inst) != 0) module.SetOrigin(inst, 0);
  }
  auto context = std::make_shared<SpirvContext>();
  ModuleDeclarer(module, *context).Run(lowering.consumer);
  module.set_spirv(std::move(context));
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
