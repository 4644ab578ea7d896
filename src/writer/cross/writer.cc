// The adapter to SPIRV-Cross, and the only file that sees an exception.
#include "src/writer/cross/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include <tuple>
#include <utility>

#include "spirv_hlsl.hpp"
#include "spirv_msl.hpp"
#include "src/spirv/context.h"
#include "src/support/labels.h"
#include "src/support/status_macros.h"
#include "src/transform/lower/passes.h"
#include "src/writer/cross/binding_map.h"
#include "src/writer/cross/size_limits.h"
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

// What both languages need, on top of SPIRV-Cross's compiler for one of them.
template <typename Compiler>
class Adapter : public Compiler {
 public:
  using Compiler::Compiler;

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
    this->update_active_builtins();
    LOOPGUARD_RETURN_IF_ERROR(List(this->get_shader_resources(active), resources));
    MakeNamesSafe();
    this->get_entry_point().name = "main";
    return absl::OkStatus();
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
    struct Finder : Compiler::OpcodeHandler {
      explicit Finder(const Predicate& predicate) : holds(predicate) {}
      bool handle(spv::Op opcode, const uint32_t* operands, uint32_t length) override {
        return !holds(opcode, std::span(operands, length));
      }
      const Predicate& holds;
    } finder(holds);
    const auto& main = this->template get<sc::SPIRFunction>(this->ir.default_entry_point);
    return !this->traverse_all_reachable_opcodes(main, finder);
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

  // A shader may call its own function `min`, and so take over our bounds checks. With a number at
  // its end, no name is a keyword, a library's function or another name.
  void MakeNamesSafe() {
    for (auto& [id, meta] : this->ir.meta) {
      if (!meta.decoration.alias.empty())
        meta.decoration.alias = SafeName(meta.decoration.alias, id);
      for (uint32_t at = 0; at < meta.members.size(); ++at) {
        std::string& name = meta.members[at].alias;
        if (!name.empty()) name = SafeName(name, at);
      }
    }
  }

  // Letters and digits of ASCII, joined by single underscores.
  static std::string SafeName(std::string_view name, uint32_t number) {
    std::string safe;
    for (const char c : ShortName(name.substr(0, name.find('(')))) {
      const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      if (is_letter || (c >= '0' && c <= '9' && !safe.empty())) {
        safe += c;
      } else if (!safe.empty() && safe.back() != '_') {
        safe += '_';
      }
    }
    if (safe.empty() || safe.starts_with("gl_") || safe.starts_with("spv")) safe.insert(0, "v");
    return fmt::format("{}{}n{}", safe, safe.back() == '_' ? "" : "_", number);
  }
};

class MslCompiler : public Adapter<sc::CompilerMSL> {
 public:
  using Adapter::Adapter;
  static constexpr Language kLanguage = Language::kMsl;
  static constexpr std::string_view kTitle = "MSL";

  absl::Status Configure(std::vector<Resource>& resources) {
    msl_options.set_msl_version(2, 3);
    msl_options.check_discarded_frag_stores = true;
    msl_options.texture_buffer_native = true;
    FillBareKills();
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

 private:
  // SPIRV-Cross gives a function the flag that its kill sets only if the kill's block holds an
  // instruction. This one prints nothing.
  void FillBareKills() {
    ir.for_each_typed_id<sc::SPIRBlock>([](uint32_t /*id*/, sc::SPIRBlock& block) {
      if (block.terminator == sc::SPIRBlock::Kill && block.ops.empty()) {
        block.ops.push_back({.op = spv::OpNoLine});
      }
    });
  }

  void emit_instruction(const sc::Instruction& instruction) override {
    const uint32_t* words = stream(instruction);
    if (!IsForwardProgress(instruction.op, {words, instruction.length})) {
      return CompilerMSL::emit_instruction(instruction);
    }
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

 private:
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

template <typename Compiler>
absl::StatusOr<std::string> Print(std::vector<uint32_t> words, Dialect source,
                                  const WriteOptions& options, std::vector<Resource>& resources) {
  try {
    Compiler compiler(std::move(words));
    LOOPGUARD_RETURN_IF_ERROR(compiler.Select(options.entry_point, resources));
    LOOPGUARD_RETURN_IF_ERROR(compiler.Configure(resources));
    if (source == Dialect::kSpirv) compiler.ZeroUndefinedValues();
    LOOPGUARD_RETURN_IF_ERROR(
        cross::PlaceResources(Compiler::kLanguage, options.bindings, resources));
    compiler.Bind(resources);
    return compiler.compile();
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
  const Dialect source = module.spirv()->input.empty() ? Dialect::kWgsl : Dialect::kSpirv;
  LOOPGUARD_ASSIGN_OR_RETURN(const size_t stack, cross::StackNeeded(words));
  if (words.size() * sizeof(uint32_t) > allowance.cross_compiled()) {
    return PastAllowance("the SPIR-V for MSL and HLSL", allowance.cross_compiled());
  }
  resources.clear();
  absl::StatusOr<std::string> text;
  LOOPGUARD_RETURN_IF_ERROR(cross::RunOnStack(
      stack, [&] { text = Print<Compiler>(std::move(words), source, options, resources); }));
  if (text.ok() && text->size() > allowance.output()) {
    return PastAllowance(fmt::format("the {}", Compiler::kTitle), allowance.output());
  }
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
