// The adapter to SPIRV-Cross, and the only file that catches an exception.
#include "src/writer/cross/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_replace.h"
#include "spirv_hlsl.hpp"
#include "spirv_msl.hpp"
#include "src/spirv/context.h"
#include "src/support/status_macros.h"
#include "src/transform/lower/passes.h"
#include "src/writer/cross/binding_map.h"
#include "src/writer/cross/distances.h"
#include "src/writer/cross/hlsl_signature.h"
#include "src/writer/cross/names.h"
#include "src/writer/cross/size_limits.h"
#include "src/writer/cross/validation.h"
#include "src/writer/cross/vocabulary.h"
#include "src/writer/spirv/writer.h"

namespace loopguard {
namespace {

namespace sc = SPIRV_CROSS_NAMESPACE;

Resource AddedResource(AddedBinding binding) {
  constexpr const char* kNames[] = {"immediate", "buffer-sizes", "workgroup-count", "draw-offsets"};
  return {.name = kNames[binding], .place = {.group = kAddedGroup, .binding = binding}};
}

// Empty for the stages that WebGPU has.
std::string_view OtherStage(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModelVertex:
    case spv::ExecutionModelFragment:
    case spv::ExecutionModelGLCompute: return {};
    case spv::ExecutionModelTessellationControl:
    case spv::ExecutionModelTessellationEvaluation: return "tessellation";
    case spv::ExecutionModelGeometry: return "geometry";
    case spv::ExecutionModelKernel: return "kernel";
    default: return "mesh, task or ray tracing";
  }
}

// Thrown to stop SPIRV-Cross.
struct TooMuchText {};

// What both languages need, on top of SPIRV-Cross's compiler for one of them.
template <typename Compiler>
class Adapter : public Compiler {
 public:
  Adapter(std::vector<uint32_t> words, size_t most_text)
      : Compiler(std::move(words)), most_text_(most_text) {}

  // Narrows the module to one entry point, which is called `main`, and lists what that uses.
  absl::Status Select(std::string_view name, std::vector<Resource>& resources) {
    const auto entries = this->get_entry_points_and_stages();
    const sc::EntryPoint* chosen = nullptr;
    for (const sc::EntryPoint& entry : entries) {
      const bool is_first = this->get_entry_point(entry.name, entry.execution_model).self ==
                            this->ir.default_entry_point;
      if (name.empty() ? is_first : entry.name == name && chosen == nullptr) chosen = &entry;
    }
    if (chosen == nullptr) return spirv::NoEntryPoint(name);
    if (const std::string_view stage = OtherStage(chosen->execution_model); !stage.empty()) {
      return absl::UnimplementedError(
          fmt::format("a {} shader cannot be written as MSL or HLSL", stage));
    }
    this->set_entry_point(chosen->name, chosen->execution_model);
    const auto active = this->get_active_interface_variables();
    this->set_enabled_interface_variables(active);
    cross::FixDistanceCounts(this->ir,
                             [&](uint32_t id) { return this->evaluate_constant_u32(id); });
    this->update_active_builtins();
    LOOPGUARD_RETURN_IF_ERROR(List(this->get_shader_resources(active), resources));
    if (AssignsHandleTwice()) {
      return absl::UnimplementedError(
          "a texture or sampler that is chosen at run time cannot be written as MSL or HLSL");
    }
    cross::MakeNamesSafe(this->ir);
    this->get_entry_point().name = "main";
    return absl::OkStatus();
  }

  absl::Status CheckVocabulary(spirv::SpirvConsumer consumer) const {
    absl::flat_hash_set<uint32_t> used;
    for (const sc::VariableID id : this->active_interface_variables) used.insert(id);
    return cross::CheckVocabulary(this->ir.spirv, consumer, this->ir.default_entry_point,
                                  std::move(used));
  }

  // In C++ reading one is undefined behaviour, where SPIR-V gives any value.
  void ZeroUndefinedValues() { this->options.force_zero_initialized_variables = true; }

  // The group and binding by which SPIRV-Cross knows a resource.
  static std::pair<uint32_t, uint32_t> KeyOf(const Binding& place) {
    if (place.group != kAddedGroup || place.binding != kImmediateData)
      return {place.group, place.binding};
    return {sc::ResourceBindingPushConstantDescriptorSet, sc::ResourceBindingPushConstantBinding};
  }

 protected:
  // Whether the entry point reaches an instruction for which `holds(opcode, operands)`.
  template <typename Predicate>
  bool Reaches(const Predicate& holds) const {
    std::vector<uint32_t> pending = {this->ir.default_entry_point};
    absl::flat_hash_set<uint32_t> seen;
    while (!pending.empty()) {
      const auto& function = this->template get<sc::SPIRFunction>(pending.back());
      pending.pop_back();
      for (const uint32_t block : function.blocks) {
        for (const sc::Instruction& inst : this->template get<sc::SPIRBlock>(block).ops) {
          const std::span<const uint32_t> operands(this->stream(inst), inst.length);
          if (holds(static_cast<spv::Op>(inst.op), operands)) return true;
          if (inst.op == spv::OpFunctionCall && seen.insert(operands[2]).second)
            pending.push_back(operands[2]);
        }
      }
    }
    return false;
  }

  // Nearly all that SPIRV-Cross prints comes through these two, which so keep it within the budget.
  std::string to_name(uint32_t id, bool allow_alias = true) const override {
    return Metered(Compiler::to_name(id, allow_alias));
  }
  std::string constant_expression_vector(const sc::SPIRConstant& constant,
                                         uint32_t column) override {
    return Metered(Compiler::constant_expression_vector(constant, column));
  }

  // `forward_progress` arrives as a volatile store to a function variable, which SPIRV-Cross would
  // print as a plain one.
  bool IsForwardProgress(uint32_t opcode, std::span<const uint32_t> operands) const {
    if (opcode != spv::OpStore || operands.size() < 3) return false;
    const auto* var = this->template maybe_get<sc::SPIRVariable>(operands[0]);
    return (operands[2] & spv::MemoryAccessVolatileMask) != 0 && var != nullptr &&
           var->storage == spv::StorageClassFunction;
  }

 private:
  // SPIRV-Cross prints a shader several times, and counts its statements anew each time.
  std::string Metered(std::string text) const {
    if (this->statement_count < statements_) text_ = statements_ = 0;
    text_ +=
        text.size() + kBytesAroundAName + ((this->statement_count - statements_) * this->indent);
    statements_ = this->statement_count;
    if (text_ > most_text_) throw TooMuchText();
    return text;
  }

  // SPIRV-Cross takes a local texture or sampler for the last one that it saw stored there.
  bool AssignsHandleTwice() const {
    absl::flat_hash_set<uint32_t> assigned;
    return Reaches([&](spv::Op opcode, std::span<const uint32_t> operands) {
      if (opcode != spv::OpStore) return false;
      const auto* var = this->template maybe_get<sc::SPIRVariable>(operands[0]);
      return var != nullptr && !this->expression_is_lvalue(operands[0]) &&
             !assigned.insert(operands[0]).second;
    });
  }

  absl::Status List(const sc::ShaderResources& found, std::vector<Resource>& resources) {
    if (!found.acceleration_structures.empty()) {
      return absl::UnimplementedError("an acceleration structure cannot be written as MSL or HLSL");
    }
    const auto add = [&](const sc::SmallVector<sc::Resource>& some, ResourceKind kind) {
      for (const sc::Resource& one : some) resources.push_back(Describe(one, kind));
    };
    add(found.uniform_buffers, ResourceKind::kUniformBuffer);
    add(found.storage_buffers, ResourceKind::kStorageBuffer);
    add(found.separate_images, ResourceKind::kTexture);
    add(found.subpass_inputs, ResourceKind::kTexture);
    add(found.sampled_images, ResourceKind::kTexture);
    add(found.sampled_images, ResourceKind::kSampler);
    add(found.separate_samplers, ResourceKind::kSampler);
    add(found.storage_images, ResourceKind::kStorageTexture);
    if (!found.push_constant_buffers.empty()) resources.push_back(AddedResource(kImmediateData));
    return absl::OkStatus();
  }

  Resource Describe(const sc::Resource& found, ResourceKind kind) const {
    if (kind == ResourceKind::kStorageBuffer &&
        this->get_buffer_block_flags(found.id).get(spv::DecorationNonWritable)) {
      kind = ResourceKind::kReadOnlyBuffer;
    }
    const sc::SPIRType& type = this->get_type(found.type_id);
    uint64_t count = 1;
    for (uint32_t at = 0; at < type.array.size(); ++at) {
      count = std::min<uint64_t>(count * this->to_array_size_literal(type, at), UINT32_MAX);
    }
    const std::string& name = this->get_name(found.id);
    return {.name = name.empty() ? found.name : name,
            .kind = kind,
            .place = {.group = this->get_decoration(found.id, spv::DecorationDescriptorSet),
                      .binding = this->get_decoration(found.id, spv::DecorationBinding)},
            .count = static_cast<uint32_t>(count)};
  }

  static constexpr size_t kBytesAroundAName = 8;

  size_t most_text_;
  mutable size_t text_ = 0;
  mutable size_t statements_ = 0;
};

template <typename Options>
constexpr bool kFencesTextures = requires(Options options) { options.readwrite_texture_fences; };

class MslCompiler : public Adapter<sc::CompilerMSL> {
 public:
  using Adapter::Adapter;
  static constexpr Language kLanguage = Language::kMsl;
  static constexpr auto kConsumer = spirv::SpirvConsumer::kMsl;
  static constexpr std::string_view kTitle = "MSL";

  absl::Status Configure(std::vector<Resource>& resources) {
    msl_options.set_msl_version(2, 3);
    msl_options.check_discarded_frag_stores = true;
    msl_options.texture_buffer_native = true;
    KeepReturnedArrays();
    if (Reaches([](spv::Op opcode, auto /*operands*/) { return opcode == spv::OpArrayLength; })) {
      resources.push_back(AddedResource(kBufferSizes));
    }
    return absl::OkStatus();
  }

  void Bind(std::span<const Resource> resources) {
    sc::MSLResourceBinding binding;
    binding.stage = get_execution_model();
    for (const Resource& resource : resources) {
      const Binding& place = resource.place;
      if (place.group == kAddedGroup && place.binding == kBufferSizes) {
        msl_options.buffer_size_buffer_index = place.slot;
        continue;
      }
      // A combined texture and sampler is two resources in a row, which fill in one record.
      std::tie(binding.desc_set, binding.binding) = KeyOf(place);
      binding.count = resource.count;
      switch (resource.kind) {
        case ResourceKind::kTexture:
        case ResourceKind::kStorageTexture: binding.msl_texture = place.slot; break;
        case ResourceKind::kSampler: binding.msl_sampler = place.slot; break;
        default: binding.msl_buffer = place.slot;
      }
      add_msl_resource_binding(binding);
    }
  }

  absl::StatusOr<std::string> Finish(std::string text) const { return text; }

 private:
  // SPIRV-Cross would look for the array that a call gives in the memory of one of its arguments.
  void KeepReturnedArrays() {
    Reaches([&](spv::Op opcode, std::span<const uint32_t> operands) {
      if (opcode == spv::OpFunctionCall && !get_type(operands[0]).array.empty())
        forced_temporaries.insert(operands[1]);
      return false;
    });
  }

  // Metal takes the address of no lane, as an atomic needs. SPIRV-Cross reaches a lane through a
  // pointer to the scalars only if the vector is not packed.
  auto prepare_access_chain_for_scalar_access(std::string& text, const sc::SPIRType& type,
                                              spv::StorageClass storage, bool& is_packed)
      -> decltype(CompilerMSL::prepare_access_chain_for_scalar_access(text, type, storage,
                                                                      is_packed)) override {
    if (storage == spv::StorageClassStorageBuffer) is_packed = false;
    return CompilerMSL::prepare_access_chain_for_scalar_access(text, type, storage, is_packed);
  }

  void emit_instruction(const sc::Instruction& instruction) override {
    const uint32_t* words = stream(instruction);
    if (IsForwardProgress(instruction.op, {words, instruction.length}))
      return EmitVolatileStore(words);
    if (instruction.op == spv::OpImageRead && !kFencesTextures<Options>) EmitFence(words[2]);
    CompilerMSL::emit_instruction(instruction);
  }

  // Without it a read need not see what its own invocation wrote.
  void EmitFence(uint32_t image) {
    const sc::SPIRVariable* var = maybe_get_backing_variable(image);
    if (var == nullptr || expression_type(image).image.dim == spv::DimSubpassData ||
        has_decoration(var->self, spv::DecorationNonWritable)) {
      return;
    }
    statement("{ auto spvFenced = ", to_expression(image), "; spvFenced.fence(); }");
  }

  void EmitVolatileStore(const uint32_t* words) {
    const auto& var = get<sc::SPIRVariable>(words[0]);
    flush_variable_declaration(var.self);
    const std::string type = type_to_glsl(get_variable_data_type(var));
    const std::string name = to_expression(var.self);
    statement("*(volatile thread ", type, "*)&", name, " = ", to_unpacked_expression(words[1]),
              ";");
    register_write(var.self);
  }
};

class HlslCompiler : public Adapter<sc::CompilerHLSL> {
 public:
  using Adapter::Adapter;
  static constexpr Language kLanguage = Language::kHlsl;
  static constexpr auto kConsumer = spirv::SpirvConsumer::kHlsl;
  static constexpr std::string_view kTitle = "HLSL";

  absl::Status Configure(std::vector<Resource>& resources) {
    if (Reaches(
            [&](spv::Op opcode, auto operands) { return IsForwardProgress(opcode, operands); })) {
      return absl::UnimplementedError(
          "HLSL cannot express 'forward_progress', a volatile store to a function variable");
    }
    Options hlsl;
    hlsl.shader_model = ShaderModel();
    hlsl.enable_16bit_types = Declares(spv::CapabilityFloat16) || Declares(spv::CapabilityInt16);
    hlsl.point_size_compat = true;
    hlsl.support_nonzero_base_vertex_base_instance = true;
    set_hlsl_options(hlsl);
    if (const sc::VariableID count = remap_num_workgroups_builtin()) {
      set_name(count, "workgroup_count");  // It comes with the name of its type.
      active_interface_variables.insert(count);
      set_decoration(count, spv::DecorationDescriptorSet, kAddedGroup - 1);
      set_decoration(count, spv::DecorationBinding, kWorkgroupCount);
      resources.push_back(AddedResource(kWorkgroupCount));
    }
    for (const spv::BuiltIn builtin : {spv::BuiltInVertexIndex, spv::BuiltInInstanceIndex,
                                       spv::BuiltInBaseVertex, spv::BuiltInBaseInstance}) {
      if (!has_active_builtin(builtin, spv::StorageClassInput)) continue;
      resources.push_back(AddedResource(kDrawOffsets));
      break;
    }
    return absl::OkStatus();
  }

  void Bind(std::span<const Resource> resources) {
    sc::HLSLResourceBinding binding;
    binding.stage = get_execution_model();
    for (const Resource& resource : resources) {
      const Binding& place = resource.place;
      if (place.group == kAddedGroup && place.binding == kDrawOffsets) {
        set_hlsl_aux_buffer_binding(sc::HLSL_AUX_BINDING_BASE_VERTEX_INSTANCE, place.slot,
                                    place.space);
        continue;
      }
      std::tie(binding.desc_set, binding.binding) = KeyOf(place);
      // SPIRV-Cross reads the set kAddedGroup as that of push constants.
      if (place.group == kAddedGroup && place.binding == kWorkgroupCount) --binding.desc_set;
      binding.cbv = binding.srv = binding.uav = binding.sampler = {place.space, place.slot};
      add_hlsl_resource_binding(binding);
    }
  }

  absl::StatusOr<std::string> Finish(std::string text) const {
    if (get_execution_model() == spv::ExecutionModelGLCompute) return text;
    // FXC can fail with an internal error on a `discard` and a `return` in a loop.
    if (HasLoop()) absl::StrReplaceAll({{" discard;", " clip(-1);"}}, &text);
    return cross::AlignSignature(std::move(text),
                                 get_execution_model() == spv::ExecutionModelVertex);
  }

 private:
  bool HasLoop() const {
    bool found = false;
    ir.for_each_typed_id<sc::SPIRBlock>([&](uint32_t /*id*/, const sc::SPIRBlock& block) {
      found = found || block.merge == sc::SPIRBlock::MergeLoop;
    });
    return found;
  }

  bool Declares(spv::Capability capability) const {
    const auto& declared = get_declared_capabilities();
    return std::find(declared.begin(), declared.end(), capability) != declared.end();
  }

  // FXC's, unless the shader needs DXC.
  uint32_t ShaderModel() const {
    uint32_t model = 51;
    for (const spv::Capability capability : get_declared_capabilities()) {
      const bool is_wave = capability >= spv::CapabilityGroupNonUniform &&
                           capability <= spv::CapabilityGroupNonUniformQuad;
      if (is_wave || capability == spv::CapabilityInt64) model = 60;
    }
    if (Declares(spv::CapabilityMultiView) || Declares(spv::CapabilityFragmentBarycentricKHR))
      model = 61;
    return Declares(spv::CapabilityFloat16) || Declares(spv::CapabilityInt16) ? 62 : model;
  }
};

// `input` is the binary that was read, if any.
template <typename Compiler>
absl::StatusOr<std::string> Print(std::vector<uint32_t> words, spirv::WordSpan input,
                                  size_t most_text, const WriteOptions& options,
                                  std::vector<Resource>& resources) {
  const auto too_long = [&] {
    return PastAllowance(fmt::format("the {}", Compiler::kTitle), most_text);
  };
  try {
    if (!input.empty()) LOOPGUARD_RETURN_IF_ERROR(cross::CheckValid(input));
    Compiler compiler(std::move(words), most_text);
    LOOPGUARD_RETURN_IF_ERROR(compiler.Select(options.entry_point, resources));
    LOOPGUARD_RETURN_IF_ERROR(compiler.CheckVocabulary(Compiler::kConsumer));
    LOOPGUARD_RETURN_IF_ERROR(compiler.Configure(resources));
    if (!input.empty()) compiler.ZeroUndefinedValues();
    LOOPGUARD_RETURN_IF_ERROR(
        cross::PlaceResources(Compiler::kLanguage, options.bindings, resources));
    compiler.Bind(resources);
    std::string text = compiler.compile();
    if (text.size() > most_text) return too_long();
    LOOPGUARD_RETURN_IF_ERROR(cross::CheckComplete(text, Compiler::kConsumer));
    return compiler.Finish(std::move(text));
  } catch (const TooMuchText&) {
    return too_long();
  } catch (const std::bad_alloc&) {
    std::terminate();  // See src/api/out_of_memory.h.
  } catch (const std::exception& error) {
    // This is how SPIRV-Cross says that malloc failed.
    if (std::string_view(error.what()) == "Out of memory.") std::terminate();
    return absl::UnimplementedError(
        fmt::format("the shader cannot be written as {}: {}", Compiler::kTitle, error.what()));
  }
}

template <typename Compiler>
absl::StatusOr<std::string> CrossCompile(const Module& module, Allowance allowance,
                                         const WriteOptions& options,
                                         std::vector<Resource>& resources) {
  LOOPGUARD_ASSIGN_OR_RETURN(spirv::Words words, WriteSpirv(module));
  if (module.spirv()->byte_swapped) {
    for (uint32_t& word : words) word = spirv::SwapBytes(word);
  }
  LOOPGUARD_ASSIGN_OR_RETURN(const size_t stack, cross::StackNeeded(words));
  if (words.size() * sizeof(uint32_t) > allowance.cross_compiled()) {
    return PastAllowance("the SPIR-V for MSL and HLSL", allowance.cross_compiled());
  }
  resources.clear();
  absl::StatusOr<std::string> text;
  LOOPGUARD_RETURN_IF_ERROR(cross::RunOnStack(stack, [&] {
    text = Print<Compiler>(std::move(words), module.spirv()->input, allowance.output(), options,
                           resources);
  }));
  return text;
}

}  // namespace

absl::StatusOr<std::string> WriteMsl(const Module& module, Allowance allowance,
                                     const WriteOptions& options,
                                     std::vector<Resource>& resources) {
  return CrossCompile<MslCompiler>(module, allowance, options, resources);
}

absl::StatusOr<std::string> WriteHlsl(const Module& module, Allowance allowance,
                                      const WriteOptions& options,
                                      std::vector<Resource>& resources) {
  return CrossCompile<HlslCompiler>(module, allowance, options, resources);
}

}  // namespace loopguard
