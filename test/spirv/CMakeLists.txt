loopguard_executable(spirv_test test/spirv test_harness test_reference SPIRV-Tools-static)
add_test(NAME spirv COMMAND spirv_test --gtest_brief=1)

add_executable(spirv_rewrite rewrite.cc)
loopguard_settings(spirv_rewrite)
target_link_libraries(spirv_rewrite PRIVATE loopguard_spirv_reader loopguard_spirv_writer)
set_target_properties(spirv_rewrite PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
