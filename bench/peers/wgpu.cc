// wgpu FILE...: prints, for each file, the median nanoseconds that wgpu-native's createShaderModule
// takes, or "refused". bench/latency.py compiles it.
#include <webgpu.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

namespace {

// wgpu-native answers both requests before it returns. Each error sets `refused`.
WGPUDevice OpenDevice(bool& refused) {
  WGPUAdapter adapter = nullptr;
  const auto on_adapter = [](WGPURequestAdapterStatus, WGPUAdapter found, WGPUStringView, void* out,
                             void*) { *static_cast<WGPUAdapter*>(out) = found; };
  wgpuInstanceRequestAdapter(wgpuCreateInstance(nullptr), nullptr,
                             {.callback = on_adapter, .userdata1 = &adapter});
  if (adapter == nullptr) return nullptr;

  const WGPUFeatureName f16 = WGPUFeatureName_ShaderF16;
  const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView, void* out, void*) {
    *static_cast<bool*>(out) = true;
  };
  const WGPUDeviceDescriptor descriptor = {
      .requiredFeatureCount = wgpuAdapterHasFeature(adapter, f16) ? 1U : 0U,
      .requiredFeatures = &f16,
      .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = &refused}};
  WGPUDevice device = nullptr;
  const auto on_device = [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView, void* out,
                            void*) { *static_cast<WGPUDevice*>(out) = made; };
  wgpuAdapterRequestDevice(adapter, &descriptor, {.callback = on_device, .userdata1 = &device});
  return device;
}

std::chrono::nanoseconds MedianTime(WGPUDevice device, const std::string& text) {
  const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                       .code = {text.data(), text.size()}};
  const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &source.chain};
  std::array<std::chrono::nanoseconds, 9> times;
  for (std::chrono::nanoseconds& time : times) {
    const auto start = std::chrono::steady_clock::now();
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device, &descriptor);
    time = std::chrono::steady_clock::now() - start;
    wgpuShaderModuleRelease(module);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  bool refused = false;
  WGPUDevice device = OpenDevice(refused);
  if (device == nullptr) {
    std::cerr << "wgpu-native found no adapter\n";
    return 1;
  }
  for (int at = 1; at < argc; ++at) {
    std::ostringstream text;
    text << std::ifstream(argv[at]).rdbuf();
    refused = false;
    const std::chrono::nanoseconds time = MedianTime(device, text.str());
    std::cout << "result " << (refused ? "refused" : std::to_string(time.count())) << '\n';
  }
}
