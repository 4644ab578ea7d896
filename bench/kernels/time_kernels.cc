// time_kernels FOLDER: times the kernels that bench/kernels.py has put there, and prints one line
// of JSON for each variant. It needs nothing but a Vulkan driver, so it can be carried elsewhere.
//
// A line of FOLDER/plan is: cpu|gpu KERNEL GROUPS_X GROUPS_Y WORD WORD WORD WORD VARIANT...
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

#include "bench/kernels/gpu.h"

namespace loopguard::bench {
namespace {

constexpr int kRounds = 21;
constexpr double kSecondsPerSample = 0.03;

struct Variant {
  std::string name;
  VkPipeline pipeline = nullptr;
  std::vector<double> seconds = {};
};

std::vector<uint32_t> ReadWords(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<uint32_t> words;
  for (uint32_t word = 0; file.read(reinterpret_cast<char*>(&word), sizeof(word));) {
    words.push_back(word);
  }
  if (words.empty()) Die("cannot read " + path);
  return words;
}

// A driver may round each variant in its own way, so their outputs need only be close as a whole.
bool Agree(const std::vector<float>& output, const std::vector<float>& expected) {
  double error = 0;
  double size = 0;
  for (size_t at = 0; at < expected.size(); ++at) {
    error += std::abs(output[at] - expected[at]);
    size += std::abs(expected[at]);
  }
  return error < 1e-4 * size;
}

void TimeKernel(Gpu& gpu, const std::string& folder, std::istream& plan) {
  std::string kernel;
  uint32_t x = 0;
  uint32_t y = 0;
  std::array<uint32_t, 4> words = {};
  if (!(plan >> kernel >> x >> y >> words[0] >> words[1] >> words[2] >> words[3])) {
    Die("the plan is malformed");
  }
  const std::string stem = folder + "/" + kernel + ".";
  std::vector<Variant> variants;
  std::vector<float> expected;
  for (std::string name; plan >> name;) {
    variants.push_back({name, gpu.Compile(ReadWords(stem + name + ".spv"))});
    gpu.Reset(words);
    gpu.Time(variants.back().pipeline, x, y, 1);
    if (expected.empty()) expected = gpu.Output();
    if (!Agree(gpu.Output(), expected)) Die(stem + name + " gives zeros or another result");
  }
  if (variants.empty()) Die("the plan is malformed");

  const double once = gpu.Time(variants[0].pipeline, x, y, 1);
  const auto count = static_cast<uint32_t>(std::clamp(kSecondsPerSample / once, 1.0, 2000.0));
  // The variants take turns, so that a clock that drifts treats them alike.
  for (int round = 0; round < kRounds; ++round) {
    for (Variant& each : variants) each.seconds.push_back(gpu.Time(each.pipeline, x, y, count));
  }
  for (Variant& each : variants) {
    std::sort(each.seconds.begin(), each.seconds.end());
    std::printf(R"({"adapter": "%s", "kernel": "%s", "variant": "%s", "quartiles": [%g, %g, %g]})"
                "\n",
                gpu.name().c_str(), kernel.c_str(), each.name.c_str(), each.seconds[kRounds / 4],
                each.seconds[kRounds / 2], each.seconds[3 * kRounds / 4]);
  }
  std::fflush(stdout);
}

void TimeKernels(const std::string& folder) {
  std::ifstream plan(folder + "/plan");
  if (!plan) Die("cannot read " + folder + "/plan");
  Gpu gpu;
  std::minstd_rand random;
  std::vector<float> input(Gpu::kFloats);
  for (float& value : input) value = static_cast<float>(random() % 1024) / 1024;
  gpu.SetInput(input);
  for (std::string line; std::getline(plan, line);) {
    std::istringstream fields(line);
    std::string kind;
    if (fields >> kind && kind == (gpu.is_cpu() ? "cpu" : "gpu")) TimeKernel(gpu, folder, fields);
  }
}

}  // namespace
}  // namespace loopguard::bench

int main(int argc, char** argv) {
  if (argc != 2) loopguard::bench::Die("usage: time_kernels FOLDER");
  loopguard::bench::TimeKernels(argv[1]);
}
