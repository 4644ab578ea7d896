if(NOT LOOPGUARD_SPIRV_READER OR NOT LOOPGUARD_SPIRV_WRITER)
  message(STATUS "The tests need SPIR-V's reader and writer, so they are not built")
  return()
endif()
find_package(GTest REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_library(test_support STATIC)
loopguard_configure(test_support test/support)
target_link_libraries(test_support PUBLIC loopguard_api test_reference GTest::gtest)
# Only this file depends on where the checkout is, so that compiler caches can share the others.
target_sources(test_support PRIVATE support/paths.cc)
set_source_files_properties(support/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "LOOPGUARD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOOPGUARD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# A folder with a CMakeLists.txt describes itself. Otherwise test/PART/sources.txt makes PART_test.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  */sources.txt */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/.*" "")
list(REMOVE_DUPLICATES parts)
list(REMOVE_ITEM parts support)
foreach(part IN LISTS parts)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  else()
    loopguard_executable(${part}_test test/${part} test_support)
    add_test(NAME ${part} COMMAND ${part}_test --gtest_brief=1)
  endif()
endforeach()
