// What is to be written: the chosen entry points with all that they reach, and values for their
// overrides. The rest of the module may use anything, since it is never lowered.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "src/ir/fold/overrides.h"
#include "src/spirv/words.h"
#include "src/transform/lower/passes.h"
#include "src/transform/lower/rewriter.h"

namespace loopguard::spirv {
namespace {

constexpr uint32_t kMaxTypeDepth = 256;  // With a pointer to the deepest type that WGSL requires.

void EmptyFunction(Module& module, FunctionId function) {
  const BlockId body = module[function].body;
  for (const InstId inst : InstsOf(module, body)) module.Remove(inst);
  module.SetParams(body, {});
  module.edit(function) = {
      .name = module[function].name, .body = body, .revision = module[function].revision};
  Builder b(module);
  b.AtEnd(body);
  b.Return();
}

// The feature of WGSL that `value` is an instance of, if the consumer lacks it.
std::string_view MissingFeature(const Module& module, ValueId value, SpirvConsumer consumer) {
  Type type = module.type_info(value);
  if (type.kind == TypeKind::kPointer) type = module.types()[type.element];
  if (type.kind == TypeKind::kBuffer) return "a buffer view";
  if (type.kind == TypeKind::kTexture && type.texture == TextureKind::kExternal) {
    return "texture_external";
  }
  const Op op = module.op(value);
  if (consumer == SpirvConsumer::kVulkan) return {};
  if (op == Op::kAtomicStoreMax || op == Op::kAtomicStoreMin) return Spelling(op);
  if (consumer == SpirvConsumer::kMsl) return {};
  if (op == Op::kTextureGather && type.element != kF32) return "textureGather of integers";
  return op == Op::kTextureGatherCompare ? Spelling(op) : "";
}

std::string UnknownAttributes(const Attributes& attributes) {
  if (attributes.interpolation == Interpolation::kPerVertex) return "'@interpolate(per_vertex)'";
  return attributes.unknown.empty() ? "" : fmt::format("the attribute '{}'", attributes.unknown);
}

// For each type, something in it that we do not know or cannot lay out; or else empty.
IdMap<TypeId, std::string> FindUnknownParts(const Types& types) {
  constexpr size_t kMaxBytes = 96;  // Each type has a copy.
  IdMap<TypeId, std::string> found(types.bound());
  for (const TypeId id : IdRange<TypeId>(kFixedTypeBound, types.bound())) {
    const Type& type = types[id];
    std::string& part = found[id] = found[type.element];
    if (IsUnknown(type.kind)) {
      part = fmt::format("the unknown type '{}'", types.unknown_name(id).word);
    } else if (type.space >= AddressSpace::kOther) {
      part = "an unknown address space";
    } else if (type.access == Access::kAtomic || type.format == TexelFormat::kR64Uint ||
               (type.kind == TypeKind::kAtomic && type.element == kF32)) {
      part = types.Name(id);
    } else if (type.kind == TypeKind::kStruct) {
      if (types.structure(id).start != 0) part = "a struct that starts with a gap";
      for (const Member& member : types.structure(id).members) {
        if (part.empty()) part = found[member.type];
        if (part.empty()) part = UnknownAttributes(member.attributes);
      }
    }
    if (part.size() > kMaxBytes) part.resize(kMaxBytes);
  }
  return found;
}

absl::Status CheckAllIsKnown(const Module& module, SpirvConsumer consumer) {
  const IdMap<TypeId, std::string> parts = FindUnknownParts(module.types());
  std::string first;
  const auto note = [&](const std::string& unknown) {
    if (first.empty() && !unknown.empty()) first = unknown;
  };
  const auto note_value = [&](ValueId value) {
    const Op op = module.op(value);
    if (Has(op, kNamed)) {
      note(fmt::format("the unknown operation '{}'", module.unknown_name(value).word));
    }
    if (op == Op::kVar || op == Op::kParam) note(UnknownAttributes(module.attributes(value)));
    note(parts[module.type_of(value)]);
  };
  ForEachInst(module, [&](InstId inst) {
    note_value(inst);
    for (const ValueId operand : module.operands(inst)) note(parts[module.type_of(operand)]);
  });
  for (const FunctionId function : module.functions()) {
    for (const ValueId param : module.params(module[function].body)) note_value(param);
    note(UnknownAttributes(module[function].return_attributes));
    for (const UnknownName& name : module[function].unknown_attributes) {
      note(fmt::format("the attribute '@{}'", name.word));
    }
  }
  return first.empty() ? absl::OkStatus() : Refuse(first, consumer);
}

absl::Status CheckValue(const Module& module, ValueId value, SpirvConsumer consumer) {
  const std::string_view feature = MissingFeature(module, value, consumer);
  if (!feature.empty()) return Refuse(feature, consumer);
  const Type& type = module.type_info(value);
  const TypeId held = type.kind == TypeKind::kPointer ? type.element : module.type_of(value);
  if (module.types().layout(held).depth > kMaxTypeDepth) {
    return absl::ResourceExhaustedError(
        fmt::format("a type is nested too deeply: the limit is {} levels", kMaxTypeDepth));
  }
  if (module.types().layout(held).size == UINT32_MAX) {
    return absl::ResourceExhaustedError("a type is too large: the limit is 4 GiB");
  }
  return absl::OkStatus();
}

// The IR keeps equal elements once, and SPIR-V spells out all but zeros.
void ChargeForSplats(Module& module, Growth& growth) {
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    if (!module.IsConstant(value) || module.operands(value).size() != 1) continue;
    if (value == module.Zero(module.type_of(value))) continue;
    growth.Charge(2 * sizeof(uint32_t) *
                  std::min(module.type_info(value).count, kMaxInstructionWords));
  }
}

}  // namespace

absl::Status Refuse(std::string_view feature, SpirvConsumer consumer) {
  constexpr std::string_view kTitles[] = {"SPIR-V", "MSL", "HLSL"};
  return absl::UnimplementedError(
      fmt::format("{} cannot be written as {}", feature, kTitles[static_cast<size_t>(consumer)]));
}

absl::Status NoEntryPoint(std::string_view name) {
  return absl::InvalidArgumentError(name.empty()
                                        ? "the shader has no entry point"
                                        : fmt::format("the shader has no entry point '{}'", name));
}

void RemoveDeadCode(Module& module) {
  IdMap<FunctionId, uint8_t> live(module.function_bound());
  IdMap<ValueId, uint8_t> used(module.inst_bound());
  for (const FunctionId function : LiveFunctions(module)) {
    live[function] = 1;
    ForEachInst(module, module[function].body, [&](InstId inst) {
      for (const ValueId value : module.operands(inst)) used[value] = 1;
    });
  }
  for (const FunctionId function : module.functions()) {
    if (live[function] == 0) EmptyFunction(module, function);
  }
  for (const InstId inst : InstsOf(module, Module::root())) {
    if (module.op(inst) == Op::kVar && used[inst] == 0) module.Remove(inst);
  }
}

absl::Status SelectEntryPoints(Module& module, Lowering& lowering) {
  const bool keep_all = lowering.entry_point.empty() && lowering.consumer == SpirvConsumer::kVulkan;
  bool found = false;
  for (const FunctionId id : module.functions()) {
    Function& function = module.edit(id);
    if (function.stage == Stage::kNone) continue;
    const bool named = lowering.entry_point.empty() || lowering.entry_point == function.name;
    if (keep_all || (named && !found)) {
      found = true;
    } else {
      function.stage = Stage::kNone;
    }
  }
  if (!found) return NoEntryPoint(lowering.entry_point);
  module.scoped_filters().clear();
  RemoveDeadCode(module);
  return absl::OkStatus();
}

absl::Status ResolveOverrides(Module& module, Lowering& /*lowering*/) {
  return FixOverrides(module, {}, UnsetOverrides::kTakeDefaults);
}

absl::Status CheckFeatures(Module& module, Lowering& lowering) {
  for (const FunctionId function : module.functions()) {
    if (module[function].subgroup_size && lowering.consumer != SpirvConsumer::kVulkan) {
      return Refuse("@subgroup_size", lowering.consumer);
    }
  }
  ChargeForSplats(module, lowering.growth);
  absl::Status status = CheckAllIsKnown(module, lowering.consumer);
  ForEachInst(module, [&](InstId inst) {
    status.Update(CheckValue(module, inst, lowering.consumer));
    for (const ValueId value : module.operands(inst)) {
      status.Update(CheckValue(module, value, lowering.consumer));
    }
  });
  return status;
}

// `let` and `phony` mean something only in WGSL's text.
absl::Status RemoveLets(Module& module, Lowering& lowering) {
  module.set_dialect(Dialect::kSpirv);
  Rewriter b(module, &lowering.growth);
  b.Rewrite([&](InstId inst) {
    const bool is_alias = module.op(inst) == Op::kLet || module.op(inst) == Op::kPhony;
    return is_alias ? UnaryView(module, inst).operand() : ValueId();
  });
  return absl::OkStatus();
}

}  // namespace loopguard::spirv
