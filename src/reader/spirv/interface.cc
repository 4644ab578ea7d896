// Function signatures and entry points.
#include <array>
#include <string_view>

#include "src/reader/spirv/grammar.h"
#include "src/reader/spirv/state.h"

namespace loopguard::spirv {
namespace {

using WorkgroupSize = std::array<ValueId, 3>;

void ReadSignature(ReaderState& state, const FunctionOutline& outline) {
  const Instruction first = state.binary.At(outline.begin);
  const uint32_t id = first[2];
  const TypeId returned = state.TypeFor(first, first[1]);
  if (state.module.types()[returned].kind == TypeKind::kPointer) {
    return state.Fail(first, "a function returns a pointer, which logical addressing forbids");
  }
  // glslang appends the parameters' types to a name, as in "shade(vf3;".
  const std::string_view name = state.NameOf(state[id]);
  const FunctionId function = state.builder.StartFunction(name.substr(0, name.find('(')), returned);
  state[id].function = function;
  state.module.edit(function).spirv_id = id;
  state.module.edit(function).exported = (state[id].marks & kLinked) != 0;
  const BlockId body = state.module[function].body;
  for (const Instruction inst :
       Instructions(state.binary.Between(outline.begin, state.binary.BlocksOf(outline)[0].label))) {
    if (inst.opcode() != SpvOpFunctionParameter) continue;
    const TypeId type = state.TypeFor(inst, inst[1]);
    if (type == kVoid) return state.Fail(inst, "a parameter has the type void");
    state.Bind(inst, state.module.AddParam(body, type));
  }
}

Stage StageOf(uint32_t model) {
  switch (model) {
    case SpvExecutionModelGLCompute: return Stage::kCompute;
    case SpvExecutionModelVertex: return Stage::kVertex;
    case SpvExecutionModelFragment: return Stage::kFragment;
    default: return Stage::kOther;
  }
}

// Empty unless all three are sizes.
WorkgroupSize SizeFrom(const Module& module, const WorkgroupSize& values) {
  for (const ValueId value : values) {
    const TypeId type = module.type_of(value);
    if (type != module.type_of(values[0]) || (type != kU32 && type != kI32)) return {};
    if (module.IsConstant(value) ? module.int_value(value) < 1 : !module[value].block) return {};
  }
  return values;
}

WorkgroupSize SizeFromIds(ReaderState& state, Instruction inst, uint32_t first) {
  return SizeFrom(state.module, {state[inst[first]].value, state[inst[first + 1]].value,
                                 state[inst[first + 2]].value});
}

// Merges what several instructions say about one size. It is empty if they disagree.
void Agree(std::optional<WorkgroupSize>& size, const WorkgroupSize& another) {
  size = !size || *size == another ? another : WorkgroupSize();
}

std::optional<WorkgroupSize> FindBuiltinSize(ReaderState& state) {
  std::optional<WorkgroupSize> size;
  for (const Interface& interface : state.interfaces) {
    if (interface.builtin != uint32_t{SpvBuiltInWorkgroupSize}) continue;
    const uint32_t offset = state.binary[interface.id].offset;
    if (offset < state.binary.start(kGlobals) || offset >= state.binary.code_offset()) continue;
    const Instruction inst = state.binary.At(offset);
    const bool has_parts =
        inst.opcode() == SpvOpConstantComposite || inst.opcode() == SpvOpSpecConstantComposite;
    Agree(size, has_parts ? SizeFromIds(state, inst, 3) : WorkgroupSize());
  }
  return size;
}

void ReadWorkgroupSizes(ReaderState& state) {
  Module& module = state.module;
  IdMap<FunctionId, std::optional<WorkgroupSize>> local(module.function_bound());
  for (const Instruction inst : Instructions(state.binary.section(kExecutionModes))) {
    std::optional<WorkgroupSize>& size = local[state[inst[1]].function];
    if (inst[2] == SpvExecutionModeLocalSizeId) Agree(size, SizeFromIds(state, inst, 3));
    if (inst[2] != SpvExecutionModeLocalSize) continue;
    Agree(size, SizeFrom(module, {module.U32(inst[3]), module.U32(inst[4]), module.U32(inst[5])}));
  }
  const std::optional<WorkgroupSize> builtin = FindBuiltinSize(state);
  for (const FunctionId id : module.functions()) {
    Function& function = module.edit(id);
    if (function.stage != Stage::kCompute) continue;
    function.workgroup_size = builtin ? *builtin : local[id].value_or(WorkgroupSize());
    if (!function.workgroup_size[0]) function.stage = Stage::kOther;
  }
}

}  // namespace

void ReadSignatures(ReaderState& state) {
  for (const FunctionOutline& outline : state.binary.functions()) {
    if (state.ok() && outline.block_count != 0) ReadSignature(state, outline);
  }
}

void ReadEntryPoints(ReaderState& state) {
  Module& module = state.module;
  bool any = false;
  for (const Instruction inst : Instructions(state.binary.section(kEntryPoints))) {
    if (inst.opcode() != SpvOpEntryPoint) continue;
    if (!state[inst[2]].function) {
      return state.Fail(
          inst, "the entry point %{} has no body: the module is truncated or malformed", inst[2]);
    }
    Function& function = module.edit(state[inst[2]].function);
    if (function.return_type != kVoid || !module.params(function.body).empty()) {
      return state.Fail(inst, "the entry point %{} has a parameter or a result", inst[2]);
    }
    const Stage stage = StageOf(inst[1]);
    function.stage =
        function.stage == Stage::kNone || function.stage == stage ? stage : Stage::kOther;
    if (function.name.empty()) function.name = DecodeString(inst.From(3));
    any = true;
  }
  for (const Instruction inst : Instructions(state.binary.section(kCapabilities))) {
    any |= inst.opcode() != SpvOpCapability || inst[1] == SpvCapabilityLinkage;
  }
  if (!any) {
    return state.binary.FailAt(state.binary.start(kEntryPoints),
                               "truncated or malformed: there is no OpEntryPoint");
  }
  for (const FunctionId id : module.functions()) {
    Function& function = module.edit(id);
    if (function.name.empty()) function.name = fmt::format("function{}", function.spirv_id);
  }
  ReadWorkgroupSizes(state);
}

}  // namespace loopguard::spirv
