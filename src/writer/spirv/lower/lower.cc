#include "src/writer/spirv/lower/lower.h"

#include <fmt/format.h>

#include "loopguard/ir/validator.h"
#include "src/support/status_macros.h"
#include "src/writer/spirv/lower/passes.h"

namespace loopguard {
namespace {

struct LoweringStep {
  std::string_view name;
  absl::Status (*run)(Module&, const LowerOptions&);
};

// After each of these the module is still WGSL.
constexpr LoweringStep kSelectingSteps[] = {
    {"select-entry-points", spirv::SelectEntryPoints},
    {"resolve-overrides", spirv::ResolveOverrides},
    {"check-features", spirv::CheckFeatures},
};

constexpr LoweringStep kLoweringSteps[] = {
    {"remove-lets", spirv::RemoveLets},
    {"clamp-indices", spirv::ClampIndices},
    {"bound-lanes", spirv::BoundLanes},
    {"specialize-pointer-params", spirv::SpecializePointerParams},
    {"zero-variables", spirv::ZeroVariables},
    {"lower-stage-interface", spirv::LowerStageInterface},
    {"split-buffer-copies", spirv::SplitBufferCopies},
    {"flatten-uniforms", spirv::FlattenUniforms},
    {"wrap-buffers", spirv::WrapBuffers},
    {"spill-indexed-values", spirv::SpillIndexedValues},
    {"lower-hlsl-builtins", spirv::LowerHlslBuiltins},
    {"lower-textures", spirv::LowerTextures},
    {"lower-collectives", spirv::LowerCollectives},
    {"lower-math", spirv::LowerMath},
    {"lower-operators", spirv::LowerOperators},
    {"define-integers", spirv::DefineIntegers},
    {"declare-module", spirv::DeclareModule},
};

absl::Status RunSteps(std::span<const LoweringStep> steps, Module& module,
                      const LowerOptions& options) {
  for (const LoweringStep& step : steps) {
    LOOPGUARD_RETURN_IF_ERROR(step.run(module, options));
    if (const absl::Status valid = Validate(module); !valid.ok()) {
      return absl::InternalError(fmt::format("{} broke the IR: {}", step.name, MessageOf(valid)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status NoEntryPoint(std::string_view name) {
  return absl::InvalidArgumentError(name.empty()
                                        ? "the shader has no entry point"
                                        : fmt::format("the shader has no entry point '{}'", name));
}

absl::Status LowerToSpirv(Module& module, const LowerOptions& options) {
  if (module.dialect() != Dialect::kWgsl) {
    return absl::UnimplementedError(
        "IR of the SPIR-V dialect can be written only when it was read from a binary");
  }
  LOOPGUARD_RETURN_IF_ERROR(RunSteps(kSelectingSteps, module, options));
  module.set_dialect(Dialect::kSpirv);
  return RunSteps(kLoweringSteps, module, options);
}

}  // namespace loopguard
