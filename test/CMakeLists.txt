if(NOT LOOPGUARD_SPIRV_READER OR NOT LOOPGUARD_SPIRV_WRITER)
  message(STATUS "The tests need SPIR-V's reader and writer, so they are not built")
  return()
endif()
find_package(GTest REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_library(test_harness STATIC)
loopguard_configure(test_harness test/harness)
target_link_libraries(test_harness PUBLIC loopguard_api test_reference GTest::gtest)
# Only this file depends on where the checkout is, so that compiler caches can share the others.
target_sources(test_harness PRIVATE harness/paths.cc)
set_source_files_properties(harness/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "LOOPGUARD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOOPGUARD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# The folders mirror those of src/. One with a CMakeLists.txt describes itself. Otherwise
# test/reader/text/sources.txt makes reader_text_test.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  */sources.txt reader/*/sources.txt writer/*/sources.txt */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES parts)
list(REMOVE_ITEM parts harness)
foreach(part IN LISTS parts)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  else()
    string(REPLACE / _ name ${part})
    loopguard_executable(${name}_test test/${part} test_harness)
    target_compile_options(${name}_test PRIVATE -O0)  # They take longer to optimise than to run.
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endforeach()
