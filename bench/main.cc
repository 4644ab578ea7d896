// loopguard_bench [BENCHMARK FLAG...] FOLDER
//     Times each stage on the .wgsl and .spv files of the folder.
// loopguard_bench --once STAGE FOLDER
//     Runs a stage once on each .wgsl file, to be counted.
// loopguard_bench --generate FOLDER
//     Writes each generated module to a folder of its own.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>

#include "bench/stages.h"
#include "bench/workloads.h"
#include "src/support/status_macros.h"

namespace loopguard::bench {
namespace {

using Shaders = std::vector<Shader>;

// By nearest rank.
double Percentile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  return values[static_cast<size_t>(std::ceil(fraction * static_cast<double>(values.size()))) - 1];
}

// One iteration runs the stage on every shader that it takes. A back end may refuse some.
void Measure(benchmark::State& state, const Stage& stage, const Shaders& shaders) {
  std::vector<const Shader*> taken;
  int64_t instructions = 0;
  size_t bytes = 0;
  for (const Shader& shader : shaders) {
    const absl::Status status = stage.Time(shader).status();
    if (absl::IsInternal(status)) return state.SkipWithError(status.ToString().c_str());
    if (!status.ok()) continue;
    taken.push_back(&shader);
    instructions += shader.instructions;
    bytes += shader.module.bytes();
  }
  if (taken.empty()) return state.SkipWithError("the stage refuses every shader");

  std::vector<std::vector<double>> samples(taken.size());
  for ([[maybe_unused]] const auto iteration : state) {
    double total = 0;
    for (size_t at = 0; at < taken.size(); ++at) {
      total += samples[at].emplace_back(stage.Time(*taken[at])->count());
    }
    state.SetIterationTime(total * 1e-9);
  }
  std::vector<double> latencies;
  double sum = 0;
  for (const std::vector<double>& times : samples)
    sum += latencies.emplace_back(Percentile(times, 0.5));

  const auto count = static_cast<double>(instructions);
  state.counters["ns_per_inst"] = sum / count;
  state.counters["median_us"] = Percentile(latencies, 0.5) / 1e3;
  state.counters["p99_us"] = Percentile(latencies, 0.99) / 1e3;
  state.counters["shaders"] = static_cast<double>(taken.size());
  state.counters["refused"] = static_cast<double>(shaders.size() - taken.size());
  if (stage.name == "read") state.counters["bytes_per_inst"] = static_cast<double>(bytes) / count;
}

template <typename Run>
benchmark::internal::Benchmark* Register(const std::string& name, const Run& run) {
  // Only a stage's own time counts toward this minimum, and reading its input may take far longer.
  constexpr double kMinSeconds = 0.05;
  return benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->MinTime(kMinSeconds)
      ->Unit(benchmark::kMicrosecond);
}

absl::Status RegisterFolder(const char* folder, std::string_view prefix, Language language) {
  const auto shaders = std::make_shared<Shaders>();
  LOOPGUARD_ASSIGN_OR_RETURN(*shaders, LoadFolder(folder, language));
  if (language == Language::kSpirv) {
    const size_t dropped = std::erase_if(*shaders, std::not_fn(SpirvToolsReads));
    benchmark::AddCustomContext("spirv_left_out", std::to_string(dropped));
  }
  if (shaders->empty()) return absl::OkStatus();
  for (const Stage& stage : StagesFor(language)) {
    Register(fmt::format("{}/{}", prefix, stage.name),
             [=](benchmark::State& state) { Measure(state, stage, *shaders); });
  }
  return absl::OkStatus();
}

absl::Status RunOnce(std::string_view name, const char* folder) {
  LOOPGUARD_ASSIGN_OR_RETURN(const Shaders shaders, LoadFolder(folder, Language::kWgsl));
  const std::vector<Stage> stages = StagesFor(Language::kWgsl);
  const auto stage = std::find_if(stages.begin(), stages.end(),
                                  [&](const Stage& each) { return each.name == name; });
  if (stage == stages.end()) return absl::InvalidArgumentError(fmt::format("no stage '{}'", name));
  int64_t instructions = 0;
  size_t records = 0;
  size_t bytes = 0;
  size_t used_bytes = 0;
  for (const Shader& shader : shaders) {
    LOOPGUARD_RETURN_IF_ERROR(stage->Time(shader).status());
    instructions += shader.instructions;
    Module shrunk = shader.module;
    shrunk.ShrinkToFit();
    bytes += shader.module.bytes();
    used_bytes += shrunk.bytes();
    records += shrunk.inst_bound();
  }
  fmt::print(R"({{"shaders": {}, "instructions": {}, "records": {}, "bytes": {}, "used": {}}})"
             "\n",
             shaders.size(), instructions, records, bytes, used_bytes);
  return absl::OkStatus();
}

absl::Status Generate(const std::filesystem::path& folder) {
  for (const Growth& growth : Growths()) {
    for (int scale = 1; scale <= kLargestScale; scale *= 10) {
      const std::filesystem::path own = folder / growth.name / std::to_string(scale);
      std::error_code ignored;  // Writing fails too.
      std::filesystem::create_directories(own, ignored);
      if (!(std::ofstream(own / "module.wgsl") << growth.generate(scale) << std::flush)) {
        return absl::UnavailableError(fmt::format("cannot write in {}", own.string()));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "--generate") return Generate(argv[2]);
  if (argc == 4 && std::string_view(argv[1]) == "--once") return RunOnce(argv[2], argv[3]);
  benchmark::Initialize(&argc, argv);
  if (argc != 2 || argv[1][0] == '-') {
    return absl::InvalidArgumentError("usage: loopguard_bench [BENCHMARK FLAG...] FOLDER");
  }
  LOOPGUARD_RETURN_IF_ERROR(RegisterFolder(argv[1], "wgsl", Language::kWgsl));
  LOOPGUARD_RETURN_IF_ERROR(RegisterFolder(argv[1], "spirv", Language::kSpirv));
  if (benchmark::RunSpecifiedBenchmarks() == 0) return absl::NotFoundError("no benchmark matches");
  benchmark::Shutdown();
  return absl::OkStatus();
}

}  // namespace
}  // namespace loopguard::bench

int main(int argc, char** argv) {
  const absl::Status status = loopguard::bench::Main(argc, argv);
  if (!status.ok()) fmt::print(stderr, "{}\n", loopguard::MessageOf(status));
  return status.ok() ? 0 : 1;
}
