// One dispatch or draw of SPIR-V on a Vulkan driver. test/conformance/harness.py describes jobs.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace loopguard::vulkan {

using Words = std::vector<uint32_t>;

struct Resource {
  std::string kind;
  uint32_t group = 0;
  uint32_t binding = 0;
  uint32_t width = 0;
  Words words;
};

struct Shader {
  std::string path;
  std::string entry;
};

struct Job {
  std::vector<Shader> stages;         // Compute; or vertex and fragment.
  std::array<uint32_t, 3> size = {};  // Workgroups; or width, height and vertices.
  std::vector<Resource> resources;
};

struct Device {
  VkPhysicalDevice physical = nullptr;
  VkDevice handle = nullptr;
  VkQueue queue = nullptr;
};

// Both end the process with a message if anything fails.
Device OpenDevice();
std::vector<Words> Run(const Device& device, const Job& job);

}  // namespace loopguard::vulkan
