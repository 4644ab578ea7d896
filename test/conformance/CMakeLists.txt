find_package(Vulkan REQUIRED)
loopguard_executable(vulkan_run test/conformance/vulkan_run Vulkan::Vulkan)
