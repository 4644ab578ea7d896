find_package(Vulkan REQUIRED)
loopguard_executable(vulkan_run test/conformance/vulkan_run Vulkan::Vulkan)
loopguard_executable(shader_jobs test/conformance/shader_jobs loopguard_api test_reference)
