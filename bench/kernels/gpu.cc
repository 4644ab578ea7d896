#include "bench/kernels/gpu.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace loopguard::bench {
namespace {

constexpr VkDeviceSize kBytes = Gpu::kFloats * sizeof(float);
constexpr VkBufferCopy kWhole = {.size = kBytes};

void Must(VkResult result, int line = __builtin_LINE()) {
  if (result < 0) Die("Vulkan error " + std::to_string(result) + ", line " + std::to_string(line));
}

template <typename Info, typename Handle>
Handle Make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            VkDevice device, const Info& info, int line = __builtin_LINE()) {
  Handle handle = nullptr;
  Must(create(device, &info, nullptr, &handle), line);
  return handle;
}

VkDescriptorType TypeOfBinding(uint32_t binding) {
  return binding == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

}  // namespace

void Die(const std::string& message) {
  std::fprintf(stderr, "time_kernels: %s\n", message.c_str());
  std::_Exit(1);
}

Gpu::Gpu() {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) Die("no Vulkan driver was found");
  std::array<VkPhysicalDevice, 16> adapters = {};
  uint32_t count = adapters.size();
  Must(vkEnumeratePhysicalDevices(instance, &count, adapters.data()));
  for (VkPhysicalDevice adapter : std::span(adapters).first(count)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    if (adapter_ == nullptr || (is_cpu() && properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)) {
      adapter_ = adapter;
      properties_ = properties;
    }
  }
  if (adapter_ == nullptr) Die("no Vulkan adapter was found");
  OpenDevice();
  BindBuffers();
}

void Gpu::OpenDevice() {
  std::array<VkQueueFamilyProperties, 16> families = {};
  uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(adapter_, &count, families.data());
  uint32_t family = 0;
  while (family < count && ((families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0 ||
                            families[family].timestampValidBits == 0)) {
    ++family;
  }
  if (family == count) Die(name() + " has no compute queue with a clock");
  clock_mask_ = UINT64_MAX >> (64 - families[family].timestampValidBits);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
  Must(vkCreateDevice(adapter_, &device, nullptr, &device_));
  vkGetDeviceQueue(device_, family, 0, &queue_);
  clock_ = Make(vkCreateQueryPool, device_,
                {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
                 .queryCount = 2});
  VkCommandPool pool = Make(vkCreateCommandPool, device_,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                             .queueFamilyIndex = family});
  const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  Must(vkAllocateCommandBuffers(device_, &commands, &commands_));
}

void Gpu::BindBuffers() {
  staging_ = NewBuffer(kBytes, &staged_);
  std::array<VkDescriptorSetLayoutBinding, 3> bindings = {};
  std::array<VkDescriptorPoolSize, 3> sizes = {};
  for (uint32_t at = 0; at < buffers_.size(); ++at) {
    buffers_[at] = NewBuffer(at == 0 ? 4 * sizeof(uint32_t) : kBytes);
    bindings[at] = {at, TypeOfBinding(at), 1, VK_SHADER_STAGE_COMPUTE_BIT};
    sizes[at] = {TypeOfBinding(at), 1};
  }
  VkDescriptorSetLayout group =
      Make(vkCreateDescriptorSetLayout, device_,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 3, bindings.data()});
  layout_ = Make(vkCreatePipelineLayout, device_,
                 {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &group});
  VkDescriptorPool pool =
      Make(vkCreateDescriptorPool, device_,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 3, sizes.data()});
  const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pool, 1, &group};
  Must(vkAllocateDescriptorSets(device_, &set, &set_));
  for (uint32_t at = 0; at < buffers_.size(); ++at) {
    const VkDescriptorBufferInfo buffer = {buffers_[at], 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_,
                                        .dstBinding = at,
                                        .descriptorCount = 1,
                                        .descriptorType = TypeOfBinding(at),
                                        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

VkBuffer Gpu::NewBuffer(VkDeviceSize size, void** mapped) {
  constexpr VkBufferUsageFlags kEveryUse =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  VkBuffer buffer = Make(vkCreateBuffer, device_,
                         {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, kEveryUse});
  const VkMemoryPropertyFlags wanted =
      mapped != nullptr ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                        : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties has;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(adapter_, &has);
  for (uint32_t type = 0; type < has.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 ||
        (~has.memoryTypes[type].propertyFlags & wanted)) {
      continue;
    }
    VkDeviceMemory memory =
        Make(vkAllocateMemory, device_,
             {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
    Must(vkBindBufferMemory(device_, buffer, memory, 0));
    if (mapped != nullptr) Must(vkMapMemory(device_, memory, 0, size, 0, mapped));
    return buffer;
  }
  Die(name() + " has no suitable memory");
}

VkPipeline Gpu::Compile(std::span<const uint32_t> spirv) {
  VkShaderModule module = Make(
      vkCreateShaderModule, device_,
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size_bytes(), spirv.data()});
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
      .layout = layout_};
  VkPipeline pipeline = nullptr;
  Must(vkCreateComputePipelines(device_, nullptr, 1, &info, nullptr, &pipeline));
  return pipeline;
}

void Gpu::Barrier() {
  const VkMemoryBarrier barrier = {
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  constexpr VkPipelineStageFlags kAll = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands_, kAll, kAll | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
}

void Gpu::Submit(const std::function<void()>& record) {
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  Must(vkBeginCommandBuffer(commands_, &begin));
  record();
  Barrier();
  Must(vkEndCommandBuffer(commands_));
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands_};
  Must(vkQueueSubmit(queue_, 1, &submit, nullptr));
  Must(vkQueueWaitIdle(queue_));
}

void Gpu::SetInput(std::span<const float> input) {
  std::memcpy(staged_, input.data(), std::min<size_t>(input.size_bytes(), kBytes));
  Submit([&] { vkCmdCopyBuffer(commands_, staging_, buffers_[1], 1, &kWhole); });
}

void Gpu::Reset(const std::array<uint32_t, 4>& words) {
  Submit([&] {
    vkCmdUpdateBuffer(commands_, buffers_[0], 0, sizeof(words), words.data());
    vkCmdFillBuffer(commands_, buffers_[2], 0, kBytes, 0);
  });
}

double Gpu::Time(VkPipeline pipeline, uint32_t groups_x, uint32_t groups_y, uint32_t count) {
  Submit([&] {
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                            nullptr);
    vkCmdResetQueryPool(commands_, clock_, 0, 2);
    vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_, 0);
    for (uint32_t run = 0; run < count; ++run) {
      vkCmdDispatch(commands_, groups_x, groups_y, 1);
      Barrier();
    }
    vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_, 1);
  });
  std::array<uint64_t, 2> ticks = {};
  Must(vkGetQueryPoolResults(device_, clock_, 0, 2, sizeof(ticks), ticks.data(), sizeof(uint64_t),
                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
  const auto elapsed = static_cast<double>((ticks[1] - ticks[0]) & clock_mask_);
  return elapsed * properties_.limits.timestampPeriod * 1e-9 / count;
}

std::vector<float> Gpu::Output() {
  Submit([&] { vkCmdCopyBuffer(commands_, buffers_[2], staging_, 1, &kWhole); });
  const auto* const floats = static_cast<const float*>(staged_);
  return {floats, floats + kFloats};
}

}  // namespace loopguard::bench
