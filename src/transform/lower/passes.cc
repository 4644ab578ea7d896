#include "src/transform/lower/passes.h"

#include <fmt/format.h>

#include <memory>

#include "src/support/status_macros.h"

namespace loopguard::spirv {
namespace {

struct LoweringPass {
  absl::Status (*run)(Module&, Lowering&);
  std::string_view name;
  std::string_view summary;
  std::string_view work = "lowering the shader";
};

constexpr LoweringPass kLoweringPasses[] = {
#define LOOPGUARD_LOWERING_PASS(...) {__VA_ARGS__},
#include "src/transform/lower/passes.inc"
};

const LoweringPass* FindLoweringPass(std::string_view name) {
  for (const LoweringPass& pass : kLoweringPasses) {
    if (pass.name == name) return &pass;
  }
  return nullptr;
}

absl::Status RunWithinBudget(const LoweringPass& pass, Module& module, Lowering& lowering) {
  LOOPGUARD_RETURN_IF_ERROR(pass.run(module, lowering));
  if (!lowering.growth.exhausted()) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      fmt::format("{} takes too much code: the limit is {} bytes of IR for a shader of this size",
                  pass.work, lowering.growth.limit()));
}

}  // namespace

std::vector<PassInfo> ListLoweringPasses() {
  std::vector<PassInfo> list;
  for (const LoweringPass& pass : kLoweringPasses) list.push_back({pass.name, "", pass.summary});
  return list;
}

bool IsLoweringPass(std::string_view name) { return FindLoweringPass(name) != nullptr; }

void BindLoweringPasses(std::span<PassSpec> passes, Lowering lowering) {
  const auto shared = std::make_shared<Lowering>(std::move(lowering));
  for (PassSpec& spec : passes) {
    const LoweringPass* pass = FindLoweringPass(spec.name);
    if (spec.run || pass == nullptr) continue;
    spec.run = [pass, shared](Module& module) { return RunWithinBudget(*pass, module, *shared); };
  }
}

}  // namespace loopguard::spirv
