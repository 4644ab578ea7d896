// Just enough Vulkan to time compute shaders that share one set of buffers.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace loopguard::bench {

// Prints the message and ends the process, which is what any error here does.
[[noreturn]] void Die(const std::string& message);

// Binding 0 is four uniform words, 1 the input and 2 the output. It is made once, and what it
// creates lives until the process ends.
class Gpu {
 public:
  static constexpr uint32_t kFloats = 1 << 23;  // In the input, and in the output.

  // Opens the first adapter that is not a CPU, or else the first.
  Gpu();

  std::string name() const { return properties_.deviceName; }
  bool is_cpu() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }

  VkPipeline Compile(std::span<const uint32_t> spirv);
  void SetInput(std::span<const float> input);
  // Sets the uniform words, and zeroes the output.
  void Reset(const std::array<uint32_t, 4>& words);
  // The seconds that one dispatch takes by the device's clock, as the mean of `count` in a row.
  double Time(VkPipeline pipeline, uint32_t groups_x, uint32_t groups_y, uint32_t count);
  std::vector<float> Output();

 private:
  void OpenDevice();
  void BindBuffers();
  // Host-visible if `mapped` is given, and otherwise in the device's own memory.
  VkBuffer NewBuffer(VkDeviceSize size, void** mapped = nullptr);
  void Barrier();
  void Submit(const std::function<void()>& record);

  VkPhysicalDevice adapter_ = nullptr;
  VkPhysicalDeviceProperties properties_ = {};
  uint64_t clock_mask_ = 0;
  VkDevice device_ = nullptr;
  VkQueue queue_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
  VkQueryPool clock_ = nullptr;
  VkPipelineLayout layout_ = nullptr;
  VkDescriptorSet set_ = nullptr;
  std::array<VkBuffer, 3> buffers_ = {};
  VkBuffer staging_ = nullptr;
  void* staged_ = nullptr;
};

}  // namespace loopguard::bench
