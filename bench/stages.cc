#include "bench/stages.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <spirv-tools/optimizer.hpp>
#include <utility>

#include "loopguard/analysis.h"
#include "loopguard/ir/validator.h"
#include "loopguard/loopguard.h"
#include "src/support/status_macros.h"

namespace loopguard::bench {

// bench/counts.py has callgrind count what runs inside this function, and finds it by its name.
[[gnu::noinline]] absl::Status CountedRun(const Stage& stage, const Shader& shader,
                                          Stage::Scratch& scratch) {
  absl::Status status = stage.run(shader, scratch);
  benchmark::ClobberMemory();
  return status;
}

namespace {

using Scratch = Stage::Scratch;

absl::Status Read(const Source& source, Language language, Scratch& scratch) {
  LOOPGUARD_ASSIGN_OR_RETURN(scratch.module, ReadModule(source, language));
  return absl::OkStatus();
}

Stage Analysis(std::string name, bool describe) {
  return {std::move(name), [=](const Shader& shader, Scratch& /*scratch*/) {
            const LoopAnalysis analysis(shader.module, {.describe = describe});
            benchmark::DoNotOptimize(analysis.loops().size());
            return absl::OkStatus();
          }};
}

// The runner always validates, so the time of the pass alone comes from its observer.
Stage Pass(std::string_view name, bool validated) {
  struct Clock : PassObserver {
    void AfterPass(const PassSpec& /*pass*/, const Module& /*module*/,
                   std::chrono::nanoseconds time) override {
      elapsed = time;
    }
    std::optional<std::chrono::nanoseconds> elapsed;
  };
  const PassSpec spec = {std::string(name)};
  const auto run = [=](const Shader& /*shader*/, Scratch& scratch) {
    Clock clock;
    absl::Status status =
        RunPasses(scratch.module, {&spec, 1}, {.observer = validated ? nullptr : &clock});
    scratch.elapsed = clock.elapsed;
    return status;
  };
  return {spec.name + (validated ? "+validation" : ""), run, true};
}

Stage Writer(std::string name, Language language) {
  const auto run = [=](const Shader& /*shader*/, Scratch& scratch) {
    return WriteModule(std::move(scratch.module), language).status();
  };
  return {std::move(name), run, true};
}

// From bytes to bytes, like our `harden`, and without SPIRV-Tools' own validation.
absl::Status RunSpirvTools(const Shader& shader, bool hoist) {
  std::vector<uint32_t> words(shader.text.size() / sizeof(uint32_t));
  std::memcpy(words.data(), shader.text.data(), words.size() * sizeof(uint32_t));
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(
      [](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  if (hoist) optimizer.RegisterPass(spvtools::CreateLoopInvariantCodeMotionPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> output;
  return optimizer.Run(words.data(), words.size(), &output, options)
             ? absl::OkStatus()
             : absl::InvalidArgumentError("SPIRV-Tools refuses it");
}

}  // namespace

absl::StatusOr<std::chrono::nanoseconds> Stage::Time(const Shader& shader) const {
  Scratch scratch;
  if (changes_module) LOOPGUARD_RETURN_IF_ERROR(Read(shader.source(), shader.language, scratch));
  const auto start = std::chrono::steady_clock::now();
  LOOPGUARD_RETURN_IF_ERROR(CountedRun(*this, shader, scratch));
  return scratch.elapsed.value_or(std::chrono::steady_clock::now() - start);
}

std::vector<Stage> StagesFor(Language language) {
  std::vector<Stage> stages = {
      {"read", [](const Shader& s, Scratch& out) { return Read(s.source(), s.language, out); }},
      {"validate", [](const Shader& s, Scratch&) { return Validate(s.module); }},
      Analysis("verdicts", false),
      Analysis("descriptors", true),
      {"harden",
       [](const Shader& s, Scratch&) {
         return Harden(s.source(), {.from = s.language, .report = false}).status();
       }},
      {"harden+report",
       [](const Shader& s, Scratch&) { return Harden(s.source(), {.from = s.language}).status(); }},
      Writer("write", language),
  };
  if (language == Language::kSpirv) {
    stages.push_back(
        {"spirv-opt", [](const Shader& s, Scratch&) { return RunSpirvTools(s, false); }});
    stages.push_back(
        {"spirv-opt-licm", [](const Shader& s, Scratch&) { return RunSpirvTools(s, true); }});
    return stages;
  }
  for (const PassInfo& pass : ListPasses()) {
    for (const bool validated : {false, true}) stages.push_back(Pass(pass.name, validated));
  }
  stages.push_back({"read-ir", [](const Shader& s, Scratch& out) {
                      return Read({s.name, s.ir_text}, Language::kIr, out);
                    }});
  for (const auto& [name, to] : {std::pair{"write-ir", Language::kIr},
                                 {"write-spirv", Language::kSpirv},
                                 {"write-msl", Language::kMsl},
                                 {"write-hlsl", Language::kHlsl}}) {
    if (CanWrite(to)) stages.push_back(Writer(name, to));
  }
  return stages;
}

bool SpirvToolsReads(const Shader& shader) { return RunSpirvTools(shader, true).ok(); }

}  // namespace loopguard::bench
