#include "test/conformance/vulkan_run/job.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <span>

namespace loopguard::vulkan {
namespace {

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

[[noreturn]] void Fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::_Exit(1);
}

void Require(VkResult result, int line = __builtin_LINE()) {
  if (result < 0)
    Fail("Vulkan error " + std::to_string(result) + " at job.cc:" + std::to_string(line));
}

VkDescriptorType DescriptorType(const Resource& resource) {
  if (resource.kind == "uniform") return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  if (resource.kind == "texture") return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  if (resource.kind == "sampler") return VK_DESCRIPTOR_TYPE_SAMPLER;
  return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// Records and submits one job, and owns what it creates.
class Submission {
 public:
  Submission(const Device& device, const Job& job) : device_(device), job_(job) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission() {
    for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
  }

  std::vector<Words> Run() {
    Begin();
    BindResources();
    Barrier();
    if (job_.stages.size() == 1) {
      Dispatch();
    } else {
      Draw();
    }
    Barrier();
    Require(vkEndCommandBuffer(commands_));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands_};
    Require(vkQueueSubmit(device_.queue, 1, &submit, nullptr));
    Require(vkQueueWaitIdle(device_.queue));
    std::vector<Words> result;
    result.reserve(outputs_.size());
    for (const std::span<uint32_t> words : outputs_)
      result.emplace_back(words.begin(), words.end());
    return result;
  }

 private:
  template <typename Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <typename Handle>
  Handle Own(Handle handle, Destroy<Handle> destroy) {
    cleanups_.emplace_back([=, this] { destroy(device_.handle, handle, nullptr); });
    return handle;
  }
  template <typename Info, typename Handle>
  Handle Create(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy<Handle> destroy, const Info& info, int line = __builtin_LINE()) {
    Handle handle = nullptr;
    Require(create(device_.handle, &info, nullptr, &handle), line);
    return Own(handle, destroy);
  }

  void Begin() {
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = Create(vkCreateCommandPool, vkDestroyCommandPool,
                              {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        .commandBufferCount = 1};
    Require(vkAllocateCommandBuffers(device_.handle, &info, &commands_));
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    Require(vkBeginCommandBuffer(commands_, &begin));
  }

  // Orders everything before it against everything after, and gives a new image its layout.
  void Barrier(VkImage fresh = nullptr) {
    constexpr VkAccessFlags kAll = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAll, kAll};
    const VkImageMemoryBarrier image = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = kAll,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = fresh,
                                        .subresourceRange = kWholeImage};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, nullptr, fresh ? 1 : 0, &image);
  }

  VkDeviceMemory Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device_.physical, &memory);
    for (uint32_t at = 0; at < memory.memoryTypeCount; ++at) {
      if ((needs.memoryTypeBits >> at & 1) == 0) continue;
      if ((memory.memoryTypes[at].propertyFlags & wanted) != wanted) continue;
      return Create(vkAllocateMemory, vkFreeMemory,
                    {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, at});
    }
    Fail("the driver has no suitable memory");
  }

  VkBuffer Buffer(const Words& words, bool is_output) {
    VkBuffer buffer =
        Create(vkCreateBuffer, vkDestroyBuffer,
               {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                .size = 4 * words.size(),
                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
    VkDeviceMemory memory =
        Allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    Require(vkBindBufferMemory(device_.handle, buffer, memory, 0));
    void* mapped = nullptr;
    Require(vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    std::copy(words.begin(), words.end(), static_cast<uint32_t*>(mapped));
    if (is_output) outputs_.emplace_back(static_cast<uint32_t*>(mapped), words.size());
    return buffer;
  }

  struct Image {
    VkImage handle = nullptr;
    VkImageView view = nullptr;
    VkBufferImageCopy all = {};
  };

  Image NewImage(uint32_t width, uint32_t height) {
    const VkExtent3D extent = {width, height, 1};
    VkImage image =
        Create(vkCreateImage, vkDestroyImage,
               {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                .imageType = VK_IMAGE_TYPE_2D,
                .format = kFormat,
                .extent = extent,
                .mipLevels = 1,
                .arrayLayers = 1,
                .samples = VK_SAMPLE_COUNT_1_BIT,
                .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_.handle, image, &needs);
    Require(vkBindImageMemory(device_.handle, image, Allocate(needs, 0), 0));
    Barrier(image);
    VkImageView view = Create(vkCreateImageView, vkDestroyImageView,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = image,
                               .viewType = VK_IMAGE_VIEW_TYPE_2D,
                               .format = kFormat,
                               .subresourceRange = kWholeImage});
    return {image,
            view,
            {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = extent}};
  }

  void Describe(const Resource& resource) {
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    if (resource.kind == "sampler") {
      constexpr VkSamplerAddressMode kClamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
      image.sampler = Create(vkCreateSampler, vkDestroySampler,
                             {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .addressModeU = kClamp,
                              .addressModeV = kClamp,
                              .addressModeW = kClamp});
    } else {
      buffer.buffer = Buffer(resource.words, resource.kind == "storage");
    }
    if (resource.kind == "texture") {
      if (resource.width == 0) Fail("a texture needs a width");
      const Image texture = NewImage(resource.width, resource.words.size() / resource.width);
      vkCmdCopyBufferToImage(commands_, buffer.buffer, texture.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                             &texture.all);
      image.imageView = texture.view;
    }
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = sets_[resource.group],
                                        .dstBinding = resource.binding,
                                        .descriptorCount = 1,
                                        .descriptorType = DescriptorType(resource),
                                        .pImageInfo = &image,
                                        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  }

  void BindResources() {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> groups(1);
    std::vector<VkDescriptorPoolSize> sizes;
    for (const Resource& resource : job_.resources) {
      groups.resize(std::max<size_t>(groups.size(), resource.group + 1));
      groups[resource.group].push_back(
          {resource.binding, DescriptorType(resource), 1, VK_SHADER_STAGE_ALL});
      sizes.push_back({DescriptorType(resource), 1});
    }
    std::vector<VkDescriptorSetLayout> layouts;
    layouts.reserve(groups.size());
    for (const auto& group : groups) {
      layouts.push_back(Create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                               {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                .bindingCount = static_cast<uint32_t>(group.size()),
                                .pBindings = group.data()}));
    }
    const auto count = static_cast<uint32_t>(layouts.size());
    layout_ = Create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                      .setLayoutCount = count,
                      .pSetLayouts = layouts.data()});
    VkDescriptorPool pool = Create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = count,
                                    .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                    .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              nullptr, pool, count, layouts.data()};
    sets_.resize(count);
    Require(vkAllocateDescriptorSets(device_.handle, &info, sets_.data()));
    for (const Resource& resource : job_.resources) Describe(resource);
  }

  VkPipelineShaderStageCreateInfo Stage(const Shader& shader, VkShaderStageFlagBits stage) {
    std::ifstream file(shader.path, std::ios::binary | std::ios::ate);
    if (!file) Fail("cannot read " + shader.path);
    Words code(file.tellg() / 4);
    file.seekg(0).read(reinterpret_cast<char*>(code.data()), 4 * code.size());
    VkShaderModule module = Create(vkCreateShaderModule, vkDestroyShaderModule,
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = 4 * code.size(),
                                    .pCode = code.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module,
            .pName = shader.entry.c_str()};
  }

  void Use(VkPipelineBindPoint point, VkPipeline pipeline) {
    vkCmdBindPipeline(commands_, point, Own(pipeline, vkDestroyPipeline));
    vkCmdBindDescriptorSets(commands_, point, layout_, 0, sets_.size(), sets_.data(), 0, nullptr);
  }

  void Dispatch() {
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = Stage(job_.stages[0], VK_SHADER_STAGE_COMPUTE_BIT),
        .layout = layout_};
    VkPipeline pipeline = nullptr;
    Require(vkCreateComputePipelines(device_.handle, nullptr, 1, &info, nullptr, &pipeline));
    Use(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands_, job_.size[0], job_.size[1], job_.size[2]);
  }

  VkPipeline GraphicsPipeline(const VkRect2D& area) {
    const std::array stages = {Stage(job_.stages[0], VK_SHADER_STAGE_VERTEX_BIT),
                               Stage(job_.stages[1], VK_SHADER_STAGE_FRAGMENT_BIT)};
    const auto height = static_cast<float>(area.extent.height);
    const VkViewport y_up = {0, height, static_cast<float>(area.extent.width), -height, 0, 1};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &y_up, 1, &area};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState replace = {.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &replace};
    const VkPipelineRenderingCreateInfo target = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &kFormat};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &target,
        .stageCount = stages.size(),
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = layout_};
    VkPipeline pipeline = nullptr;
    Require(vkCreateGraphicsPipelines(device_.handle, nullptr, 1, &info, nullptr, &pipeline));
    return pipeline;
  }

  void Draw() {
    const auto [width, height, vertices] = job_.size;
    const Image target = NewImage(width, height);
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = target.view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea = {.extent = {width, height}},
                                       .layerCount = 1,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &color};
    vkCmdBeginRendering(commands_, &rendering);
    Use(VK_PIPELINE_BIND_POINT_GRAPHICS, GraphicsPipeline(rendering.renderArea));
    vkCmdDraw(commands_, vertices, 1, 0, 0);
    vkCmdEndRendering(commands_);
    Barrier();
    vkCmdCopyImageToBuffer(commands_, target.handle, VK_IMAGE_LAYOUT_GENERAL,
                           Buffer(Words(width * height), true), 1, &target.all);
  }

  const Device& device_;
  const Job& job_;
  VkCommandBuffer commands_ = nullptr;
  VkPipelineLayout layout_ = nullptr;
  std::vector<VkDescriptorSet> sets_;
  std::vector<std::span<uint32_t>> outputs_;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace

Device OpenDevice() {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                              .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  Require(vkCreateInstance(&instance_info, nullptr, &instance));
  Device device;
  uint32_t count = 1;
  Require(vkEnumeratePhysicalDevices(instance, &count, &device.physical));
  if (count == 0) Fail("there is no Vulkan device");

  // Everything that the driver has, except its bounds checks, which would hide a missing one of
  // ours.
  VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          &v13};
  VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                          &v12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(device.physical, &features);
  features.features.robustBufferAccess = VK_FALSE;
  v13.robustImageAccess = VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  Require(vkCreateDevice(device.physical, &info, nullptr, &device.handle));
  vkGetDeviceQueue(device.handle, 0, 0, &device.queue);
  return device;
}

std::vector<Words> Run(const Device& device, const Job& job) {
  return Submission(device, job).Run();
}

}  // namespace loopguard::vulkan
