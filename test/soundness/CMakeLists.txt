loopguard_executable(soundness_test test/soundness test_support test_reference)
add_test(NAME soundness COMMAND soundness_test --gtest_brief=1)
