# loopguard for WGSL, as a WebAssembly module that needs none of Emscripten's JavaScript.
cmake_minimum_required(VERSION 3.21)
project(loopguard_wasm LANGUAGES CXX)

# Abseil's types depend on the standard, so it has to be built with ours.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
# The download has a limit, which the library fits only when built for size and as a whole.
add_compile_options(-Oz -flto -DNDEBUG -fno-exceptions -fno-rtti -ffile-prefix-map=${root}=)
include(dependencies.cmake)

set(LOOPGUARD_TEXT_READER OFF)
set(LOOPGUARD_SPIRV_READER OFF)
set(LOOPGUARD_SPIRV_WRITER OFF)
add_subdirectory(${root} loopguard EXCLUDE_FROM_ALL)
# Here running out of memory throws in JavaScript, which then drops the instance.
target_compile_options(loopguard_api PRIVATE -fignore-exceptions)

set(interface ${PROJECT_SOURCE_DIR}/../src/c_api.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})
file(STRINGS ${interface} exports REGEX "^  loopguard_")
list(TRANSFORM exports REPLACE "^  ([a-z_]+).*" "_\\1")
list(JOIN exports , exports)

# Emscripten would pick variants that take minutes to build. conda-forge's has most of these built.
set(system_libraries standalonewasm-nocatch-memgrow c++-noexcept c++abi-debug-noexcept dlmalloc
  c-debug stubs-debug compiler_rt)

add_executable(linked runtime.cc stand_ins.cc)
set_target_properties(linked PROPERTIES SUFFIX .wasm)
target_link_libraries(linked PRIVATE loopguard::loopguard ${system_libraries})
# -O0 puts the stack first in memory, where an overflow traps and overwrites nothing.
target_link_options(linked PRIVATE -O0 -nodefaultlibs --no-entry -sSTANDALONE_WASM -sASSERTIONS=0
  -sEXPORTED_FUNCTIONS=_malloc,_free,${exports} -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB
  -sSTACK_SIZE=1MB)
list(TRANSFORM system_libraries PREPEND lib)
add_custom_command(TARGET linked PRE_LINK COMMAND embuilder build ${system_libraries})

# Not left to Emscripten, which would name features that conda-forge's Binaryen does not know.
add_custom_command(OUTPUT loopguard.wasm DEPENDS linked
  COMMAND wasm-opt linked.wasm -o loopguard.wasm -Os --one-caller-inline-max-function-size=20
    --enable-bulk-memory --enable-nontrapping-float-to-int
    --strip-debug --strip-producers --strip-target-features)
add_custom_target(optimized ALL DEPENDS loopguard.wasm)
