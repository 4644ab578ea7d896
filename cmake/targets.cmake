# Each folder lists its files in a sources.txt, which BUILD.gn reads too.

include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--as-needed LOOPGUARD_LINKS_AS_NEEDED)

# Flags in the syntax of GCC and Clang. MSVC and clang-cl keep their defaults, with exceptions on.
function(loopguard_gnu_options target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

function(loopguard_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR})
  loopguard_gnu_options(${target}
    -fno-exceptions -fno-rtti -ffp-contract=off
    -Wall -Wextra -Wimplicit-fallthrough -Wno-missing-field-initializers
    # Current Abseil and fmt deprecate spellings that Debian's need, and Clang 19 finds a deprecated
    # call inside libstdc++ 12.
    -Wno-deprecated-declarations
    # GCC 12 sees an overlap in an optimised `"text" + std::string`.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # Unoptimised, a unit has more sections than a plain COFF file holds.
    $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>
    $<$<BOOL:${LOOPGUARD_WERROR}>:-Werror>)
  if(MSVC)
    # Warning 5030 is for the [[gnu::]] hints on inlining, which other compilers may ignore.
    target_compile_options(${target} PRIVATE /bigobj /permissive- /utf-8 /wd5030
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
  elseif(LOOPGUARD_LINKS_AS_NEEDED)
    target_link_options(${target} PRIVATE LINKER:--as-needed)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
endfunction()

# Replaces the files of `folder` in the list `variable` by one that includes them. Unlike CMake's own
# unity files it holds no absolute path, so compiler caches can share it between checkouts.
function(loopguard_unite variable folder)
  set(files ${${variable}})
  list(FILTER files INCLUDE REGEX "\\.cc$")
  set(content)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR} ${file})
    string(APPEND content "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/unity/${folder}.cc CONTENT "${content}")
  set(${variable} ${PROJECT_BINARY_DIR}/unity/${folder}.cc PARENT_SCOPE)
endfunction()

# Gives `target` the files listed in `folders`, and the project's compiler settings.
function(loopguard_configure target folders)
  foreach(folder IN LISTS folders)
    set(parent ${PROJECT_SOURCE_DIR}/${folder})
    set(list ${parent}/sources.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
    file(STRINGS ${list} files REGEX .)
    list(TRANSFORM files PREPEND ${parent}/)
    if(LOOPGUARD_UNITY)
      loopguard_unite(files ${parent})
    endif()
    target_sources(${target} PRIVATE ${files})
  endforeach()
  loopguard_settings(${target})
endfunction()

# The static library loopguard::NAME. Further arguments are its dependencies.
function(loopguard_library name folders)
  add_library(loopguard_${name} STATIC)
  add_library(loopguard::${name} ALIAS loopguard_${name})
  set_target_properties(loopguard_${name} PROPERTIES EXPORT_NAME ${name})
  loopguard_configure(loopguard_${name} "${folders}")
  target_link_libraries(loopguard_${name} PUBLIC ${ARGN})
  target_compile_options(loopguard_${name} PRIVATE
    $<$<BOOL:${LOOPGUARD_FUZZERS}>:-fsanitize=fuzzer-no-link>)
  set_property(DIRECTORY APPEND PROPERTY LOOPGUARD_LIBRARIES loopguard_${name})
endfunction()

# A reader or writer, which the option LOOPGUARD_<SWITCH> adds to the one-call API.
function(loopguard_format switch folders)
  if(LOOPGUARD_${switch})
    string(TOLOWER ${switch} name)
    loopguard_library(${name} "${folders}" ${ARGN})
    target_link_libraries(loopguard_api PUBLIC loopguard_${name})
    target_compile_definitions(loopguard_api PRIVATE LOOPGUARD_${switch})
  endif()
endfunction()

function(loopguard_executable name folder)
  add_executable(${name})
  loopguard_configure(${name} ${folder})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
