# The interpreter and the program generator.
add_library(test_reference STATIC)
loopguard_configure(test_reference test/reference)
target_link_libraries(test_reference PUBLIC loopguard_spirv_reader)
