# What build.rs builds: loopguard for WGSL, as static libraries.
cmake_minimum_required(VERSION 3.21)
project(loopguard_sys LANGUAGES C CXX)

include(FetchContent)

option(VENDORED "Fetch Abseil and fmt even if the system has them" OFF)

# Abseil's types depend on the standard, so it has to be built with ours.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BUILD_SHARED_LIBS OFF)
set(ABSL_PROPAGATE_CXX_STD ON)
set(FMT_INSTALL OFF)
set(FMT_MODULE OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(MSVC)
  # The crate `cmake` replaces CMake's own flags there, with ones that lack these.
  add_compile_options(/O2 /EHsc /DNDEBUG)
endif()

# A macro, since imported targets and a package's variables belong to the scope that finds them.
macro(find_or_fetch package repository commit)
  if(NOT VENDORED)
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "Fetching ${package} from ${repository}")
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${commit})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

find_or_fetch(absl https://github.com/abseil/abseil-cpp.git
  5650e9cf76d3be4318d5fa3af38ee483ddfd5e4a)  # 20260526.0; 20260817.0 does not build with MinGW.
find_or_fetch(fmt https://github.com/fmtlib/fmt.git
  1be298e1bd68957e4cd352e1f676f00e07dcfb57)  # 12.2.0

set(LOOPGUARD_TEXT_READER OFF)
set(LOOPGUARD_SPIRV_READER OFF)
set(LOOPGUARD_SPIRV_WRITER OFF)
add_subdirectory(../../.. loopguard)

# build.rs gives rustc the libraries that CMake links this program with.
file(CONFIGURE OUTPUT probe.cc CONTENT [[
#include "loopguard/loopguard_c.h"
int main() { loopguard_result_destroy(loopguard_harden("", 0, nullptr)); }
]])
add_executable(probe ${PROJECT_BINARY_DIR}/probe.cc)
target_link_libraries(probe PRIVATE loopguard::loopguard)
