#include "src/api/targets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "src/support/status_macros.h"
#include "src/transform/runner.h"

#ifdef LOOPGUARD_WGSL_WRITER
#include "src/writer/wgsl/legalize.h"
#endif
#ifdef LOOPGUARD_SPIRV_WRITER
#include "src/transform/lower/passes.h"
#endif

namespace loopguard {
namespace {

struct Target {
  std::string_view name;
  Dialect from;
  Language to;
  std::array<std::string_view, 8> parts;  // Of the list, each as --passes takes it.
};

#ifdef LOOPGUARD_SPIRV_WRITER
constexpr std::string_view kLowerMemory =
    "select-entry-points,resolve-overrides,check-features,remove-lets,clamp-indices,bound-lanes,"
    "specialize-pointer-params,zero-variables,lower-stage-interface,split-buffer-copies,"
    "flatten-uniforms,wrap-buffers,spill-indexed-values";
constexpr std::string_view kLowerOperations =
    "lower-textures,lower-collectives,lower-math,lower-operators,define-integers,declare-module";
// The plain subset for SPIRV-Cross. SPIR-V input first gets what the two lists above give WGSL.
constexpr std::string_view kDefineSpirv =
    "inline-constants,define-integers,define-operations,split-two-results";
constexpr std::string_view kPlainStart = "rewrite-functions,return-after-kills";
constexpr std::string_view kPlainMsl = "widen-bools,split-msl-copies";
constexpr std::string_view kPlainHlsl = "exchange-atomic-stores,number-subgroups,respell-for-hlsl";
constexpr std::string_view kPlainEnd =
    "wrap-arithmetic,hoist-continues,move-continuing,demote-phis,pin-reads,check-subset";
#endif

constexpr Target kTargets[] = {
    // The writer itself has the runner run legalize-wgsl, and only on a module that needs it.
    {"wgsl", Dialect::kWgsl, Language::kWgsl, {}},
#ifdef LOOPGUARD_SPIRV_WRITER
    {"spirv", Dialect::kWgsl, Language::kSpirv, {kLowerMemory, kLowerOperations}},
    {"msl",
     Dialect::kWgsl,
     Language::kMsl,
     {kLowerMemory, kLowerOperations, kPlainStart, kPlainMsl, kPlainEnd}},
    {"hlsl",
     Dialect::kWgsl,
     Language::kHlsl,
     {"find-short-loops,break-aliasing", kLowerMemory, "lower-hlsl-builtins", kLowerOperations,
      "hint-unrolling", kPlainStart, kPlainHlsl, kPlainEnd}},
    {"msl-from-spirv",
     Dialect::kSpirv,
     Language::kMsl,
     {kDefineSpirv, kPlainStart, kPlainMsl, kPlainEnd}},
    {"hlsl-from-spirv",
     Dialect::kSpirv,
     Language::kHlsl,
     {"break-aliasing", kDefineSpirv, kPlainStart, kPlainHlsl, kPlainEnd}},
#endif
};

std::vector<PassSpec> PassesOf(const Target& target) {
  std::vector<PassSpec> passes;
  for (const std::string_view part : target.parts) {
    if (part.empty()) break;
    const std::vector<PassSpec> more = ParseAnyPasses(part).value();
    passes.insert(passes.end(), more.begin(), more.end());
  }
  return passes;
}

#ifdef LOOPGUARD_SPIRV_WRITER
bool IsLowering(const PassSpec& pass) { return !pass.run && spirv::IsLoweringPass(pass.name); }

void BindLowering(std::span<PassSpec> passes, const Target& target, const Module& module,
                  const Destination& to) {
  using enum spirv::SpirvConsumer;
  const auto consumer = target.to == Language::kMsl    ? kMsl
                        : target.to == Language::kHlsl ? kHlsl
                                                       : kVulkan;
  // SPIR-V holds every entry point.
  const std::string_view entry_point = to.options.entry_point;
  spirv::BindLoweringPasses(passes, {consumer, to.language == Language::kSpirv ? "" : entry_point,
                                     spirv::Growth(module, to.allowance.lowered())});
}
#else
bool IsLowering(const PassSpec& /*pass*/) { return false; }
void BindLowering(std::span<PassSpec>, const Target&, const Module&, const Destination&) {}
#endif

// `passes`, with each lowering pass after all that come before it in `list`. Nothing, unless `list`
// has the lowering passes in that order.
std::optional<std::vector<PassSpec>> FollowList(std::span<const PassSpec> passes,
                                                std::span<const PassSpec> list) {
  std::vector<PassSpec> all;
  auto next = list.begin();
  for (const PassSpec& pass : passes) {
    if (IsLowering(pass)) {
      for (; next != list.end() && next->name != pass.name; ++next) all.push_back(*next);
      if (next == list.end()) return std::nullopt;
      ++next;
    }
    all.push_back(pass);
  }
  return all;
}

}  // namespace

std::vector<PassInfo> ListTargetPasses() {
  std::vector<PassInfo> list;
#ifdef LOOPGUARD_SPIRV_WRITER
  list = spirv::ListLoweringPasses();
#endif
#ifdef LOOPGUARD_WGSL_WRITER
  list.push_back(wgsl_writer::kLegalizePass);
#endif
  return list;
}

absl::StatusOr<std::vector<PassSpec>> ParseAnyPasses(std::string_view list) {
  return ParsePasses(list, ListTargetPasses());
}

absl::Status RunTarget(Module& module, const Destination& to) {
  for (const Target& target : kTargets) {
    if (target.from != module.dialect() || target.to != to.language) continue;
    std::vector<PassSpec> passes = PassesOf(target);
    BindLowering(passes, target, module, to);
    return RunPassesOnValid(module, passes, to.passes);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<PassSpec>> WithTargetPasses(std::vector<PassSpec> passes,
                                                       const Module& module,
                                                       const Destination& to) {
#ifdef LOOPGUARD_WGSL_WRITER
  for (PassSpec& pass : passes) {
    if (!pass.run && pass.name == wgsl_writer::kLegalizePass.name) pass.run = wgsl_writer::Legalize;
  }
#endif
  const auto lowering = std::find_if(passes.begin(), passes.end(), IsLowering);
  if (lowering == passes.end()) return passes;
  if (to.language != Language::kIr) {
    return absl::FailedPreconditionError(fmt::format(
        "after the lowering pass '{}', a module can be written only as IR text", lowering->name));
  }
  std::vector<std::string_view> tried;
  for (const Target& target : kTargets) {
    if (target.from != module.dialect()) continue;
    if (std::optional<std::vector<PassSpec>> all = FollowList(passes, PassesOf(target))) {
      BindLowering(*all, target, module, to);
      return *std::move(all);
    }
    tried.push_back(target.name);
  }
  return absl::InvalidArgumentError(fmt::format(
      "no target for this module's dialect ({}) has these lowering passes in this order",
      fmt::join(tried, ", ")));
}

}  // namespace loopguard
