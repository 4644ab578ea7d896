find_package(GTest REQUIRED)

add_library(test_support STATIC)
loopguard_configure(test_support test/support)
target_link_libraries(test_support PUBLIC loopguard_api GTest::gtest)
# Only this file depends on where the checkout is, so that compiler caches can share the others.
set_source_files_properties(support/paths.cc PROPERTIES COMPILE_DEFINITIONS
  "LOOPGUARD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOOPGUARD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# Each test/PART/sources.txt makes the program PART_test.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */sources.txt)
list(REMOVE_ITEM lists support/sources.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH part)
  loopguard_executable(${part}_test test/${part} test_support)
  add_test(NAME ${part} COMMAND ${part}_test --gtest_brief=1)
endforeach()
