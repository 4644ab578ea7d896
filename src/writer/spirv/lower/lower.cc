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
  std::string_view work = "lowering the shader";  // For a refusal.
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
    {"specialize-pointer-params", spirv::SpecializePointerParams,
     "copying functions for their pointer arguments"},
    {"zero-variables", spirv::ZeroVariables, "clearing workgroup memory"},
    {"lower-stage-interface", spirv::LowerStageInterface,
     "passing the inputs and outputs of entry points"},
    {"split-buffer-copies", spirv::SplitBufferCopies, "copying structs to and from buffers"},
    {"flatten-uniforms", spirv::FlattenUniforms},
    {"wrap-buffers", spirv::WrapBuffers, "giving each buffer a struct of its own"},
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
    if (options.growth->exhausted()) {
      return absl::ResourceExhaustedError(fmt::format(
          "{} takes too much code: the limit is {} bytes of IR for a shader of this size",
          step.work, options.growth->limit()));
    }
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
  spirv::Growth growth(module, options.allowance.value_or(Allowance(module)).lowered());
  LowerOptions budgeted = options;
  budgeted.growth = &growth;
  LOOPGUARD_RETURN_IF_ERROR(RunSteps(kSelectingSteps, module, budgeted));
  module.set_dialect(Dialect::kSpirv);
  return RunSteps(kLoweringSteps, module, budgeted);
}

}  // namespace loopguard
