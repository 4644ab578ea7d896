# A shared Abseil is some thirty libraries, and loading them costs more than hardening a few shaders.

include(CheckCXXSourceCompiles)

# Sets `variable` to the archives that lie beside an installed, shared Abseil, or else to nothing.
function(loopguard_find_abseil_archives variable)
  set(${variable} "" PARENT_SCOPE)
  get_target_property(imported absl::status IMPORTED)
  get_target_property(type absl::status TYPE)
  if(NOT imported OR NOT type STREQUAL SHARED_LIBRARY)
    return()
  endif()
  get_target_property(shared absl::status LOCATION)
  cmake_path(GET shared PARENT_PATH folder)
  if(NOT EXISTS ${folder}/libabsl_status.a)
    return()
  endif()
  file(GLOB archives ${folder}/libabsl_*.a)

  # They have to match the headers, and suit this linker and a position-independent program.
  get_target_property(CMAKE_REQUIRED_INCLUDES absl::status INTERFACE_INCLUDE_DIRECTORIES)
  set(CMAKE_REQUIRED_LIBRARIES -Wl,--start-group ${archives} -Wl,--end-group)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  check_cxx_source_compiles([[
    #include "absl/status/status.h"
    int main() { return absl::InternalError("x").ToString().empty(); }
  ]] LOOPGUARD_ABSEIL_ARCHIVES_LINK)
  if(LOOPGUARD_ABSEIL_ARCHIVES_LINK)
    set(${variable} ${archives} PARENT_SCOPE)
  endif()
endfunction()

# Call this before `target` gets its other libraries. Ours and the archives then resolve all of
# Abseil among themselves, and --as-needed drops the shared libraries that follow.
function(loopguard_link_abseil_archives target)
  loopguard_find_abseil_archives(archives)
  if(archives)
    get_directory_property(ours LOOPGUARD_LIBRARIES)
    list(TRANSFORM ours REPLACE .+ $<TARGET_FILE:\\0>)
    target_link_libraries(${target} PRIVATE -Wl,--start-group ${ours} ${archives} -Wl,--end-group)
  endif()
endfunction()
