loopguard_executable(soundness_test test/soundness test_harness test_reference SPIRV-Tools-static)
add_test(NAME soundness COMMAND soundness_test --gtest_brief=1)
add_test(NAME planted_faults_apply COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plant_faults --check)
