find_package(benchmark REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(Vulkan REQUIRED)

loopguard_executable(loopguard_bench bench loopguard_api benchmark::benchmark SPIRV-Tools-opt)

# It is carried to other machines, so it brings its C++ library along.
add_executable(time_kernels kernels/gpu.cc kernels/time_kernels.cc)
loopguard_settings(time_kernels)
target_link_libraries(time_kernels PRIVATE Vulkan::Vulkan -static-libstdc++ -static-libgcc)
set_target_properties(time_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(LOOPGUARD_TESTS)
  # Nothing is timed: the benchmark starts, and the kernels still compile.
  add_test(NAME bench COMMAND loopguard_bench --once write-spirv ${CMAKE_CURRENT_SOURCE_DIR}/kernels)
endif()
