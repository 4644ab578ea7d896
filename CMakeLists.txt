cmake_minimum_required(VERSION 3.21)
file(STRINGS src/api/version.h version REGEX "^#define")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(loopguard
  VERSION ${version}
  DESCRIPTION "Makes every shader loop provably end"
  LANGUAGES CXX)

include(CMakeDependentOption)
include(GNUInstallDirs)

option(LOOPGUARD_TEXT_READER "Read IR text" ON)
option(LOOPGUARD_WGSL_READER "Read WGSL" ON)
option(LOOPGUARD_SPIRV_READER "Read SPIR-V" ON)
option(LOOPGUARD_WGSL_WRITER "Write WGSL" ON)
option(LOOPGUARD_SPIRV_WRITER "Write SPIR-V" ON)
cmake_dependent_option(LOOPGUARD_CROSS_WRITER "Write MSL and HLSL, through SPIRV-Cross"
  ${PROJECT_IS_TOP_LEVEL} LOOPGUARD_SPIRV_WRITER OFF)
option(LOOPGUARD_COMMAND "Build the loopguard command" ${PROJECT_IS_TOP_LEVEL})
option(LOOPGUARD_STATIC_ABSEIL "Link the command with Abseil's archives, where it has both kinds" ON)
option(LOOPGUARD_SHARED "Build libloopguard.so, with the C API" ${PROJECT_IS_TOP_LEVEL})
option(LOOPGUARD_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(LOOPGUARD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOOPGUARD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LOOPGUARD_FUZZERS "Build the libFuzzer targets (Clang, with a sanitiser)" OFF)
option(LOOPGUARD_UNITY "Compile each folder as one unit, which builds and runs faster" ON)
option(LOOPGUARD_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

loopguard_library(support src/support absl::status absl::statusor absl::cord absl::span
  absl::strings fmt::fmt)
loopguard_library(ir src/ir loopguard_support absl::flat_hash_map absl::flat_hash_set
  absl::fixed_array absl::inlined_vector)
loopguard_library(analysis src/analysis loopguard_ir)
loopguard_library(transform src/transform loopguard_analysis)

if(LOOPGUARD_WGSL_READER OR LOOPGUARD_WGSL_WRITER)
  loopguard_library(wgsl src/wgsl loopguard_ir)
endif()
if(LOOPGUARD_SPIRV_READER OR LOOPGUARD_SPIRV_WRITER)
  loopguard_library(spirv src/spirv loopguard_ir)
endif()
loopguard_library(api "src/api;src/api/c" loopguard_transform)
add_library(loopguard::loopguard ALIAS loopguard_api)
loopguard_gnu_options(loopguard_api -fexceptions)  # See src/api/out_of_memory.h.

loopguard_format(TEXT_READER src/reader/text loopguard_ir)
loopguard_format(WGSL_READER src/reader/wgsl loopguard_wgsl)
loopguard_format(SPIRV_READER src/reader/spirv loopguard_spirv)
loopguard_format(WGSL_WRITER src/writer/wgsl loopguard_wgsl loopguard_transform)
if(LOOPGUARD_WGSL_READER AND LOOPGUARD_WGSL_WRITER)
  loopguard_library(edit src/edit loopguard_wgsl_reader loopguard_wgsl_writer)
  target_link_libraries(loopguard_api PUBLIC loopguard_edit)
endif()
loopguard_format(SPIRV_WRITER "src/transform/lower;src/writer/spirv"
  loopguard_spirv loopguard_transform)
loopguard_format(CROSS_WRITER src/writer/cross loopguard_spirv_writer
  spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl spirv-cross-core ${LOOPGUARD_SPIRV_TOOLS})
if(TARGET loopguard_spirv)
  include(cmake/spirv_headers.cmake)
endif()
if(LOOPGUARD_CROSS_WRITER)
  # SPIRV-Cross reports errors by throwing.
  loopguard_gnu_options(loopguard_cross_writer -fexceptions -frtti)
endif()

if(LOOPGUARD_SHARED)
  add_library(loopguard_c SHARED)
  add_library(loopguard::c ALIAS loopguard_c)
  loopguard_configure(loopguard_c src/api/c)
  loopguard_gnu_options(loopguard_c -fexceptions)
  target_link_libraries(loopguard_c PRIVATE loopguard_api)
  if(MSVC)
    set_target_properties(loopguard_c PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  elseif(APPLE)
    target_link_options(loopguard_c PRIVATE LINKER:-exported_symbol,_loopguard_*)
  else()
    target_link_options(loopguard_c PRIVATE
      LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/c/exports.map LINKER:--no-undefined)
  endif()
  set_target_properties(loopguard_c PROPERTIES
    OUTPUT_NAME loopguard EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0
    INTERFACE_COMPILE_FEATURES "")
endif()
if(LOOPGUARD_COMMAND)
  loopguard_executable(loopguard src/cli)
  if(LOOPGUARD_STATIC_ABSEIL)
    include(cmake/static_abseil.cmake)
    loopguard_link_abseil_archives(loopguard)
  endif()
  target_link_libraries(loopguard PRIVATE loopguard_api)
endif()
if(LOOPGUARD_INSTALL)
  include(cmake/install.cmake)
endif()
if(LOOPGUARD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(LOOPGUARD_BENCHMARKS)
  add_subdirectory(bench)
endif()
